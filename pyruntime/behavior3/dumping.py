"""Writes live nodes as the editor's JSON, over the entries that they were loaded from."""

from collections import Counter
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from pyruntime.behavior3.arguments import as_properties
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.ids import derived_id
from pyruntime.behavior3.nodes import BaseNode, Missing, reach
from pyruntime.behavior3.status import COMPOSITE, DECORATOR
from pyruntime.errors import BridgeError
from pyruntime.trees import tree_grid

if TYPE_CHECKING:
    from pyruntime.behavior3.tree import BehaviorTree

EDITOR_VERSION = "0.3.0"
DEFAULT_TITLE, DEFAULT_DESCRIPTION = "The behavior tree", "Default description"
COLUMN, ROW = 208, 88  # The spacing of the editor's own automatic layout.


def dump(tree: "BehaviorTree") -> dict[str, Any]:
    nodes = [node for node in reach([*tree.nodes(), *tree.unconnected]) if not isinstance(node, Missing)]
    entries = {_key(node): _entry(node) for node in nodes}
    if len(entries) < len(nodes):
        twice = next(key for key, uses in Counter(map(_key, nodes)).items() if uses > 1)
        raise BridgeError(f"several nodes have the id {twice!r}", help="give each node an id of its own")
    source = tree.source
    data: dict[str, Any] = dict(source.data) if source else {"version": EDITOR_VERSION, "scope": "tree", "id": tree.id}
    if not source and tree.id == tree.random_id:  # The random id only keeps trees apart on a blackboard.
        data["id"] = derived_id(*entries) if tree.title == DEFAULT_TITLE else derived_id(tree.title)
    defaults = {"title": DEFAULT_TITLE, "description": DEFAULT_DESCRIPTION, "properties": {}}
    _describe(data, tree, tree.properties, defaults if source else {})
    root = None if tree.root is None else _key(tree.root)
    if not source or root != source.root:
        data["root"] = root
    old = source.nodes if source else {}
    data["nodes"] = {key: entries[key] for key in (*old, *entries) if key in entries}
    if not source or not all(node.source and node.source.tree is source and _same_links(node) for node in nodes):
        _lay_out(data, nodes)
    declared = source.custom_nodes if source else {}
    added = {node.name: _declaration(node) for node in nodes if not node.source and not _is_built_in(node)}
    if added or not source or "custom_nodes" in data or source.at:
        data["custom_nodes"] = list({**declared, **added, **declared}.values())
    return deepcopy(data)


def refuse_lost_settings(tree: "BehaviorTree") -> None:
    for node in reach([*tree.nodes(), *tree.unconnected]):
        if lost := as_properties(node)[1]:
            raise BridgeError(
                f"the editor's JSON cannot hold the {', '.join(lost)} of {node.name}; nothing was written",
                help="give it plain data, by keyword, or pass lossy=True to leave it out",
            )


def project_file(export: dict[str, Any], name: str) -> dict[str, Any]:
    """A tree export as the `.b3` file that the editor opens as a project."""
    tree = {key: value for key, value in export.items() if key != "custom_nodes"}
    tree.setdefault("id", name)
    project = {"version": EDITOR_VERSION, "scope": "project", "selectedTree": tree["id"], "trees": [tree]}
    return {"name": name, "description": "", "data": project | {"custom_nodes": export.get("custom_nodes") or []}}


def _key(node: BaseNode) -> str:
    return node.source.key if node.source and node.source.id == node.id else node.id


def _entry(node: BaseNode) -> dict[str, Any]:
    cls, source = type(node), node.source
    entry = dict(source.data) if source else {}
    if not source or source.id != node.id:
        entry["id"] = node.id
    entry["name"] = node.name
    defaults = {"title": cls.title or cls.name, "description": cls.description, "properties": cls.properties}
    _describe(entry, node, as_properties(node)[0], defaults if source else {})
    if not source:
        entry["display"] = {}
    if not _same_links(node):
        keys = [_key(child) for child in node.links]
        if node.category == COMPOSITE:
            entry["children"] = keys
        elif node.category == DECORATOR:
            entry.pop("child", None)
            entry |= {"child": keys[0]} if keys else {}
    return entry


def _describe(
    entry: dict[str, Any], subject: "BaseNode | BehaviorTree", properties: dict[str, Any], defaults: dict[str, Any]
) -> None:
    """Writes the title, description and properties. One that the file left out stays out while it is the default."""
    for key, value in {"title": subject.title, "description": subject.description, "properties": properties}.items():
        if entry.get(key) or key not in defaults or value != defaults[key]:
            entry[key] = value


def _same_links(node: BaseNode) -> bool:
    if not node.source:
        return False
    keys = node.source.links_as(node.category)
    if node.category == DECORATOR:  # An unknown id loads as no child.
        keys = [key for key in keys if key in node.source.tree.nodes]
    return keys == [_key(child) for child in node.links]


def _is_built_in(node: BaseNode) -> bool:
    return BUILT_IN.get(node.name) is type(node)


def _declaration(node: BaseNode) -> dict[str, Any]:
    cls = type(node)
    return {
        "version": EDITOR_VERSION,
        "scope": "node",
        "name": node.name,
        "category": node.category,
        "title": cls.title or node.name,
        "description": cls.description,
        "properties": cls.properties,
    }


def _lay_out(data: dict[str, Any], nodes: list[BaseNode]) -> None:
    below = {_key(node): [_key(child) for child in node.links if not isinstance(child, Missing)] for node in nodes}
    places, data["display"] = automatic_places(below, data["root"])
    for key, place in places.items():
        entry = data["nodes"][key]
        entry["display"] = {**(entry.get("display") or {}), **place}


def automatic_places(below: dict[str, list[str]], root: str | None) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """The `display` of each node and of the tree, given each node's children.

    Left to right, a row for each leaf. The editor orders children by position, so it must agree with the links.
    """
    grid = tree_grid(list(below), lambda key: [child for child in below[key] if child in below])
    places = {key: {"x": (depth + 1) * COLUMN, "y": int(lane * ROW)} for key, (lane, depth) in grid.items()}
    top = places[root]["y"] if root in places else 0
    return places, {"camera_x": COLUMN, "camera_y": 4 * ROW - top, "camera_z": 1, "x": 0, "y": top}
