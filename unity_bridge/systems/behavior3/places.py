"""Places the nodes of a built tree among those of the tree that it replaces."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from pyruntime.behavior3 import NodeSpec, TreeSpec
from pyruntime.behavior3.dumping import COLUMN, ROW, automatic_places

_STEPS = {"x": COLUMN, "y": ROW}


def keep_places(tree: TreeSpec, old: TreeSpec, counterparts: Mapping[str, NodeSpec]) -> None:
    """Changes the places that the automatic layout chose. Any other was given by the script, and stays."""
    nodes = tree.walk([tree.root, *(top.key for top in tree.unconnected())])
    places, camera = automatic_places({node.key: node.links for node in nodes}, tree.root)
    automatic = {node.key for node in nodes if node.display == places[node.key]}
    kept = [(node, counterparts[node.key]) for node in nodes if node.key in automatic and node.key in counterparts]
    for spec, was in [*kept, (tree, old)] if tree.display == camera else kept:
        spec.data.pop("display", None)
        spec.data |= {"display": was.data["display"]} if "display" in was.data else {}
    if not kept:
        return
    sibling_axis = _axis(old)
    for node in nodes:
        children, counterpart = [tree.nodes[key] for key in node.links if key in places], counterparts.get(node.key)
        if (
            counterpart
            and [counterparts[key].key if key in counterparts else None for key in node.links] == counterpart.links
        ):
            continue
        for child in children:
            if child.key in automatic and child.key not in counterparts and _is_placed(node):
                offsets = {axis: places[child.key][axis] - places[node.key][axis] for axis in _STEPS}
                child.display = {axis: node.display[axis] + offsets[axis] for axis in _STEPS}
        if len(children) > 1 and all(map(_is_placed, children)):
            _put_in_order(children, sibling_axis, automatic, counterparts)


def _put_in_order(children: list[NodeSpec], axis: str, movable: set[str], counterparts: Mapping[str, NodeSpec]) -> None:
    """Moves as few children as possible so that their positions, by which the editor sorts, match the links."""
    settled = [child for child in children if child.key in counterparts or child.key not in movable]
    by_position = sorted({child.display[axis]: child for child in settled}.items())
    runs = SequenceMatcher(None, settled, [child for _, child in by_position], autojunk=False).get_matching_blocks()
    staying = {child for run in runs for child in settled[run.a : run.a + run.size]}
    staying = staying | {child for child in settled if child.key not in movable} or {children[0]}
    low: Any = None
    waiting: list[NodeSpec] = []
    for child in [*children, None]:
        if child and child not in staying:
            waiting.append(child)
            continue
        room = _STEPS[axis] * (len(waiting) + 1)
        high = child.display[axis] if child else low + room
        low = high - room if low is None else low
        for number, moved in enumerate(waiting, 1):
            position = low + (high - low) * number / (len(waiting) + 1)
            moved.display = {**moved.display, axis: int(position) if high - low > 2 * len(waiting) + 2 else position}
        low, waiting = high, []


def _axis(tree: TreeSpec) -> str:
    """Returns the axis along which siblings follow each other. The editor lays trees out rightwards or downwards."""
    in_order = dict.fromkeys(("y", "x"), 0)
    for node in tree.walk():
        children = [tree.nodes[key] for key in node.links if key in tree.nodes and _is_placed(tree.nodes[key])]
        for axis in in_order:
            positions = [child.display[axis] for child in children]
            in_order[axis] += positions == sorted(set(positions))
    return max(in_order, key=in_order.__getitem__)


def _is_placed(node: NodeSpec) -> bool:
    return isinstance(node.display, dict) and all(type(node.display.get(axis)) in (int, float) for axis in _STEPS)
