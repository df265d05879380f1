"""The main object of a state machine asset."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, ClassVar, Protocol, TypeVar

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.hfsm.model import ROLES, Node, Transition
from pyruntime.hfsm.states import IBaseState, IComposedState, IService
from pyruntime.vars.authoring import AuthoredLayer, ConditionList
from pyruntime.vars.nodes import parents_from


class _Titled(Protocol):
    @property
    def label(self) -> str: ...


TitledT = TypeVar("TitledT", bound=_Titled)


class Layer(AuthoredLayer, guid="6b871c5fadcbe594c999763d0d0da901", csharp="Behaviours.HFSM.Layer"):
    system: ClassVar[str] = "hfsm"

    root: Node | None

    def __init__(self, name: str = "", default: str = "Default", **values: Any) -> None:
        """What the editor creates: a root group with two stateless nodes, the default and Any."""
        if not isinstance(name, str):
            raise BridgeError(f"a layer's name must be text, not {name!r}", help="to read a file, use ub.load")
        super().__init__(name=name, **values)
        if "root" not in values:
            root = self.root = Node(title="Node", layer=self, rect=(0, 0, 200, 50))
            root.set_state(IComposedState())
            root.default, root.any = root.add(default), root.add("Any")

    def parents(self) -> dict[Node, Node | None]:
        """Each node, once and depth first, with the group that lists it. The saved `parent` can be stale."""
        return parents_from(self.root, lambda node: node.children)

    def nodes(self) -> list[Node]:
        return list(self.parents())

    def node(self, path: str) -> Node:
        """The node with this title. Where titles repeat, put groups before it: `Combat/Exit`."""
        parents = self.parents()
        return find(path, parents, parents.get, "node")

    def condition_lists(self) -> Iterator[ConditionList]:
        for node in self.nodes()[1:]:
            for way in filter(None, node.transitions):
                yield ConditionList(way.conditions, way.label_from(node), way)

    def add(self, title: str, state: IBaseState | None = None) -> Node:
        return self._root().add(title, state)

    def add_group(self, title: str, default: str = "Default") -> Node:
        return self._root().add_group(title, default)

    def remove(self, part: Node | Transition | IService) -> None:
        """Removes it with all that it owns. With a node go the transitions to it, and the roles stay on their nodes."""
        if not isinstance(part, Node | Transition | IService):
            raise BridgeError(f"only a node, a transition or a service can be removed, not {part!r}", path=self.path)
        if part is self.root or part not in self.owned_objects():
            raise BridgeError(f"{part!r} is the root or is not in this asset, so it cannot be removed", path=self.path)
        nodes = self.nodes()
        roles = [(group, role, getattr(group, role)) for group in nodes if part in group.children for role in ROLES]
        gone = {part, *(way for node in nodes for way in node.transitions if way and way.node is part)}
        for node in nodes:
            node.transitions = [way for way in node.transitions if way not in gone]
            node.services = [service for service in node.services if service is not part]
        for group, _, _ in roles:
            group.group().nodes = [child for child in group.group().nodes if child is not part]
        for group, role, holder in roles:
            setattr(group, role, None if holder is part else holder)
        self.discard(*gone)

    def _root(self) -> Node:
        if self.root is None:
            raise BridgeError("the layer has no root", path=self.path)
        return self.root


def find(path: str, nodes: Collection[TitledT], parent_of: Callable[[TitledT], TitledT | None], what: str) -> TitledT:
    """A whole path from the root wins over the end of a longer one."""
    paths = {node: path_of(node, parent_of) for node in nodes if path.endswith(node.label)}
    found = [node for node, whole in paths.items() if whole == path]
    found = found or [node for node, whole in paths.items() if whole.endswith(f"/{path}")]
    if not found:
        raise BridgeError(f"there is no {what} {path!r}; {did_you_mean(path, (node.label for node in nodes))}")
    if len(found) > 1:
        listed = ", ".join(repr(paths[node]) for node in found[:5])
        raise BridgeError(f"{len(found)} nodes match {path!r}: {listed}", help="give the whole path, or rename one")
    return found[0]


def path_of(node: TitledT, parent_of: Callable[[TitledT], TitledT | None]) -> str:
    """`Combat/Aim`. The root's title is left out of its descendants' paths."""
    titles = [node.label]
    while (parent := parent_of(node)) and parent_of(parent):
        titles.append(parent.label)
        node = parent
    return "/".join(reversed(titles))
