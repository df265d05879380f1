"""Edits the JSON of a Behavior3 file."""

from itertools import count
from typing import Any

from pyruntime.behavior3 import COMPOSITE, DECORATOR, Behavior3Model, Document, NodeSpec, TreeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.ids import derived_id
from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge.structure.edits import Add, BaseEditor, Link, Unlink, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.structure.narration import override
from unity_bridge.systems.behavior3.description import describe, size_of


class Editor(BaseEditor):
    """The tree itself is the parent of its root, and of the nodes that are not connected."""

    def __init__(self, model: Behavior3Model) -> None:
        if not isinstance(model, Document):
            raise BridgeError("a BehaviorTree is edited through its nodes", help="or edit tree.as_document()")
        super().__init__(describe(model))

    @override
    def add(self, edit: Add, parent: Element) -> str:
        """Under a tree that has a root already, the node is left unconnected."""
        tree, name = _tree(parent), edit.class_name
        known = [*BUILT_IN, *tree.custom_nodes, *tree.project]
        if edit.kind != "node" or name not in known:
            raise BridgeError(f"there is no {edit.kind} {name!r} to add; {did_you_mean(name, known)}")
        is_linked = parent.kind == "node" or tree.root is None
        links = _room_in(parent) if is_linked else []
        stock = tree.custom_nodes.get(name) or {"properties": BUILT_IN[name].properties if name in BUILT_IN else {}}
        key = next(key for number in count() if (key := derived_id(parent.id, name, number)) not in tree.nodes)
        properties = {**(stock.get("properties") or {}), **edit.fields}
        entry = {"id": key, "name": name, "title": edit.label or name, "description": "", "properties": properties}
        tree.data["nodes"] = {**(tree.data.get("nodes") or {}), key: {**entry, "display": {}}}
        if edit.place:
            _place(tree.nodes[key], edit.place)
        if is_linked:
            _set_links(parent.source, [*links, key])
        return key

    @override
    def remove(self, element: Element) -> None:
        """As in the editor, its children stay, unconnected."""
        node = _node(element)
        _detach(node)
        del node.tree.data["nodes"][node.key]

    @override
    def set(self, element: Element, field: str, value: Any) -> None:
        element.source.properties = {**element.source.properties, field: value}

    @override
    def rename(self, element: Element, label: str) -> None:
        element.source.title = label

    @override
    def place(self, element: Element, place: tuple[float, float]) -> None:
        _place(element.source, place)

    @override
    def move(self, element: Element, parent: Element, index: int | None) -> None:
        if (node := _node(element)).tree is not _tree(parent):
            raise refusal("move", element, " to another tree")
        links = _room_in(parent, but=node.key)
        _detach(node)
        links.insert(len(links) if index is None else index, node.key)
        _set_links(parent.source, links)

    @override
    def link(self, source: Element, target: Element, edit: Link) -> None:
        self.move(target, self._new_parent(target, source.id), None)

    @override
    def unlink(self, source: Element, target: Element, edit: Unlink) -> None:
        if (key := _node(target).key) not in (links := _links(source.source)):
            raise refusal("unlink", source, f", which does not lead to {target.label!r}")
        _set_links(source.source, [other for other in links if other != key])


def _node(element: Element) -> NodeSpec:
    if not isinstance(element.source, NodeSpec):
        raise BridgeError(f"{element.label!r} is a whole tree, not a node")
    return element.source


def _tree(element: Element) -> TreeSpec:
    return element.source if isinstance(element.source, TreeSpec) else _node(element).tree


def _links(parent: NodeSpec | TreeSpec) -> list[str]:
    return parent.links if isinstance(parent, NodeSpec) else [] if parent.root is None else [parent.root]


def _room_in(parent: Element, but: str | None = None) -> list[str]:
    """The parent's other links, if it can take one more."""
    links = [key for key in _links(parent.source) if key != but]
    category = parent.source.category if parent.kind == "node" else DECORATOR
    if category != COMPOSITE and (links or category != DECORATOR):
        raise BridgeError(f"{parent.label!r} can have {'only one child' if links else 'no children'}")
    return links


def _set_links(parent: NodeSpec | TreeSpec, keys: list[str]) -> None:
    if isinstance(parent, TreeSpec):
        parent.root = keys[0] if keys else None
    elif parent.category == COMPOSITE:
        parent.children = keys
    elif keys:
        parent.child = keys[0]
    else:
        del parent.data["child"]


def _detach(node: NodeSpec) -> None:
    parents: list[NodeSpec | TreeSpec] = [node.tree, *node.tree.nodes.values()]
    for parent in parents:
        if node.key in (links := _links(parent)):
            _set_links(parent, [key for key in links if key != node.key])


def _place(spec: NodeSpec | TreeSpec, corner: tuple[float, float]) -> None:
    width, height = size_of(spec)
    spec.display = {**spec.display, "x": corner[0] + width / 2, "y": corner[1] + height / 2}
