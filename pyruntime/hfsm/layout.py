"""Where a state machine's new nodes go on the canvas."""

from collections.abc import Iterator
from itertools import count

from pyruntime.hfsm.model import Node, grid_rect
from pyruntime.schema import Rect
from pyruntime.trees import flow_places


def place_new_nodes(group: Node, *, keeps_grid: bool) -> None:
    """Lays out a group whose nodes are all new. Elsewhere, a new node that covers a saved one moves on."""
    saved = [node.rect for node in group.children if node.file_id]
    new = [node for node in group.children if not node.file_id and {"x", "y"} <= node.rect.suggested]
    if len(new) == len(group.children) and not keeps_grid:
        for node, (x, y) in first_layout(group).items():
            node.rect.suggest(x=x, y=y)
    further = map(grid_rect, count(len(group.children)))
    for node in new if saved else ():
        while any(_overlap(node.rect, rect) for rect in saved):
            node.rect = next(further)


def first_layout(group: Node) -> dict[Node, tuple[int, int]]:
    """Where saving puts a group's nodes if none has a place yet. Empty without transitions, as the grid then stays."""
    if not any(node.transitions for node in group.children):
        return {}
    return flow_places([*filter(None, (group.default, group.any)), *group.children], _targets)


def _targets(node: Node) -> Iterator[Node]:
    return (transition.node for transition in node.transitions if transition and transition.node)


def _overlap(new: Rect, saved: Rect) -> bool:
    """Whether two rects overlap. Both count as the new one's size, since a damaged rect can be infinite."""
    return abs(new.x - saved.x) < new.width and abs(new.y - saved.y) < new.height
