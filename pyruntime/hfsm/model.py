"""Nodes and transitions. They hold whatever a file can; their methods make edits as the editor would save them."""

from typing import TYPE_CHECKING, Any, TypeVar

from pyruntime.errors import BridgeError
from pyruntime.hfsm.states import IBaseState, IComposedState, IService
from pyruntime.schema import Rect, Serialized, field
from pyruntime.schema.engine import suggested_rect
from pyruntime.vars import Condition
from pyruntime.vars.authoring import Expression
from pyruntime.vars.builders import adopt, replace_part, with_fields

if TYPE_CHECKING:
    from pyruntime.hfsm.layer import Layer

ServiceT = TypeVar("ServiceT", bound=IService)

ROLES = {"default": "default_node_index", "any": "any_node_index", "exit": "exit_node_index"}

_COLUMNS = 3


def grid_rect(number: int) -> Rect:
    """Where the builder puts a group's node with this index."""
    row, column = divmod(number, _COLUMNS)
    return suggested_rect(100 + 220 * column, 200 + 120 * row, 200, 50)


class Transition(Serialized, guid="04abbedd9d296b3428fd1cd72df83418", csharp="Behaviours.HFSM.Transition", hidden=True):
    """`node` is the target."""

    node: "Node | None" = field(internal=True)
    weight: float
    exit_time: float = 1.0
    has_exit_time: bool = True
    conditions: list[Condition | None]
    editor_foldout: bool = field(True, key="_editorFoldout", internal=True)

    def identity(self) -> str:
        return self.node.title if self.node else ""

    def label_from(self, source: "Node") -> str:
        return f"{source.label} -> {self.node.label if self.node else '(nothing)'}"


class _Role:
    """The child of a group that one of its three indexes names."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._index = ROLES[name]

    def __get__(self, group: "Node | None", owner: type) -> "Node | None":
        state = group.state if group else None
        return state.node_at(getattr(state, self._index)) if isinstance(state, IComposedState) else None

    def __set__(self, group: "Node", child: "Node | None") -> None:
        setattr(group.group(), self._index, -1 if child is None else group.index_of(child))


class Node(Serialized, guid="a64fc689e7df4c64d9ef070d3b182c1e", csharp="Behaviours.HFSM.Node", hidden=True):
    """A box on the canvas: a group if its state is an `IComposedState`, and otherwise a leaf."""

    state: IBaseState | None
    transitions: list[Transition | None]
    services: list[IService | None]
    rect: Rect
    layer: "Layer | None" = field(back=True)
    parent: "Node | None" = field(back=True)
    title: str

    default, any, exit = _Role(), _Role(), _Role()

    @property
    def label(self) -> str:
        """The title as Unity loads it."""
        return self.title or "New Node"

    @property
    def is_group(self) -> bool:
        return isinstance(self.state, IComposedState)

    @property
    def children(self) -> "list[Node]":
        return [node for node in self.state.nodes if node] if isinstance(self.state, IComposedState) else []

    def identity(self) -> str:
        return self.title

    def group(self) -> IComposedState:
        if not isinstance(self.state, IComposedState):
            raise BridgeError(f"{self.label!r} is not a group", help="make groups with add_group")
        return self.state

    def index_of(self, child: "Node") -> int:
        try:
            return self.group().nodes.index(child)
        except ValueError:
            raise BridgeError(f"{child!r} is not in the group {self.label!r}") from None

    def add(self, title: str, state: IBaseState | type[IBaseState] | None = None, **fields: Any) -> "Node":
        """Adds a node to this group, and returns it.

        Args:
            title: The node's title.
            state: What the node does: an `IBaseState`, or a class of one. By default it does nothing.
            **fields: With a class, the state's fields.
        """
        if isinstance(title, IBaseState | type):
            raise BridgeError("a state machine's add takes the title first", help='write add("Title", state)')
        nodes = self.group().nodes
        node = Node(title=title, layer=self.layer, parent=self, rect=grid_rect(len(nodes)))
        node.set_state(with_fields(state, fields))
        nodes.append(node)
        return node

    def add_group(self, title: str, default: str = "Default") -> "Node":
        """Adds a group with this `title`. As in the editor, it holds Any, Exit, and a node titled `default`."""
        group = self.add(title, IComposedState())
        group.default, group.any, group.exit = group.add(default), group.add("Any"), group.add("Exit")
        return group

    def set_state(self, state: IBaseState | type[IBaseState] | None) -> None:
        """Gives the node a `state`, its class, or None. The old one is destroyed, and so are the nodes of a group."""
        replace_part(self, "state", state, IBaseState, self.layer)

    def add_service(self, service: ServiceT | type[ServiceT]) -> ServiceT:
        """Adds a `service`, or a new one of that class, and returns it."""
        self.services.append(added := adopt(self, service, IService, "Service"))
        return added

    def to(
        self, target: "Node", when: Expression | None = None, *, exit_time: float | None = None, weight: float = 1
    ) -> Transition:
        """Adds a transition from this node, and returns it.

        Args:
            target: A node in the same group.
            when: Its condition, such as `(speed > 0) & armed`. By default it always holds.
            exit_time: The ratio of this node that it waits for; 1 waits until the node finishes. By default it does not
                wait.
            weight: Of the transitions that could fire, the heaviest does.
        """
        if not isinstance(target, Node):
            raise BridgeError(f"a transition leads to a Node, not to {target!r}")
        if self.parent is None or self.layer is None:
            raise BridgeError(f"{self.label!r} is in no group, so its transitions would never be read")
        if target.parent is not self.parent and target not in self.parent.children:
            raise BridgeError(
                f"{self.label!r} and {target.label!r} are not in the same group",
                help="lead to the group's exit node, and give the group a transition with exit_time=1",
            )
        transition = Transition(
            name="Transition",
            node=target,
            weight=weight,
            exit_time=1 if exit_time is None else exit_time,
            has_exit_time=exit_time is not None,
            conditions=self.layer.conditions(when),
        )
        self.transitions.append(transition)
        return transition
