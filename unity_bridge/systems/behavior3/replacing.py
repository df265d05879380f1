"""Writes a built Behavior3 file over another, so that the nodes that match keep their ids, places and text."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Set
from copy import deepcopy
from typing import Any

from pyruntime.behavior3 import Document, NodeSpec, TreeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.dumping import DEFAULT_DESCRIPTION, DEFAULT_TITLE
from pyruntime.behavior3.ids import derived_id, is_derived
from pyruntime.errors import BridgeError
from unity_bridge.assets.replacing.matching import Part, match
from unity_bridge.systems.behavior3.places import keep_places

_NODE_KEYS = {"id", "name", "title", "description", "properties", "children", "child", "category"}
_TREE_KEYS: dict[str, Any] = {
    "title": DEFAULT_TITLE,
    "description": DEFAULT_DESCRIPTION,
    "properties": {},
    "root": None,
    "nodes": {},
    "custom_nodes": [],
}
"""The keys of a tree, each with the value that it has when it is left out."""
_FILE_KEYS = {"trees", "selectedTree", "custom_nodes"}


def data_over(built: Document, old: Document) -> Any:
    """JSON that means what `built` does, and is as close to `old` as that allows."""
    if "nodes" in (built.shape, old.shape):
        return built.data
    built = Document(deepcopy(built.data))
    given = {key for tree in built.trees for key in tree.nodes if not is_derived(key)}
    pairs = [
        (part.source, counterpart.source)
        for part, counterpart in match(_parts(old, given), _parts(built, given)).items()
    ]
    trees = {tree.element_id: counterpart for tree, counterpart in pairs if isinstance(tree, TreeSpec)}
    nodes: dict[str, dict[str, NodeSpec]] = {tree: {} for tree in trees}
    for node, counterpart in pairs:
        if isinstance(node, NodeSpec) and trees.get(node.tree.element_id) is counterpart.tree:
            nodes[node.tree.element_id][node.key] = counterpart
    tree_ids = _new_ids(
        {tree.id: trees.get(tree.element_id, tree).id or tree.id for tree in built.trees},
        {tree.id for tree in built.trees if not is_derived(tree.id)},
    )
    merged = [
        _tree(tree, trees[tree.element_id], nodes[tree.element_id]) if tree.element_id in trees else tree.data
        for tree in built.trees
    ]
    if "trees" not in built.body:
        body = merged[0]
    else:
        body = _merged(old.body if "trees" in old.body else {}, built.body | {"trees": merged}, _FILE_KEYS)
    if "custom_nodes" in body:
        declarations = [old.custom_nodes.get(entry["name"], {}) for entry in body["custom_nodes"] or ()]
        for was, entry in zip(declarations, body["custom_nodes"] or (), strict=True):
            ordered = _merged(was, entry, {"category", "title", "properties"})
            entry.clear()
            entry.update(ordered)
    data = _merged(old.data if old.at else {}, built.data | {"data": body}, ()) if built.at else body
    return _with_ids(data, tree_ids)


def _parts(document: Document, given: Set[str]) -> Part:
    """A node with one of the `given` ids matches only a node with that id."""
    top = Part(document, "file")
    for tree in document.trees:
        parts = {node.key: _node_part(node, given) for node in tree.nodes.values()}
        top.own("trees", owner := Part(tree, "tree", tree.title if len(document.trees) > 1 else ""), listed=True)
        owner.settings = [] if is_derived(tree.id) or len(document.trees) == 1 else [tree.id]
        pending = [(owner, "children", tree.root), *((owner, "loose", node.key) for node in tree.unconnected())]
        for parent, key, node_key in pending:
            if part := parts.pop(node_key or "", None):
                parent.own(key, part, listed=True)
                pending += [(part, "children", link) for link in part.source.links]
    return top


def _node_part(node: NodeSpec, given: Set[str]) -> Part:
    meaning = _meaning(node)
    settings = [json.dumps(item, sort_keys=True) for item in sorted(meaning["properties"].items())]
    kind = (node.subtree.title if node.subtree else node.name, node.key if node.key in given else "")
    return Part(node, kind, meaning["title"], [meaning["description"], *settings])


def _meaning(node: NodeSpec) -> dict[str, Any]:
    """Returns the keys that a file may leave out, with their defaults filled in."""
    cls = BUILT_IN[node.name] if node.built_in else None
    return {
        "title": node.title or (cls and cls.title) or node.name,
        "description": node.description,
        "properties": {**(cls.properties if cls else {}), **node.properties},
    }


def _tree(tree: TreeSpec, old: TreeSpec, counterparts: Mapping[str, NodeSpec]) -> dict[str, Any]:
    keep_places(tree, old, counterparts)
    given, retired = (
        {key for key in tree.nodes if not is_derived(key)},
        old.nodes.keys() - {n.key for n in counterparts.values()},
    )
    keys = _new_ids({key: counterparts[key].key if key in counterparts else key for key in tree.nodes}, given, retired)
    entries = {} if tree.unconnected() else {node.key: node.data for node in _loose(old, tree, counterparts)}
    removed = dict.fromkeys(old.nodes[key].id for key in retired - entries.keys() - given)
    ids = Counter([*(node.id for node in old.nodes.values()), *given])
    for key, node in tree.nodes.items():
        entry = entries[keys.get(key, key)] = _with_ids(node.data, keys)
        if counterpart := counterparts.get(key):
            if node.id == key and (counterpart.id == counterpart.key or (key in keys and ids[counterpart.id] == 1)):
                _copy(counterpart.data, entry, "id")
            entries[keys.get(key, key)] = _merged(
                counterpart.data, _respelt(entry, node, counterpart), _NODE_KEYS, removed
            )
    data = tree.data | {"root": keys.get(tree.root or "", tree.data.get("root"))}
    data["nodes"] = {key: entries[key] for key in (*old.nodes, *entries) if key in entries}
    for key, default in _TREE_KEYS.items():
        if key in data and _same(data[key] or default, old.data.get(key) or default):
            _copy(old.data, data, key)
    if is_derived(tree.id) and not tree.at and "id" not in old.data:
        del data["id"]
    return _merged(old.data, data, _TREE_KEYS, removed)


def _respelt(entry: dict[str, Any], node: NodeSpec, counterpart: NodeSpec) -> dict[str, Any]:
    """Returns the node's entry, spelled as in the old file wherever that means the same."""
    if node.built_in == counterpart.built_in and _can_load(counterpart):
        now, was = _meaning(node), _meaning(counterpart)
        for key in now:
            # Where a custom node lacks a key, its class supplies the value.
            is_stated = node.built_in or key == "description" or counterpart.data.get(key) is not None
            if is_stated and _same(now[key], was[key]):
                _copy(counterpart.data, entry, key)
    if node.category == counterpart.category:
        if "category" in counterpart.data:
            entry.setdefault("category", counterpart.data["category"])
        if node.built_in and not (node.links or counterpart.links):
            _copy(counterpart.data, entry, "children")
    if isinstance(properties := entry.get("properties"), dict):
        entry["properties"] = _merged(counterpart.properties, properties, counterpart.properties)
    return entry


