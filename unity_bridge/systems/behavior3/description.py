"""A Behavior3 file as its editor shows it: each tree, with the blocks where the designer put them."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from pyruntime.behavior3 import Behavior3Model, NodeSpec, TreeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.trees import descend
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.looks import Look, Shape, WireDirection

Point = tuple[float, float]

_LOOKS: dict[str, tuple[Shape, str, int, int]] = {
    "root": ("square", "entry", 44, 44),
    "composite": ("square", "control", 44, 44),
    "decorator": ("diamond", "control", 56, 56),
    "condition": ("pill", "test", 160, 44),
    "action": ("block", "action", 160, 44),
    "tree": ("block", "group", 160, 44),
}
_SYMBOLS = {
    "Sequence": "→",
    "MemSequence": "→*",
    "Priority": "?",
    "MemPriority": "?*",
    "Inverter": "!",
    **dict.fromkeys(("Repeater", "RepeatUntilFailure", "RepeatUntilSuccess"), "↻"),
    **dict.fromkeys(("Limiter", "MaxTime"), "≤"),
}


def describe(model: Behavior3Model) -> Structure:
    document = model.as_document()
    trees = document.trees
    selected = document.tree() if trees else None
    structure = Structure(selected.title if selected else "", "Behavior3")
    structure.main = selected.element_id if selected else None
    for tree in trees:
        _add_tree(structure, tree, " (selected)" if len(trees) > 1 and tree.element_id == structure.main else "")
    for name, entry in document.custom_nodes.items():
        structure.remark(None, f"{name} ({entry.get('category')})", "custom nodes")
    return structure


def diff_id(tree: TreeSpec, key: str) -> str:
    """A node's key is unique only within its tree."""
    return f"{tree.id or tree.at[-1]}/{key}" if tree.at else f"/{key}"


def size_of(spec: NodeSpec | TreeSpec) -> tuple[int, int]:
    return _LOOKS[spec.category if isinstance(spec, NodeSpec) else "root"][2:]


def _add_tree(structure: Structure, tree: TreeSpec, mark: str) -> None:
    nodes, top = dict(tree.nodes), tree.element_id
    links = {key: node.links for key, node in nodes.items()}
    places, flow = _places(tree, nodes, links)
    look = partial(_look, tree, "Root", "root", "Ø", tree.title)
    element = Element(
        top, "asset", None, tree.title or "Tree", "", tree, place=places.get(None), look=look, canvas=flow
    )
    lines, name = [f"Behavior3 tree {tree.title}{mark}"], f"tree {tree.title}"
    structure.add(element._replace(lines=lines, name=name, diff_id=diff_id(tree, "")))
    for key, value in tree.properties.items():
        structure.remark(top, f"{key} = {_json(value)}", "properties")
    if tree.root is None:
        structure.remark(top, "(no root)", "nodes")
    seen: set[str] = set()
    starts = {"nodes": [] if tree.root is None else [tree.root], "unconnected": [top.key for top in tree.unconnected()]}
    for section, keys in starts.items():
        for key, parent_key, is_repeat in descend(keys, lambda key: links.get(key, ()), seen):
            node, parent = nodes.get(key), None if parent_key is None else nodes[parent_key]
            parent_id = parent.element_id if parent else top
            if node and (parent or section == "nodes"):
                remark = "this node is listed more than once" if is_repeat else ""
                structure.edges.append(Edge("child", parent_id, node.element_id, remark=remark))
            if node is None or is_repeat:
                line = f"{_text(node)} (again; see above)" if node else f"(no node has the id {key})"
                structure.remark(parent_id, line, "" if parent else section)
            else:
                _add_node(structure, node, parent, "" if parent else section, places.get(key))


def _add_node(structure: Structure, node: NodeSpec, parent: NodeSpec | None, section: str, place: Point | None) -> None:
    tree, label, text, subtree = node.tree, node.label, _text(node), node.subtree
    where = f"under {parent.label}" if parent else "as the root" if section == "nodes" else "unconnected"
    structure.add(
        Element(
            node.element_id,
            "node",
            parent.element_id if parent else tree.element_id,
            label,
            "" if text == label else text,
            node,
            place=place,
            holder=(
                "" if section == "unconnected" else diff_id(tree, parent.key if parent else ""),
                "children child root",
            ),
            lines=[text],
            section=section,
            name=f"{label} {where}",
            where=where,
            look=partial(_node_look, node),
            diff_id=diff_id(tree, node.key),
            properties=partial(_property_texts, node),
        )
    )
    if subtree:
        structure.edges.append(Edge("subtree", node.element_id, subtree.element_id))


def _text(node: NodeSpec) -> str:
    """The title, then the type and the properties unless the title tells them."""
    if subtree := node.subtree:
        return f"subtree {subtree.title}" + ("" if node.label in (subtree.title, node.name) else f": {node.label}")
    stock = BUILT_IN[node.name].title if node.built_in else ""
    title = node.title or stock
    details = [] if title in ("", stock, node.name) else [node.name]
    details += [f"{key} = {_json(value)}" for key, value in node.properties.items() if f"<{key}>" not in title]
    return " ".join(node.label.split()) + (f" ({', '.join(details)})" if details else "")


def _places(
    tree: TreeSpec, nodes: Mapping[str, NodeSpec], links: Mapping[str, Sequence[str]]
) -> tuple[dict[str | None, Point], WireDirection]:
    """The corner of each block, with Root under None, and the way that the tree grows. Empty unless all have one."""
    centres = {key: centre for key, spec in [(None, tree), *nodes.items()] if (centre := _centre(spec.display))}
    if len(set(centres.values())) <= len(nodes):
        return {}, "right"
    sizes = {key: size_of(tree if key is None else nodes[key]) for key in centres}
    places = {key: (x - sizes[key][0] / 2, y - sizes[key][1] / 2) for key, (x, y) in centres.items()}
    if tree.root in nodes and all(map(float.__gt__, places[None], first := places[tree.root])):
        places[None] = first[0] - 104, centres[tree.root][1] - sizes[None][1] / 2  # Older files lack Root's place.
    pairs = [(key, child) for key, below in [(None, [tree.root]), *links.items()] for child in below if child in nodes]
    beside, below = (sum(places[b][axis] > places[a][axis] + sizes[a][axis] for a, b in pairs) for axis in (0, 1))
    return places, "down" if below > beside else "right"


def _centre(display: object) -> tuple[float, float] | None:
    x, y = (display.get("x"), display.get("y")) if isinstance(display, Mapping) else (None, None)
    return (
        (x, y) if isinstance(x, int | float) and isinstance(y, int | float) and abs(x) < 1e9 and abs(y) < 1e9 else None
    )


def _node_look(node: NodeSpec) -> Look:
    symbol = _SYMBOLS.get(node.name, node.name[:1] or "·") if node.category in ("composite", "decorator") else ""
    look = _look(node, node.label, node.category, symbol, "Subtree" if node.subtree else node.name)
    return look._replace(fields=[*look.fields, ("id", node.id)])


def _look(spec: NodeSpec | TreeSpec, title: str, category: str, symbol: str, kind: str) -> Look:
    shape, style, width, height = _LOOKS[category]
    fields = _property_texts(spec)
    fields += [("description", spec.description)] if spec.description else []
    return Look(title, kind, style=style, shape=shape, size=(width, height), symbol=symbol, fields=fields)


def _property_texts(spec: NodeSpec | TreeSpec) -> list[tuple[str, str]]:
    return [(name, _json(value)) for name, value in spec.properties.items()]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)
