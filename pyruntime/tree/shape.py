"""What initialisation finds as it unfolds a tree, worked out without unfolding it."""

from collections.abc import Iterator

from pyruntime.dotnet import NullReferenceException
from pyruntime.running import MAX_DEPTH
from pyruntime.tree.model import Node
from pyruntime.vars.nodes import Shape as Shape
from pyruntime.vars.nodes import shapes_under


def measure(root: Node | None) -> dict[Node, Shape]:
    """Raises what the C# throws first: it goes depth first, through a node's children and then its services."""
    if root is None:
        raise NullReferenceException("the tree has no root")
    return shapes_under(root, _checked_children, MAX_DEPTH)


def _checked_children(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child is None:
            raise NullReferenceException(f"the children of {node.label!r} have a null entry")
        yield child
    if None in node.services:
        raise NullReferenceException(f"the services of {node.label!r} have a null entry")