def _can_load(node: NodeSpec) -> bool:
    try:
        if node.built_in:
            BUILT_IN[node.name](properties=dict(node.properties))
    except BridgeError:
        return False
    return not (node.read_from_null or node.link_in_properties)


def _loose(old: TreeSpec, tree: TreeSpec, counterparts: Mapping[str, NodeSpec]) -> Iterator[NodeSpec]:
    """The unconnected nodes that stay. They never run, but behavior3js loads them, and that must not fail."""
    names = {*(node.name for node in tree.nodes.values()), *tree.custom_nodes, *tree.project}
    used = {node.key for node in (*old.walk(), *counterparts.values())} | tree.nodes.keys()
    for top in old.unconnected():
        piece = old.walk([top.key])
        if all(node.key not in used and (node.built_in or node.name in names) and _can_load(node) for node in piece):
            yield from piece


def _new_ids(wanted: Mapping[str, str], given: set[str], retired: Set[str] = frozenset()) -> dict[str, str]:
    """For each derived id, the one that it is saved as: if possible the wanted one. A `given` id stays."""
    taken, ids = given | retired, {}
    for key in sorted(wanted.keys() - given, key=lambda key: (wanted[key] == key, key)):
        new = wanted[key]
        while new in taken:
            new = derived_id(new, key)
        taken.add(new)
        ids[key] = new
    return ids


def _with_ids(value: Any, ids: Mapping[str, str | None]) -> Any:
    if isinstance(value, dict):
        return {key: _with_ids(item, ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_ids(item, ids) for item in value]
    return ids.get(value, value) if isinstance(value, str) else value


def _merged(
    old: Mapping[str, Any], new: dict[str, Any], known: Container[str], removed: Mapping[str, None] | None = None
) -> dict[str, Any]:
    """`new` in the order of `old`, with the keys of `old` that are not `known`. In those, `removed` ids become null."""
    return {key: _with_ids(value, removed or {}) for key, value in old.items() if key in new or key not in known} | new


def _copy(source: Mapping[str, Any], target: dict[str, Any], key: str) -> None:
    if key in source:
        target[key] = source[key]
    else:
        target.pop(key, None)


def _same(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells `true` from `1`."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
