"""Searches and measures the nodes of any system. Nothing here recurses, as chains can be long."""

import math
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeVar

from pyruntime.dotnet import StackOverflowException

NodeT = TypeVar("NodeT")
LabelledT = TypeVar("LabelledT", bound="Labelled")


class Labelled(Protocol):
    @property
    def label(self) -> str: ...


class Shape(NamedTuple):
    """The branch under a node. A node that is listed twice runs twice, so it counts twice."""

    size: int
    height: int
    offsets: tuple[int, ...]
    """How far each child is from the node, in pre-order."""


_LEAF = Shape(1, 1, ())
_HUGE = 2**62


def breadth_first(starts: Iterable[NodeT], neighbours: Callable[[NodeT], Iterable[NodeT]]) -> Iterator[NodeT]:
    """The starts and all that they lead to, each once."""
    queue, seen = list(starts), set()
    for node in queue:
        if node not in seen:
            seen.add(node)
            yield node
            queue += neighbours(node)


def depth_first(
    starts: Iterable[NodeT], visit: Callable[[NodeT, dict[NodeT, None]], Iterator[NodeT]], finished: Container[NodeT]
) -> None:
    """Runs `visit(node, path)`, a generator that yields a node where a recursive function would call itself.

    `path` has the open nodes, from a start to this one. A node that is open or in `finished` is passed over.
    """
    path: dict[NodeT, None] = {}
    visits = [iter(starts)]
    while visits:
        for node in visits[-1]:
            if node not in finished and node not in path:
                path[node] = None
                visits.append(visit(node, path))
                break
        else:
            visits.pop()
            if path:
                path.popitem()


def shapes_under(
    root: LabelledT, children_of: Callable[[LabelledT], Iterable[LabelledT]], max_depth: float = math.inf
) -> dict[LabelledT, Shape]:
    """The shape of every branch.

    A cycle or too deep a branch raises `StackOverflowException`, with the parent and the child after its message.
    """
    shapes: dict[LabelledT, Shape] = {}

    def visit(node: LabelledT, path: Collection[LabelledT]) -> Iterator[LabelledT]:
        branches = []
        for child in children_of(node):
            if child in path:
                raise StackOverflowException(f"{child.label!r} is among its own descendants", node, child)
            if len(path) + shapes.get(child, _LEAF).height > max_depth:
                raise StackOverflowException(f"the tree is deeper than {max_depth:,} nodes", node, child)
            yield child
            branches.append(shapes[child])
        shapes[node] = _joined(branches)

    depth_first([root], visit, shapes)
    return shapes


def _joined(branches: list[Shape]) -> Shape:
    if not branches:
        return _LEAF
    *offsets, size = accumulate((branch.size for branch in branches), initial=1)
    return Shape(min(size, _HUGE), 1 + max(branch.height for branch in branches), tuple(offsets))
