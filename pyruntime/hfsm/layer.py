"""The main object of a state machine asset."""

from collections.abc import Callable, Collection, Iterator
from itertools import count
from typing import Any, ClassVar

from pyruntime.errors import BridgeError
from pyruntime.hfsm.model import ROLES, Node, Transition, grid_rect
from pyruntime.hfsm.states import IBaseState, IComposedState, IService
from pyruntime.schema import Rect
from pyruntime.schema.engine import suggested_rect
from pyruntime.trees import flow_places, parents_from
from pyruntime.vars.authoring import AuthoredLayer, ConditionList
from pyruntime.vars.builders import only_match
from pyruntime.vars.nodes import LabelledT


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
        """Lays out a group whose nodes are all new. Elsewhere, a new node that covers a saved one moves on."""
        for group in self.nodes():
            saved = [node.rect for node in group.children if node.file_id]
            new = [node for node in group.children if not node.file_id and {"x", "y"} <= node.rect.suggested]
            if len(new) == len(group.children) and "keeps_grid" not in vars(self):
                for node, (x, y) in first_layout(group).items():
                    node.rect.suggest(x=x, y=y)
            further = map(grid_rect, count(len(group.children)))
            for node in new if saved else ():
                while any(_overlap(node.rect, rect) for rect in saved):
                    node.rect = next(further)

    def _root(self) -> Node:
        if self.root is None:
            raise BridgeError("the layer has no root", path=self.path)
        return self.root


def first_layout(group: Node) -> dict[Node, tuple[int, int]]:
    """Where saving puts a group's nodes if none has a place yet. Empty without transitions, as the grid then stays."""
    if not any(node.transitions for node in group.children):
        return {}
    return flow_places([*filter(None, (group.default, group.any)), *group.children], _targets)


def _targets(node: Node) -> Iterator[Node]:
    return (transition.node for transition in node.transitions if transition and transition.node)


def _overlap(new: Rect, saved: Rect) -> bool:
    """Whether two rects overlap. Both count as the new one's size, since a damaged rect can be infinite."""
    return abs(new.x - saved.x) < new.width and abs(new.y - saved.y) < new.height


def find(
    path: str, nodes: Collection[LabelledT], parent_of: Callable[[LabelledT], LabelledT | None], what: str
) -> LabelledT:
    """The node whose path is, or else ends with, the given one."""
    paths = {node: path_of(node, parent_of) for node in nodes if path.endswith(node.label)}
    found = [node for node, whole in paths.items() if whole == path]
    found = found or [node for node, whole in paths.items() if whole.endswith(f"/{path}")]
    if len(found) > 1:
        listed = ", ".join(repr(paths[node]) for node in found[:5])
        raise BridgeError(f"{len(found)} nodes match {path!r}: {listed}", help="give the whole path, or rename one")
    return only_match(path, found, (node.label for node in nodes), what)


def path_of(node: LabelledT, parent_of: Callable[[LabelledT], LabelledT | None]) -> str:
    """The titles that lead to a node, such as `Combat/Aim`. The root's is left out of its descendants' paths."""
    titles = [node.label]
    while (parent := parent_of(node)) and parent_of(parent):
        titles.append(parent.label)
        node = parent
    return "/".join(reversed(titles))
