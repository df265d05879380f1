"""A Behavior3 file as indented trees, with the titles that the editor shows."""

import json
from collections.abc import Iterator

from pyruntime.behavior3 import Behavior3Model, NodeSpec, TreeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from unity_bridge.structure.wording import section
from unity_bridge.views.outlines.indenting import indented


def outline(model: Behavior3Model) -> list[str]:
    document = model.as_document()
    trees = document.trees
    selected = document.tree().at if len(trees) > 1 else None
    lines: list[str] = []
    for tree in trees:
        lines.append(f"Behavior3 tree {tree.title}" + (" (selected)" if tree.at == selected else ""))
        told: set[str] = set()
        lines += section("properties", [f"{key} = {_json(value)}" for key, value in tree.properties.items()])
        lines += section("nodes", ["(no root)"] if tree.root is None else list(_branch(tree, tree.root, told)))
        lines += section("unconnected", [line for top in tree.unconnected() for line in _branch(tree, top.key, told)])
    declared = [f"{name} ({entry.get('category')})" for name, entry in document.custom_nodes.items()]
    return lines + section("custom nodes", declared)


def node_text(node: NodeSpec) -> str:
    """The title, then the type and the properties unless the title tells them."""
    if subtree := node.subtree:
        return f"subtree {subtree.title}" + ("" if node.label in (subtree.title, node.name) else f": {node.label}")
    stock = BUILT_IN[node.name].title if node.built_in else ""
    title = node.title or stock
    details = [] if title in ("", stock, node.name) else [node.name]
    details += [f"{key} = {_json(value)}" for key, value in node.properties.items() if f"<{key}>" not in title]
    return " ".join(node.label.split()) + (f" ({', '.join(details)})" if details else "")


def _branch(tree: TreeSpec, top: str, told: set[str]) -> Iterator[str]:
    nodes = tree.nodes
    for margin, key, is_repeat in indented(top, lambda key: nodes[key].links if key in nodes else (), told):
        if key in nodes:
            yield margin + node_text(nodes[key]) + " (again; see above)" * is_repeat
        else:
            yield f"{margin}(no node has the id {key})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)
