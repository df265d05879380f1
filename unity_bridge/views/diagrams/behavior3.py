"""A Behavior3 file as its editor shows it: a sheet for each tree, with the blocks where the designer put them."""

import json
from collections.abc import Hashable, Mapping
from typing import Any

from pyruntime.behavior3 import BaseNode, BehaviorTree, Document, NodeSpec, TreeSpec, as_document, run
from pyruntime.running import RunOptions, Scenario
from unity_bridge.views.diagrams.diagram import Box, Diagram, Shape, Sheet
from unity_bridge.views.diagrams.layout import add_branches, tree_grid
from unity_bridge.views.diagrams.replay import Replay

_COLUMN, _ROW = 208, 88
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


def diagram(model: Document | BehaviorTree) -> Diagram:
    document = as_document(model)
    trees = list(document.trees)
    if trees:
        selected = document.tree().at
        trees.sort(key=lambda tree: tree.at != selected)
    drawn = Diagram(trees[0].title if trees else "", "Behavior3")
    sheets = {tree.at: drawn.add_sheet(tree.title or "Tree", "right") for tree in trees}
    for tree in trees:
        _draw(drawn, tree, sheets)
    if not trees:
        drawn.add_sheet(drawn.title, "right")
    return drawn


def _draw(drawn: Diagram, tree: TreeSpec, sheets: Mapping[Any, Sheet]) -> None:
    sheet = sheets[tree.at]
    nodes = tree.walk([tree.root, *(node.key for node in tree.unconnected())])
    root = drawn.add_box(sheet, _box("Root", "root", "Ø", kind=tree.title, fields=_fields(tree)), [tree.at])
    boxes = {node.key: drawn.add_box(sheet, _node_box(node), [node.at, node.id]) for node in nodes}
    children = {root: [boxes[tree.root]] if tree.root in boxes else []}
    for node in nodes:
        children[boxes[node.key]] = [boxes[key] for key in node.links if key in boxes]
        boxes[node.key].inside = sheets[node.subtree.at] if node.subtree else None
    saved = [_centre(spec.display) for spec in (tree, *nodes)]
    centres = [centre for centre in saved if centre]
    if len(set(centres)) < len(saved):  # Some have no place, or share one.
        grid = tree_grid(sheet.boxes, children)
        centres = [(grid[box].depth * _COLUMN, grid[box].column * _ROW) for box in sheet.boxes]
    for box, (x, y) in zip(sheet.boxes, centres, strict=True):
        box.place(x - box.width / 2, y - box.height / 2, box.width, box.height)
    for top in children[root]:
        if root.x > top.x and root.y > top.y:  # Older files keep no true place for Root.
            root.x, root.y = top.x - _COLUMN / 2, top.y + (top.height - root.height) / 2
    pairs = [(parent, child) for parent, below in children.items() for child in below]
    to_the_right = sum(child.x > parent.x + parent.width for parent, child in pairs)
    underneath = sum(child.y > parent.y + parent.height for parent, child in pairs)
    sheet.flow = "down" if underneath > to_the_right else "right"
    add_branches(drawn, children)


def _centre(display: Any) -> tuple[float, float] | None:
    x, y = (display.get("x"), display.get("y")) if isinstance(display, Mapping) else (None, None)
    return (x, y) if isinstance(x, int | float) and isinstance(y, int | float) and abs(x) + abs(y) < 1e9 else None


def _node_box(node: NodeSpec) -> Box:
    symbol = _SYMBOLS.get(node.name, node.name[:1] or "·") if node.category in ("composite", "decorator") else ""
    kind = "Subtree" if node.subtree else node.name
    return _box(node.label, node.category, symbol, kind=kind, fields=[*_fields(node), ("id", node.id)])


def _box(title: str, category: str, symbol: str, *, kind: str, fields: list[tuple[str, str]]) -> Box:
    shape, style, width, height = _LOOKS[category]
    box = Box(title, kind=kind, shape=shape, style=style, symbol=symbol, fields=fields)
    box.place(0, 0, width, height)
    return box


def _fields(spec: NodeSpec | TreeSpec) -> list[tuple[str, str]]:
    rows = [(name, json.dumps(value, ensure_ascii=False, default=repr)) for name, value in spec.properties.items()]
    return rows + ([("description", spec.description)] if spec.description else [])


def record(replay: Replay, model: Document | BehaviorTree, scenario: Scenario, options: RunOptions) -> None:
    trace = run(model, scenario, options)
    shown = _shown_as(trace.nodes)
    has_agents = len({tick.agent for tick in trace.ticks}) > 1
    for number, tick in enumerate(trace.ticks):
        results = dict(tick.results)
        entered = [node for hook, node in tick.events if hook == "enter"]
        states = {key: results[node].name.lower() for node in entered for key in shown.get(node, ())}
        replay.add(
            f"Tick {number}, {tick.time_ms:,.0f} ms{f', agent {tick.agent}' * has_agents}: {tick.status.name}",
            states,
            wires=map(replay.diagram.box_of.get, states),
        )
    replay.end_with(trace.error)


def _shown_as(nodes: Mapping[str, BaseNode]) -> dict[str, list[Hashable]]:
    """The boxes that show each running node. The top node of a tree also stands behind Root and subtree blocks."""
    shown: dict[str, list[Hashable]] = {key: [node.source.at if node.source else key] for key, node in nodes.items()}
    for number, (key, node) in enumerate(nodes.items()):
        if number == 0:
            shown[key][:0] = _leading_to(node.source.tree) if node.source else [()]
        if node.source:
            specs = node.source.tree.nodes
            for link, child in zip(node.source.links, node.links, strict=False):
                if (spec := specs.get(link)) and spec.subtree and child.id in shown:
                    shown[child.id][:0] = [spec.at, *_leading_to(spec.subtree)]
    return shown


def _leading_to(tree: TreeSpec | None) -> list[Hashable]:
    passed: dict[Hashable, None] = {}
    while tree and tree.at not in passed and (top := tree.nodes.get(tree.root or "")):
        passed |= {tree.at: None, top.at: None}
        tree = top.subtree
    return list(passed)
