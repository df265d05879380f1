"""The checks that the rules of several systems make, each under a code of its own."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pyruntime.errors import did_you_mean
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import is_built_in
from unity_bridge.structure.rules import Finding, Fix, Place, at

if TYPE_CHECKING:
    from pyruntime.graph import Graph
    from pyruntime.hfsm import Layer
    from pyruntime.tree import Tree

_MOST_NAMES_TO_GUESS_AMONG = 100

EntryT = TypeVar("EntryT")
NodeT = TypeVar("NodeT", bound=Serialized)


def null_indexes(entries: Sequence[object]) -> list[int]:
    return [index for index, entry in enumerate(entries) if entry is None] if None in entries else []


def null_entry(place: Place, message: str, help: str = "remove the entry") -> Finding:
    """A finding whose unsafe fix drops the entry from its list."""
    return Finding(place, message, help, fix=Fix(remove=[place], unsafe=True))


def repeats(
    entries: Iterable[EntryT | None], key: Callable[[EntryT], Hashable]
) -> Iterator[tuple[int, EntryT, EntryT]]:
    """Yields each entry whose key was seen before: its index, the entry, and the first entry with that key."""
    first: dict[Hashable, EntryT] = {}
    for index, entry in enumerate(entries):
        if entry is not None:
            if (name := key(entry)) in first:
                yield index, entry, first[name]
            first.setdefault(name, entry)


def add_or_pick(name: str, variables: Collection[str]) -> str:
    """Returns the help for an unknown variable. It suggests a name only if there are few enough to be quick."""
    guess = f"; {did_you_mean(name, variables)}" if len(variables) <= _MOST_NAMES_TO_GUESS_AMONG else ""
    return f"add the variable, or pick a listed one{guess}"


def is_predictable(part: Serialized | None) -> bool:
    """Whether a task, state or service runs none of the project's own code."""
    return part is None or (not part.unknown and is_built_in(type(part)))


def lacks_source(part: Serialized) -> bool:
    """Whether an object of this file has a script that was not found."""
    return part.unknown and not (part.external_ref or part.script.name)


def stale_references(
    asset: "Graph | Layer | Tree",
    asset_field: str,
    nodes: Collection[NodeT],
    children_of: Callable[[NodeT], Iterable[NodeT | None]],
    parts: Iterable[tuple[NodeT, Serialized | None]],
) -> list[tuple[Any, str, Serialized | None]]:
    """The back-references that do not name their owner, each as an object, its field and what that should name.

    `parts` pairs each node with each task, state or service that it has.
    An object that is listed twice may name either owner. If it names neither, it should name the first.
    """
    owners: list[tuple[Serialized, str, Serialized | None]] = [(asset.root, "parent", None)] if asset.root else []
    owners += [(node, asset_field, asset) for node in nodes]
    owners += [(child, "parent", node) for node in nodes for child in children_of(node) if child]
    owners += [(part, "node", node) for node, part in parts if part]
    wrong = {(part, field): owner for part, field, owner in reversed(owners) if getattr(part, field) is not owner}
    right = {(part, field) for part, field, owner in owners if getattr(part, field) is owner} if wrong else ()
    return [(part, field, owner) for (part, field), owner in wrong.items() if (part, field) not in right]


def stale_reference(part: Serialized, field: str, owner: Serialized | None, name: str, unsafe: bool = False) -> Finding:
    place = at(part, field)
    message = f"the `{field}` of {name} is not its owner"
    return Finding(place, message, "point it at the owner", fix=Fix({place: owner}, unsafe=unsafe))
