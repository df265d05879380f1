"""A Behavior3 file as items and facts."""

from collections.abc import Iterator
from typing import Any

from pyruntime.behavior3 import as_document
from pyruntime.behavior3.document import TreeSpec
from unity_bridge.changes.facts import Fact, order, places
from unity_bridge.changes.items import Item, Items, Ref, json_text
from unity_bridge.views.outlines.behavior3 import node_text

_CAMERA = ("camera_x", "camera_y", "camera_z")


def items(model: Any) -> Items:
    document = as_document(model)
    found: dict[str, Item] = {}
    for tree in document.trees:
        for node in tree.nodes.values():
            fields = json_text(node.data) | _links(tree, node.data, ("children", "child"))
            if node.data.get("id") == node.key:
                del fields["id"]
            found[_id(tree, node.key)] = Item("node", f"node {node.label}", fields, fields.pop("display", None))
        fields = json_text(tree.data | {"nodes": None}) | _links(tree, tree.data, ("root",))
        if isinstance(display := fields.pop("display", None), dict):
            camera = [f"{key[-1]} {display.pop(key)}" for key in _CAMERA if key in display]
            fields["the camera"] = ", ".join(camera)
        found[_id(tree, "")] = Item("tree", f"tree {tree.title}", fields, display)
    trees = {id(tree.data): Ref(_id(tree, "")) for tree in document.trees}
    found["file"] = Item("file", "the file", {"content": json_text(document.data, trees)})
    return found


def facts(model: Any) -> Iterator[Fact]:
    for tree in as_document(model).trees:
        nodes = tree.nodes
        yield Fact(_id(tree, ""), f"tree {tree.title}", "", covers=[(_id(tree, key), "") for key in nodes], things=())
        parents = {key: node for node in nodes.values() for key in node.links}
        siblings = {
            key: {_id(tree, far): nodes[far].label for far in node.links if far in nodes} for key, node in nodes.items()
        }
        sibling_position = {id: words for labels in siblings.values() for id, words in places(labels).items()}
        for key, node in nodes.items():
            about, parent = _id(tree, key), parents.get(key)
            place = f"under {parent.label}" if parent else "as the root" if key == tree.root else "unconnected"
            place += sibling_position.get(about, "")
            text = node_text(node)
            yield Fact(about, f"{node.label} {place}", "" if text == node.label else text, things=())
            holder = _id(tree, parent.key if parent else "")
            covers = [(holder, "children child root")]
            things = [holder if parent or key == tree.root else None]
            yield Fact(about, node.label, place, "place", "stands", covers, things)
            yield order(about, node.label, "children", siblings[key], [(about, "children")])
            unknown = ", ".join(far for far in node.links if far not in nodes)
            yield Fact(about, node.label, unknown, "the unknown children", covers=[(about, "children child")])


def _id(tree: TreeSpec, key: str) -> str:
    """A node's key is unique only within its tree."""
    return f"{tree.id or tree.at[-1]}/{key}" if tree.at else f"/{key}"


def _links(tree: TreeSpec, data: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    def ref(far: Any) -> Any:
        return Ref(_id(tree, far)) if isinstance(far, str) and far else json_text(far)

    return {
        key: list(map(ref, data[key])) if isinstance(data[key], list) else ref(data[key]) for key in keys if key in data
    }
