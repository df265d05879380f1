"""How far a run may go."""

import sys

from pyruntime.errors import LimitError

MAX_CALLS = 10_000_000
MAX_FRAMES = 1_000_000
MAX_DEPTH = 10_000
SHALLOW_DEPTH = 50
"""Python's own recursion limit is enough for this many levels."""

_FRAMES_PER_LEVEL = 8


def allow_deep_recursion() -> None:
    """Makes room for `MAX_DEPTH` levels. The limit is never lowered again, as another thread may be using it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + MAX_DEPTH * _FRAMES_PER_LEVEL))


def too_many_calls(limit: int, node: str = "") -> LimitError:
    return LimitError(
        f"the run needs more than the limit of {limit:,} handler calls" + (node and f", at the node {node}"),
        help="look for a loop that never ends or values shared many times over, or raise max_calls (--max-calls)",
    )
