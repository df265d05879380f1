"""Edits the JSON of a Behavior3 file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import count
from typing import Any

from pyruntime.behavior3 import COMPOSITE, DECORATOR, Behavior3Model, Document, NodeSpec, TreeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.ids import derived_id
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import kinds
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.structure.edits import COPY_OFFSET, Add, Addition, BaseEditor, Link, Setting, Unlink, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.structure.wording import summary_of
from unity_bridge.systems.behavior3.description import describe, size_of


class Editor(BaseEditor):
    """The tree itself is the parent of its root, and of the nodes that are not connected."""

    named_kinds = ("asset", "node")

    def __init__(self, model: Behavior3Model) -> None:
        if not isinstance(model, Document):
            raise BridgeError("a BehaviorTree is edited through its nodes", help="or edit tree.as_document()")
        super().__init__(describe(model))

    def additions(self, parent: Element) -> Iterator[Addition]:
        tree = _tree(parent)
        known = {name: (name, f"{cls.category.title()}s", summary_of(cls)) for name, cls in BUILT_IN.items()}
        known |= {name: (name, "Custom nodes", each.get("description")) for name, each in tree.custom_nodes.items()}
        known |= {id: (each.title, "Subtrees", each.description) for id, each in tree.project.items() if id != tree.id}
        with suppress(BridgeError):
            if parent.kind == "node":
                _room_in(parent)
            for name, (title, group, about) in known.items():
                yield Addition(title, group, Add("node", parent.id, title, name), str(about or ""))

    def settings(self, element: Element) -> Iterator[Setting]:
        spec = element.source
        stock = _stock_properties(spec.tree, spec.name) if isinstance(spec, NodeSpec) else {}
        for key, value in {**stock, **spec.properties}.items():
            if isinstance(value, bool | str):
                yield Setting(key, value, kinds.BOOL if isinstance(value, bool) else kinds.STRING)
            else:
                yield Setting(key, json.dumps(value, ensure_ascii=False), parse=_json_value)

    def duplicate(self, elements: Sequence[Element]) -> list[str]:
        """A copy is left unconnected if its parent has no room for it."""
        copied, copies = self.with_descendants(elements), dict[str | None, Element]()
        for element in copied:
            node, parent = _node(element), copies.get(element.parent) or self.element(element.parent)
            key = _new_key(node.tree, element.id, node.name)
            entry = {name: deepcopy(value) for name, value in node.data.items() if name != "child"} | {"id": key}
            node.tree.data["nodes"][key] = entry | ({"children": []} if "children" in entry else {})
            copies[element.id] = element._replace(id=key, source=node.tree.nodes[key])
            if element.place:
                _place(node.tree.nodes[key], (element.place[0] + COPY_OFFSET, element.place[1] + COPY_OFFSET))
            with suppress(BridgeError):
                _set_links(parent.source, [*_room_in(parent), key])
        return [copies[element.id].id for element in copied if element.parent not in copies]

    def add(self, edit: Add, parent: Element) -> str:
        """Under a tree that has a root already, the node is left unconnected."""
        tree, name = _tree(parent), edit.class_name
        known = [*BUILT_IN, *tree.custom_nodes, *tree.project]
        if edit.kind != "node" or name not in known:
            raise BridgeError(f"there is no {edit.kind} {name!r} to add; {did_you_mean(name, known)}")
        is_linked = parent.kind == "node" or tree.root is None
        links = _room_in(parent) if is_linked else []
        key, properties = _new_key(tree, parent.id, name), {**_stock_properties(tree, name), **edit.fields}
        entry = {"id": key, "name": name, "title": edit.label or name, "description": "", "properties": properties}
        tree.data["nodes"] = {**(tree.data.get("nodes") or {}), key: {**entry, "display": {}}}
        if edit.place:
            _place(tree.nodes[key], edit.place)
        if is_linked:
            _set_links(parent.source, [*links, key])
        return key

    def remove(self, element: Element) -> None:
        """As in the editor, its children stay, unconnected."""
        node = _node(element)
        _detach(node)
        del node.tree.data["nodes"][node.key]

    def set(self, element: Element, field: str, value: Any) -> None:
        element.source.properties = {**element.source.properties, field: value}

    def rename(self, element: Element, label: str) -> None:
        element.source.title = label

    def place(self, element: Element, place: tuple[float, float]) -> None:
        _place(element.source, place)

    def move(self, element: Element, parent: Element, index: int | None) -> None:
        if (node := _node(element)).tree is not _tree(parent):
            raise refusal("move", element, " to another tree")
        links = _room_in(parent, but=node.key)
        _detach(node)
        links.insert(len(links) if index is None else index, node.key)
        _set_links(parent.source, links)

    def link(self, source: Element, target: Element, edit: Link) -> None:
        self.move(target, self._new_parent(target, source.id), None)

    def unlink(self, source: Element, target: Element, edit: Unlink) -> None:
        if (key := _node(target).key) not in (links := _links(source.source)):
            raise refusal("unlink", source, f", which does not lead to {target.label!r}")
        _set_links(source.source, [other for other in links if other != key])


def _new_key(tree: TreeSpec, origin: str, name: str) -> str:
    return next(key for number in count() if (key := derived_id(origin, name, number)) not in tree.nodes)


def _stock_properties(tree: TreeSpec, name: str) -> dict[str, Any]:
    stock = tree.custom_nodes.get(name) or {"properties": BUILT_IN[name].properties if name in BUILT_IN else {}}
    return dict(stock.get("properties") or {})


def _json_value(text: str) -> Any:
    try:
        return parse_json(text.encode()).data
    except BridgeError:
        raise BridgeError(f"expected a number or other JSON, but got {text!r}", help="put text in quotes") from None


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
