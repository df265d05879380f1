"""Lays a tree out on a grid."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

NodeT = TypeVar("NodeT", bound=Hashable)


def tree_grid(tops: Sequence[NodeT], children_of: Callable[[NodeT], Iterable[NodeT]]) -> dict[NodeT, tuple[float, int]]:
    """The lane and the depth of each node. Each leaf has a lane, and a parent is centred on its children.

    A node that is reached twice stays where it was first met, so `tops` may list every node.
    """
    depths: dict[NodeT, int] = {}
    own: dict[NodeT | None, list[NodeT]] = {}
    pending: list[tuple[NodeT, NodeT | None]] = [(top, None) for top in reversed(tops)]
    while pending:
        node, parent = pending.pop()
        if node not in depths:
            depths[node] = 0 if parent is None else depths[parent] + 1
            own.setdefault(parent, []).append(node)
            pending += [(child, node) for child in children_of(node)][::-1]
    lanes: dict[NodeT, float] = {leaf: lane for lane, leaf in enumerate(node for node in depths if node not in own)}
    for node in reversed(depths):
        if below := own.get(node):
            lanes[node] = (lanes[below[0]] + lanes[below[-1]]) / 2
    return {node: (lanes[node], depth) for node, depth in depths.items()}
