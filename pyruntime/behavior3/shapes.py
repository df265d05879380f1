"""Tells Behavior3's JSON from any other, and finds what in it has the wrong type."""

from collections.abc import Mapping
from typing import Any

from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.document import DataPath, Document
from pyruntime.behavior3.status import CATEGORIES
from pyruntime.errors import BridgeError

_WORDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}
_COMMON = {"title": str, "description": str, "properties": dict}
_TREE = {**_COMMON, "nodes": dict}
_NAMED = {"name": str}
_NODE = {**_COMMON, **_NAMED, "children": list}
_REQUIRED = ("name", "trees")


class ShapeError(BridgeError):
    def __init__(self, where: DataPath, kind: type) -> None:
        name = "/".join(map(str, where)) or "the data"
        super().__init__(f"{name} must be {_WORDS[kind]}", help="correct it, or export the tree from the editor again")
        self.where = where


def is_behavior3(data: Any) -> bool:
    """Whether JSON is a Behavior3 file. The test is strict, since `nodes`, `trees` and `data` are common keys."""
    if isinstance(data, list):
        return bool(data) and all(_is_declaration(entry) for entry in data)
    return _is_tree(data) or _is_project(data) or (isinstance(data, dict) and _is_project(data.get("data")))


def _is_declaration(data: Any) -> bool:
    return isinstance(data, dict) and {"name", "title"} <= data.keys() and data.get("category") in CATEGORIES


def _is_project(data: Any) -> bool:
    if not isinstance(data, dict) or "trees" not in data:
        return False
    return data.get("scope") == "project" or (isinstance(data["trees"], list) and any(map(_is_tree, data["trees"])))


def _is_tree(data: Any) -> bool:
    if not isinstance(data, dict) or "nodes" not in data:
        return False
    if data.get("scope") == "tree" or "custom_nodes" in data:
        return True
    if not isinstance(data["nodes"], dict) or "root" not in data:
        return False
    nodes = [node for node in data["nodes"].values() if isinstance(node, dict)]
    return not data["nodes"] or any(
        str(node.get("name")) in BUILT_IN or {"id", "name", "title"} <= node.keys() for node in nodes
    )


def check_shape(document: Document) -> None:
    """Raises unless the views can read the data. What they need not understand may be anything."""
    if document.shape != "nodes":
        _check(document.body, document.at, {"custom_nodes": list})
    body, at = document.body, document.at
    for index, entry in enumerate(body.get("custom_nodes") or ()):
        _check(entry, (index,) if document.shape == "nodes" else (*at, "custom_nodes", index), _NAMED)
    if "trees" in body:
        _check(body, at, {"trees": list})
        for index, entry in enumerate(body["trees"]):
            _check(entry, (*at, "trees", index), {})
    for tree in document.trees:
        _check(tree.data, tree.at, _TREE)
        for key, node in (tree.data.get("nodes") or {}).items():
            _check(node, (*tree.at, "nodes", key), _NODE)


def _check(data: Any, at: DataPath, kinds: Mapping[str, type]) -> None:
    if not isinstance(data, dict):
        raise ShapeError(at, dict)
    for key, kind in kinds.items():
        if not isinstance(value := data.get(key), kind) and (value is not None or key in _REQUIRED):
            raise ShapeError((*at, key), kind)
