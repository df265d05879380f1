"""What initialisation finds as it unfolds a tree, worked out without unfolding it."""

from itertools import accumulate
from typing import NamedTuple

from pyruntime.dotnet import NullReferenceException, StackOverflowException
from pyruntime.running import MAX_DEPTH
from pyruntime.tree.model import Node


class Shape(NamedTuple):
    """The branch under a node. A node that is listed twice runs twice, so it counts twice."""

    size: int
    height: int
    offsets: tuple[int, ...]
    """How far each child is from the node, in pre-order."""


_LEAF = Shape(1, 1, ())
_HUGE = 2**62


def measure(root: Node | None, *, skip_nulls: bool = False) -> dict[Node, Shape]:
    """Raises what the C# throws first: it goes depth first, through a node's children and then its services.

    An overflow also has the parent and the child among its arguments.
    """
    if root is None:
        raise NullReferenceException("the tree has no root")
    shapes: dict[Node, Shape] = {}
    path = {root: iter(root.children)}
    while path:
        node, children = next(reversed(path.items()))
        for child in children:
            if child is None:
                if skip_nulls:
                    continue
                raise NullReferenceException(f"the children of {node.label!r} have a null entry")
            if child in path:
                raise StackOverflowException(f"{child.label!r} is among its own descendants", node, child)
            if len(path) + shapes.get(child, _LEAF).height > MAX_DEPTH:
                raise StackOverflowException(f"the tree is deeper than {MAX_DEPTH:,} nodes", node, child)
            if child not in shapes:
                path[child] = iter(child.children)
                break
        else:
            if None in node.services and not skip_nulls:
                raise NullReferenceException(f"the services of {node.label!r} have a null entry")
            shapes[node] = _joined([shapes[child] for child in node.children if child])
            path.popitem()
    return shapes


def _joined(branches: list[Shape]) -> Shape:
    if not branches:
        return _LEAF
    *offsets, size = accumulate((branch.size for branch in branches), initial=1)
    return Shape(min(size, _HUGE), 1 + max(branch.height for branch in branches), tuple(offsets))
