"""Fills many records of one class at once, a field at a time, from the rows of a template.

It gives what `decoding.fill` would, with the same readers. It takes only a class whose every field has a slot of the
right kind; defaults and other spellings are left to `fill`.
"""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any, Protocol

from pyruntime.schema import Record, Serialized, kinds
from pyruntime.schema.records import DeferredRaw
from unity_bridge.assets.decoding import text_reader
from unity_bridge.unityyaml import Fields
from unity_bridge.unityyaml.templates import REFERENCE, REFERENCES, TEXT, Row, Slot, Slots, file_ids_in


class ColumnResolver(Protocol):
    def resolve_all(self, file_ids: Sequence[str], expected: type[Serialized]) -> list[Serialized | None]: ...


def fits(cls: type[Record], slots: Slots) -> bool:
    return all(_holds(slots.get(declared.key), declared.kind) for declared in cls.fields().values())


def _holds(slot: Slot | Slots | None, kind: kinds.Kind) -> bool:
    if not isinstance(slot, Slot):
        return slot is not None and isinstance(kind, kinds.Inline) and fits(kind.struct, slot)
    if isinstance(kind, kinds.ListOf):
        return slot.holds == REFERENCES and isinstance(kind.item, kinds.Reference)
    if isinstance(kind, kinds.Reference):
        return slot.holds == REFERENCE
    return slot.holds == TEXT and text_reader(kind) is not None


def fill_all(records: Sequence[Record], rows: Sequence[Row], resolver: ColumnResolver) -> None:
    """The records are of one class, which `fits` the one template of the rows. An error says nothing of where it is."""
    columns = list(zip(*(row.texts for row in rows), strict=True))
    _fill(records, rows, rows[0].template.slots, columns, resolver)


def _fill(
    records: Sequence[Record],
    raws: Sequence[DeferredRaw],
    slots: Any,
    columns: list[tuple[str, ...]],
    resolver: ColumnResolver,
) -> None:
    attributes = list(map(vars, records))

    def assign(name: str, values: Sequence[Any]) -> None:
        for own, value in zip(attributes, values, strict=True):
            own[name] = value

    assign("deferred_raw", raws)
    for name, key, kind, *_ in records[0].fields().values():
        match kind:
            case kinds.Inline():
                structs = [object.__new__(kind.struct) for _ in records]
                _fill(structs, [_Inner(raw, key) for raw in raws], slots[key], columns, resolver)
                assign(name, structs)
            case kinds.Reference():
                assign(name, resolver.resolve_all(columns[slots[key].column], kind.target))
            case kinds.ListOf(item=kinds.Reference(target=target)):
                lists = list(map(file_ids_in, columns[slots[key].column]))
                targets = iter(resolver.resolve_all(list(chain.from_iterable(lists)), target))
                assign(name, [list(islice(targets, len(file_ids))) if file_ids else [] for file_ids in lists])
            case _ if read := text_reader(kind):
                assign(name, list(map(read, columns[slots[key].column])))


class _Inner:
    """The text of a struct, which is a part of its owner's."""

    __slots__ = ("_key", "_owner")

    def __init__(self, owner: DeferredRaw, key: str) -> None:
        self._owner, self._key = owner, key

    def fields(self) -> Fields:
        inner: Fields = self._owner.fields()[self._key]
        return inner
