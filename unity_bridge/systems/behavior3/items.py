"""A Behavior3 file as `diff` pairs it."""

from collections.abc import Iterator
from typing import Any

from pyruntime.behavior3 import Behavior3Model, TreeSpec
from unity_bridge.structure.facts import Fact, facts_of
from unity_bridge.structure.items import Item, Items, Ref, json_text
from unity_bridge.systems.behavior3.description import describe, diff_id

_CAMERA = ("camera_x", "camera_y", "camera_z")


def items(model: Behavior3Model) -> Items:
    document = model.as_document()
    found: dict[str, Item] = {}
    for tree in document.trees:
        for node in tree.nodes.values():
            fields = json_text(node.data) | _links(tree, node.data, ("children", "child"))
            if node.data.get("id") == node.key:
                del fields["id"]
            found[diff_id(tree, node.key)] = Item("node", f"node {node.label}", fields, fields.pop("display", None))
        fields = json_text(tree.data | {"nodes": None}) | _links(tree, tree.data, ("root",))
        if isinstance(display := fields.pop("display", None), dict):
            camera = [f"{key[-1]} {display.pop(key)}" for key in _CAMERA if key in display]
            fields["the camera"] = ", ".join(camera)
        found[diff_id(tree, "")] = Item("tree", f"tree {tree.title}", fields, display)
    trees = {id(tree.data): Ref(diff_id(tree, "")) for tree in document.trees}
    found["file"] = Item("file", "the file", {"content": json_text(document.data, trees)})
    return found


def facts(model: Behavior3Model) -> Iterator[Fact]:
    """Adds a fact for child ids that name no node, which the fact about the order of the children would hide."""
    yield from facts_of(describe(model))
    for tree in model.as_document().trees:
        for key, node in (nodes := tree.nodes).items():
            about, unknown = diff_id(tree, key), ", ".join(far for far in node.links if far not in nodes)
            yield Fact(about, node.label, unknown, "the unknown children", covers=[(about, "children child")])


def _links(tree: TreeSpec, data: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    def ref(far: Any) -> Any:
        return Ref(diff_id(tree, far)) if isinstance(far, str) and far else json_text(far)

    return {
        key: list(map(ref, data[key])) if isinstance(data[key], list) else ref(data[key]) for key in keys if key in data
    }
