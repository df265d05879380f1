"""Places boxes where a file gives no usable place."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from pyruntime.trees import tree_grid

if TYPE_CHECKING:
    from unity_bridge.views.diagram import Box

_GAP, _ROW_GAP, _COLUMN_GAP = 60, 44, 48
_ROOM_ACROSS, _ROOM_DOWN = 160, 110


def unstack(boxes: "Sequence[Box]") -> None:
    """A script can leave many nodes on one spot. All but the first go in a grid under the rest."""
    firsts = {(box.x, box.y): box for box in reversed(boxes)}
    hidden = [box for box in boxes if firsts[box.x, box.y] is not box]
    if hidden:
        left, top = min(box.x for box in boxes), max(box.y + box.height for box in boxes) + _GAP
        width, height = max(box.width for box in hidden) + _GAP, max(box.height for box in hidden) + _GAP
        columns = math.ceil(math.sqrt(len(hidden)))
        for index, box in enumerate(hidden):
            box.x, box.y = left + index % columns * width, top + index // columns * height


def spread(boxes: "Sequence[Box]", wires: "Sequence[tuple[Box, Box]]") -> None:
    """Keeps the arrangement, but stretches it until the wires have room for their labels."""
    wide = tall = 1.0
    for source, target in (ends for ends in wires if ends[0].sheet is ends[1].sheet):
        across, down = abs(target.x - source.x), abs(target.y - source.y)
        if across >= source.width and down < source.height:
            wide = max(wide, (source.width + _ROOM_ACROSS) / across)
        elif down >= source.height and across < source.width + _ROOM_ACROSS:
            tall = max(tall, (source.height + _ROOM_DOWN) / down)
    for box in boxes:
        box.x, box.y = box.x * wide, box.y * tall


def lay_out_tree(boxes: "Sequence[Box]", children: "Mapping[Box, Sequence[Box]]", *, is_downward: bool) -> None:
    """A tree that grows down has the Tree window's grid. In one that grows right, each row fits its tallest box."""
    grid = tree_grid(boxes, lambda box: children.get(box, ()))
    if is_downward:
        for box, (lane, depth) in grid.items():
            box.x, box.y = lane * 215, depth * 120
        return
    heights = [0.0] * (2 + int(max(lane for lane, _ in grid.values())))
    for box, (lane, _) in grid.items():
        heights[int(lane)] = max(heights[int(lane)], box.height)
    middles = [0.0, *accumulate((above + below) / 2 + _ROW_GAP for above, below in pairwise(heights))]
    column = max(box.width for box in boxes) + _COLUMN_GAP
    for box, (lane, depth) in grid.items():
        above, below = middles[int(lane) : int(lane) + 2]
        box.x, box.y = depth * column - box.width / 2, above + (below - above) * (lane % 1) - box.height / 2
