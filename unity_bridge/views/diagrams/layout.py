"""Places boxes where a file gives no usable place."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unity_bridge.views.diagrams.diagram import LINK, Box, Diagram, Wire

_GAP = 60
_ROOM_ACROSS, _ROOM_DOWN = 160, 110


def unstack(boxes: Sequence[Box]) -> None:
    """A script can leave many nodes on one spot. All but the first go in a grid under the rest."""
    firsts = {(box.x, box.y): box for box in reversed(boxes)}
    hidden = [box for box in boxes if firsts[box.x, box.y] is not box]
    if hidden:
        left, top = min(box.x for box in boxes), max(box.y + box.height for box in boxes) + _GAP
        width, height = max(box.width for box in hidden) + _GAP, max(box.height for box in hidden) + _GAP
        columns = math.ceil(math.sqrt(len(hidden)))
        for index, box in enumerate(hidden):
            box.x, box.y = left + index % columns * width, top + index // columns * height


def spread(boxes: Sequence[Box], wires: Sequence[Wire]) -> None:
    """Keeps the arrangement, but stretches it until the wires have room for their labels."""
    wide = tall = 1.0
    for source, target in ((wire.source, wire.target) for wire in wires if wire.source.sheet is wire.target.sheet):
        across, down = abs(target.x - source.x), abs(target.y - source.y)
        if across >= source.width and down < source.height:
            wide = max(wide, (source.width + _ROOM_ACROSS) / across)
        elif down >= source.height and across < source.width + _ROOM_ACROSS:
            tall = max(tall, (source.height + _ROOM_DOWN) / down)
    for box in boxes:
        box.x, box.y = box.x * wide, box.y * tall


class Spot(NamedTuple):
    column: float
    depth: int


def tree_grid(boxes: Sequence[Box], children: Mapping[Box, Sequence[Box]]) -> dict[Box, Spot]:
    """A column for each leaf, and parents centred over their children.

    The first box is a root, as is each later one that no root leads to. A shared box goes under its first parent.
    """
    depths: dict[Box, int] = {}
    own: dict[Box | None, list[Box]] = {}
    pending: list[tuple[Box, Box | None]] = [(box, None) for box in reversed(boxes)]
    while pending:
        box, parent = pending.pop()
        if box not in depths:
            depths[box] = depths[parent] + 1 if parent else 0
            own.setdefault(parent, []).append(box)
            pending += [(child, box) for child in reversed(children[box])]
    leaves = [box for box in depths if box not in own]
    columns: dict[Box, float] = {box: column for column, box in enumerate(leaves)}
    for box in reversed(depths):
        if below := own.get(box):
            columns[box] = (columns[below[0]] + columns[below[-1]]) / 2
    return {box: Spot(columns[box], depth) for box, depth in depths.items()}


def add_branches(drawn: Diagram, children: Mapping[Box, Sequence[Box]]) -> None:
    """Wires each parent to its children. A box is the id of the wire from its first parent."""
    adopted: set[Box] = set()
    for parent, boxes in children.items():
        for box in boxes:
            remark = "this node is listed more than once" if box in adopted else ""
            drawn.add_wire(Wire(parent, box, style=LINK, remark=remark), [] if remark else [box])
            adopted.add(box)
