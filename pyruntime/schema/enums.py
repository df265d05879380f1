"""Enum fields that hold a number which no member has, as in a file from a newer version of the C#."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyruntime.dotnet import CSharpEnum, enums_with_unnamed_values
from pyruntime.schema import kinds
from pyruntime.schema.records import Record, RecordT, Serialized, per_class
from pyruntime.schema.scripts import is_built_in

Steps = tuple[str | int, ...]


class UnknownEnumValue(NamedTuple):
    owner: Serialized
    steps: Steps
    """The keys and indexes that lead from the owner to the value."""
    value: CSharpEnum

    def __str__(self) -> str:
        key = next(step for step in reversed(self.steps) if isinstance(step, str))
        owner = self.owner.script.short_name + (f" &{self.owner.file_id}" if self.owner.file_id else "")
        return f"{key} in {owner} is {int(self.value)}, which is not a known {type(self.value).__name__}"


def unknown_enum_values(objects: Iterable[Serialized]) -> list[UnknownEnumValue]:
    return [UnknownEnumValue(*found) for found in _inside(objects)] if enums_with_unnamed_values else []


def _inside(records: Iterable[RecordT]) -> Iterator[tuple[RecordT, Steps, CSharpEnum]]:
    for record in records:
        for name, key in _enum_fields(type(record)):
            value = getattr(record, name)
            if isinstance(value, CSharpEnum) and value.is_member:
                continue
            for index, item in enumerate(value if isinstance(value, list) else [value]):
                steps = (key, index) if isinstance(value, list) else (key,)
                if isinstance(item, Record):
                    yield from ((record, steps + below, stray) for _, below, stray in _inside([item]))
                elif isinstance(item, CSharpEnum) and not item.is_member and not _may_be_flags(item):
                    yield record, steps, item


@per_class
def _enum_fields(cls: type[Record]) -> list[tuple[str, str]]:
    """The name and key of each field that can hold an enum."""
    return [(name, key) for name, key, kind, *_ in cls.fields().values() if kinds.EnumOf in map(type, kind.leaves())]


def _may_be_flags(value: CSharpEnum) -> bool:
    """A user's `[Flags]` enum holds any set of its one-bit members, and -1 for the Inspector's Everything."""
    bits = sum({member for member in type(value) if member > 0 and member.bit_count() == 1})
    has_only_those = all(member == -1 or not member & ~bits for member in type(value))
    return not is_built_in(type(value)) and bits > 1 and has_only_those and (value == -1 or not value & ~bits)
