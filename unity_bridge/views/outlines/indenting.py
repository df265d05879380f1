"""Depth as indentation."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

NodeT = TypeVar("NodeT")

_DEEPEST = 40  # Without a limit, the text of a chain would grow with the square of its length.


def margin_at(depth: int) -> str:
    return "  " * min(depth, _DEEPEST)


def indented(
    top: NodeT, children_of: Callable[[NodeT], Sequence[NodeT]], told: set[NodeT]
) -> Iterator[tuple[str, NodeT, bool]]:
    """In pre-order: a margin, a node, and whether it was in `told` already, in which case its children are left out."""
    pending = [(top, 0)]
    while pending:
        node, depth = pending.pop()
        is_repeat = node in told
        yield margin_at(depth), node, is_repeat
        if not is_repeat:
            told.add(node)
            pending += [(child, depth + 1) for child in reversed(children_of(node))]
