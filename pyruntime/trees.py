"""Walks the nodes of any system as a tree, and lays them out on a grid."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

NodeT = TypeVar("NodeT", bound=Hashable)


def descend(
    tops: Sequence[NodeT], children_of: Callable[[NodeT], Iterable[NodeT]], seen: set[NodeT]
) -> Iterator[tuple[NodeT, NodeT | None, bool]]:
    """Parents first: each node, its parent, and whether it is in `seen` already, which leaves its children out."""
    pending: list[tuple[NodeT, NodeT | None]] = [(top, None) for top in reversed(tops)]
    while pending:
        node, parent = pending.pop()
        yield node, parent, node in seen
        if node not in seen:
            seen.add(node)
            pending += [(child, node) for child in children_of(node)][::-1]


def parents_from(
    root: NodeT | None, children_of: Callable[[NodeT], Iterable[NodeT | None]]
) -> dict[NodeT, NodeT | None]:
    """Each node, once and in pre-order, with the first node that lists it."""
    walk = descend([root] if root else [], lambda node: filter(None, children_of(node)), set[NodeT]())
    return {node: parent for node, parent, is_repeat in walk if not is_repeat}


def tree_grid(tops: Sequence[NodeT], children_of: Callable[[NodeT], Iterable[NodeT]]) -> dict[NodeT, tuple[float, int]]:
    """The lane and the depth of each node. Each leaf has a lane, and a parent is centred on its children.

    A node that is reached twice stays where it was first met, so `tops` may list every node.
    """
    depths: dict[NodeT, int] = {}
    own: dict[NodeT | None, list[NodeT]] = {}
    for node, parent, is_repeat in descend(tops, children_of, set()):
        if not is_repeat:
            depths[node] = 0 if parent is None else depths[parent] + 1
            own.setdefault(parent, []).append(node)
    lanes: dict[NodeT, float] = {leaf: lane for lane, leaf in enumerate(node for node in depths if node not in own)}
    for node in reversed(depths):
        if below := own.get(node):
            lanes[node] = (lanes[below[0]] + lanes[below[-1]]) / 2
    return {node: (lanes[node], depth) for node, depth in depths.items()}


def flow_places(nodes: Sequence[NodeT], targets_of: Callable[[NodeT], Iterable[NodeT]]) -> dict[NodeT, tuple[int, int]]:
    """A place on the canvas for each node, in a column for each link on the shortest way to it from the first node.

    A node that is not reached starts a row below. Targets that are not among `nodes` are ignored.
    """
    unreached, followers = set(nodes), dict[NodeT, list[NodeT]]()
    for top in filter(unreached.__contains__, nodes):
        unreached.remove(top)
        for node in (queue := [top]):
            followers[node] = [target for target in dict.fromkeys(targets_of(node)) if target in unreached]
            unreached.difference_update(followers[node])
            queue += followers[node]
    grid = tree_grid(list(followers), followers.__getitem__)
    return {node: (100 + 300 * depth, 200 + int(120 * lane)) for node, (lane, depth) in grid.items()}
