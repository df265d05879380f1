"""Copies of objects that refer to each other. None of this recurses on references, since chains can be long."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pyruntime.schema.kinds import Inline, ListOf, Reference
from pyruntime.schema.records import Record, RecordT, Serialized, Struct, per_class, shallow_copy


class _Index(NamedTuple):
    position: int


def relinked(record: RecordT, replace: Callable[[Any], Any]) -> RecordT:
    """Gives a shallow copy lists and structs of its own, with each reference replaced."""
    values = vars(record)
    for name in _compound_fields(type(record)):
        if isinstance(value := getattr(record, name), Serialized):
            values[name] = replace(value)
        elif value is not None:
            values[name] = _moved(value, replace)
    return record


def _moved(value: Any, replace: Callable[[Any], Any]) -> Any:
    if isinstance(value, list):
        return [replace(item) if isinstance(item, Serialized) else _moved(item, replace) for item in value]
    if isinstance(value, Struct):
        return relinked(shallow_copy(value), replace)
    return replace(value) if isinstance(value, _Index) else value


@per_class
def _compound_fields(cls: type[Record]) -> list[str]:
    return [name for name, declared in cls.fields().items() if isinstance(declared.kind, Reference | Inline | ListOf)]


def flattened(objects: list[Serialized]) -> list[Record]:
    """The objects with indexes for references, as `pickle` would overflow the stack on a chain."""
    indexes = {entry: _Index(position) for position, entry in enumerate(objects)}
    return [relinked(shallow_copy(entry), lambda target: indexes.get(target, target)) for entry in indexes]


def unflattened(objects: list[Record]) -> Any:
    """Restores the references, and gives the first object."""
    for entry in objects:
        relinked(entry, lambda target: objects[target.position] if isinstance(target, _Index) else target)
    return objects[0]
