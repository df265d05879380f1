"""What the builders of graphs, state machines and trees share: finding a node, and giving it a part."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from pyruntime.errors import BridgeError, StrPath, not_found
from pyruntime.schema import Serialized

NodeT = TypeVar("NodeT")
PartT = TypeVar("PartT", bound=Serialized)


def only_match(
    name: str, found: Sequence[NodeT], labels: Iterable[str], what: str = "node", path: StrPath | None = None
) -> NodeT:
    """The one node that a search by name has found. `labels` are the names to suggest if there is none."""
    if not found:
        raise not_found(what, name, labels).at(path)
    if len(found) > 1:
        raise BridgeError(f"{len(found)} nodes match {name!r}", path=path, help="pick one from nodes(), or rename one")
    return found[0]


def with_fields(part: Any, fields: Mapping[str, Any]) -> Any:
    """An instance of the class `part` with these fields. If there are none, `part` as it is."""
    if not fields:
        return part
    if not (isinstance(part, type) and issubclass(part, Serialized)):
        raise BridgeError(f"a field such as {next(iter(fields))!r} can be given only with a class, not with {part!r}")
    return part(**fields)


def adopt(node: Serialized, given: PartT | type[PartT], base: type[Serialized], name: str = "") -> PartT:
    """Makes a state, task or service the node's own, and returns it. Given a class, it makes an instance.

    One without a name gets `name`, or else that of its class.
    """
    if not issubclass(given if isinstance(given, type) else type(given), base):
        raise BridgeError(f"expected a subclass of {base.__name__} or an instance of one, but got {given!r}")
    part: Any = given() if isinstance(given, type) else given
    if part.node not in (None, node):
        raise BridgeError(f"{part!r} already belongs to {part.node!r}", help="make a new one for each node")
    part.node, part.name = node, part.name or name or part.script.short_name
    return part  # type: ignore[no-any-return]


def replace_part(node: Serialized, field: str, new: Any, base: type[Serialized], asset: Any) -> None:
    """Gives a node another state or task, or None. The old one is destroyed with all that only it owns."""
    if new is (old := getattr(node, field)):
        return
    setattr(node, field, None if new is None else adopt(node, new, base))
    if old and asset:
        asset.discard(old)
        old.node = None if old.node is node else old.node
