"""Back-references that do not name their owner, for the rules of state machines and trees."""

from collections.abc import Iterable

from pyruntime.schema import Serialized

Ownership = tuple[Serialized, str, Serialized | None]
"""A part, the field in which it names its owner, and the owner that lists it."""


def stale(ownerships: Iterable[Ownership]) -> list[Ownership]:
    """A part that is listed twice may name either owner. If it names neither, it should name the first."""
    wrong: dict[tuple[Serialized, str], Serialized | None] = {}
    listed = list(ownerships)
    for part, field, owner in listed:
        if getattr(part, field) is not owner and not part.unknown:
            wrong.setdefault((part, field), owner)
    for part, field, owner in listed if wrong else ():
        if getattr(part, field) is owner:
            wrong.pop((part, field), None)
    return [(part, field, owner) for (part, field), owner in wrong.items()]
