"""The main object of a state machine asset."""

from collections.abc import Iterator
from typing import Any, ClassVar

from pyruntime.errors import BridgeError
from pyruntime.hfsm.layout import place_new_nodes
from pyruntime.hfsm.model import ROLES, Node, Transition
from pyruntime.hfsm.paths import find
from pyruntime.hfsm.states import IBaseState, IComposedState, IService
from pyruntime.schema.engine import suggested_rect
from pyruntime.trees import parents_from
from pyruntime.vars.authoring import AuthoredLayer, ConditionList


class Layer(AuthoredLayer, guid="6b871c5fadcbe594c999763d0d0da901", csharp="Behaviours.HFSM.Layer"):
    system: ClassVar[str] = "hfsm"

    root: Node | None

    def __init__(self, name: str = "", default: str = "Default", **values: Any) -> None:
        """A state machine as the editor creates it: a root group with two stateless nodes, the default and Any.

        Args:
            name: The asset's name.
            default: The title of the default node.
            **values: The asset's serialized fields.
        """
        super().__init__(name, **values)
        if "root" not in values:
            root = self.root = Node(title="Node", layer=self, rect=suggested_rect(0, 0, 200, 50))
            root.set_state(IComposedState())
            root.default, root.any = root.add(default), root.add("Any")

    def parents(self) -> dict[Node, Node | None]:
        """Each node, once and depth first, with the group that lists it. The saved `parent` can be stale."""
        return parents_from(self.root, lambda node: node.children)

    def nodes(self) -> list[Node]:
        """Every node, depth first from the root."""
        return list(self.parents())

    def node(self, path: str) -> Node:
        """The node whose title is `path`. Where titles repeat, put groups before it: `Combat/Exit`."""
        parents = self.parents()
        return find(path, parents, parents.get, "node")

    def condition_lists(self) -> Iterator[ConditionList]:
        for node in self.nodes()[1:]:
            for transition in filter(None, node.transitions):
                yield ConditionList(transition.conditions, transition.label_from(node), transition)

    def add(self, title: str, state: IBaseState | type[IBaseState] | None = None, **fields: Any) -> Node:
        """Adds a node to the root group, and returns it.

        Args:
            title: The node's title.
            state: What the node does: an `IBaseState`, or a class of one. By default it does nothing.
            **fields: With a class, the state's fields.
        """
        return self._root().add(title, state, **fields)

    def add_group(self, title: str, default: str = "Default") -> Node:
        """Adds a group with this `title` to the root group. It holds Any, Exit, and a node titled `default`."""
        return self._root().add_group(title, default)

    def remove(self, part: Node | Transition | IService) -> None:
        """Removes `part`, a node, a transition or a service, with all that it owns.

        The transitions to a node go with it. The roles of default, Any and exit stay on the other nodes that have them.
        """
        if not isinstance(part, Node | Transition | IService):
            raise BridgeError(f"only a node, a transition or a service can be removed, not {part!r}", path=self.path)
        if part is self.root or part not in self.owned_objects():
            raise BridgeError(f"{part!r} is the root or is not in this asset, so it cannot be removed", path=self.path)
        gone = {part}
        for node in self.nodes():
            gone.update(transition for transition in node.transitions if transition and transition.node is part)
            node.transitions = [transition for transition in node.transitions if transition not in gone]
            node.services = [service for service in node.services if service is not part]
            if part in node.children:
                holders = {role: getattr(node, role) for role in ROLES}
                node.group().nodes = [child for child in node.group().nodes if child is not part]
                for role, holder in holders.items():
                    setattr(node, role, None if holder is part else holder)
        self.discard(*gone)

    def keep_grid(self) -> None:
        """Has new nodes saved on a grid in the order of creation, and not laid out by their transitions."""
        vars(self)["keeps_grid"] = True

    def before_save(self) -> None:
        for group in self.nodes():
            place_new_nodes(group, keeps_grid="keeps_grid" in vars(self))

    def _root(self) -> Node:
        if self.root is None:
            raise BridgeError("the layer has no root", path=self.path)
        return self.root
