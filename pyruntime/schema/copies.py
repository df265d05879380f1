"""Copies of objects that refer to each other. None of this recurses on references, since chains can be long."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pyruntime.schema.records import Record, RecordT, Serialized, Struct, shallow_copy


class _Index(NamedTuple):
    position: int


def relinked(record: RecordT, replace: Callable[[Any], Any]) -> RecordT:
    """Gives a shallow copy lists and structs of its own, with each reference replaced."""

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return [moved(item) for item in value]
        if isinstance(value, Struct):
            return relinked(shallow_copy(value), replace)
        return replace(value) if isinstance(value, Serialized | _Index) else value

    vars(record).update({name: moved(getattr(record, name)) for name in record.fields()})
    return record


def flattened(objects: list[Serialized]) -> list[Record]:
    """The objects with indexes for references, as `pickle` would overflow the stack on a chain."""
    indexes = {entry: _Index(position) for position, entry in enumerate(objects)}
    return [relinked(shallow_copy(entry), lambda target: indexes.get(target, target)) for entry in indexes]


def unflattened(objects: list[Record]) -> Any:
    """Restores the references, and gives the first object."""
    for entry in objects:
        relinked(entry, lambda target: objects[target.position] if isinstance(target, _Index) else target)
    return objects[0]
