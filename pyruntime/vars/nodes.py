"""What the nodes of state machines and trees have in common."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyruntime.errors import BridgeError
from pyruntime.schema import Serialized

NodeT = TypeVar("NodeT", bound=Serialized)


def parents_from(
    root: NodeT | None, children_of: Callable[[NodeT], Sequence[NodeT | None]]
) -> dict[NodeT, NodeT | None]:
    """Each node, once and in pre-order, with the first node that lists it."""
    parents: dict[NodeT, NodeT | None] = {}
    pending: list[tuple[NodeT | None, NodeT | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        if node and node not in parents:
            parents[node] = parent
            pending += [(child, node) for child in reversed(children_of(node))]
    return parents


def adopt(node: Serialized, part: Any, expected: type[Any], name: str = "") -> None:
    """Makes a state, task or service the node's own. One without a name gets `name`, or else that of its class."""
    if not isinstance(part, expected):
        raise BridgeError(f"expected an instance of {expected.__name__}, but got {part!r}")
    if part.node not in (None, node):
        raise BridgeError(f"{part!r} already belongs to {part.node!r}", help="make a new one for each node")
    part.node, part.name = node, part.name or name or part.script.short_name
