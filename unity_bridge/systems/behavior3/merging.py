"""What a Behavior3 file means to `merge`. Its trees, nodes and custom nodes are parts, and their ids are links."""

import json
import re
from collections.abc import Hashable
from typing import Any, ClassVar
from uuid import UUID

from pyruntime.behavior3 import Document, TreeSpec
from unity_bridge.structure.items import json_text
from unity_bridge.structure.merging import NULL, MergeRules, Part, Parts, Trait, link, target_of
from unity_bridge.systems.behavior3.description import diff_id

_LISTS = dict.fromkeys(("trees", "custom_nodes", "nodes"), Trait.UNORDERED)
_FILE = {**_LISTS, "selectedTree": Trait.COSMETIC}
_TREE = {**_LISTS, "root": Trait.HOLDS, "display": Trait.COSMETIC}
_NODE = {"children": Trait.HOLDS, "child": Trait.HOLDS, "name": Trait.NEEDS, "display": Trait.COSMETIC}
_OWN_ID = "the key"
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\Z")


class DocumentRules(MergeRules):
    """Scalars are their JSON text, so that `1`, `true` and `"1"` all differ."""

    words: ClassVar = {"child": "the child", "children": "the children", "root": "the root"}

    def lift(self, parts: Parts, model: Document, base: Parts | None) -> Parts:
        """Takes the model alone. The whole file is the part `file`, with its content under `json`."""
        parts, stand_ins = {}, dict[int, Any]()
        classes = {tree.id: diff_id(tree, "") for tree in model.trees if tree.id and tree.at}
        for entry in model.body.get("custom_nodes") or ():
            if entry["name"] not in classes:
                classes[entry["name"]] = part_id = f"custom node {entry['name']}"
                parts[part_id], stand_ins[id(entry)] = Part("custom node", json_text(entry), {}), link(part_id)
        for tree in model.trees:
            if (part_id := diff_id(tree, "")) not in parts:
                parts |= _tree_parts(tree, json_text(tree.data, stand_ins), classes)
                stand_ins[id(tree.data)] = link(part_id)
        return parts | {"file": Part("file", {"json": json_text(model.data, stand_ins)}, _FILE)}

    def lower(self, parts: Parts) -> Parts:
        """Gives only the part `file`, with the data under `json`."""

        def data(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(data, value))
            if isinstance(value, str):
                return json.loads(value)
            target = target_of(value)
            return whole(target) if target in parts else {key: data(child) for key, child in value.items()}

        def whole(id: str) -> Any:
            part, found = parts[id], dict[str, Any]()
            for key, value in part.fields.items():
                if key == "id" and value == _OWN_ID:
                    found[key] = _key(id)
                elif key == "nodes" and part.kind == "tree" and isinstance(value, list):
                    found[key] = {_key(node["fileID"]): data(node) for node in value}
                elif key == "name" and (target := target_of(value)) in parts:
                    found[key] = data(parts[target].fields["id" if parts[target].kind == "tree" else "name"])
                elif part.traits.get(key) == Trait.HOLDS:
                    if key != "child" or value != NULL:
                        found[key] = list(map(key_of, value)) if isinstance(value, list) else key_of(value)
                else:
                    found[key] = data(value)
            return found

        def key_of(value: Any) -> Any:
            target = target_of(value)
            return data(value) if target is None else None if target == "0" else _key(target)

        return {"file": Part("file", {"json": data(parts["file"].fields["json"])}, _FILE)}

    def identity(self, id: str, part: Part) -> Hashable | None:
        """The editor's ids are random, so two nodes never happen to share one. Those of our builder may."""
        return id if part.kind != "node" or _RANDOM_ID.search(id) else None

    def new_id(self, id: str, number: int) -> str:
        return f"{id.partition('/')[0]}/{UUID(int=number << 64 | number, version=5)}"


def _tree_parts(tree: TreeSpec, fields: dict[str, Any], classes: dict[str, str]) -> Parts:
    def linked(text: Any) -> Any:
        if isinstance(text, list):
            return list(map(linked, text))
        key = json.loads(text) if isinstance(text, str) else None
        return link(diff_id(tree, key)) if key and isinstance(key, str) else text

    parts = {}
    if isinstance(nodes := fields.get("nodes"), dict):
        for key, node in nodes.items():
            node |= {field: linked(node[field]) for field in ("child", "children") if field in node}
            if node.get("id") == json_text(key):
                node["id"] = _OWN_ID
            if (name := json.loads(node["name"])) in classes:
                node["name"] = link(classes[name])
            parts[diff_id(tree, key)] = Part("node", node, _NODE)
        fields["nodes"] = list(map(link, parts))
    if "root" in fields:
        fields["root"] = NULL if fields["root"] == "null" else linked(fields["root"])
    return parts | {diff_id(tree, ""): Part("tree", fields, _TREE)}


def _key(id: str) -> str:
    return id.partition("/")[2]
