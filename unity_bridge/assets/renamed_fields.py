"""Finds the values of fields that a user's class has and the saved object lacks, such as renamed ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pyruntime.errors import BridgeError, closest
from pyruntime.schema import Record, Serialized, Struct
from pyruntime.schema.scripts import is_built_in
from unity_bridge.assets.decoding import Resolver, fill
from unity_bridge.project.instances import HEADER

Keys = tuple[str, ...]
"""The fields that lead from an object to a struct inside it."""

FormerNames = Mapping[str, Sequence[str]]
"""Each serialized field of a C# type, with the names that its `[FormerlySerializedAs]` give."""


def reconcile(entry: Serialized, csharp_fields: Callable[[Keys], FormerNames], resolver: Resolver) -> None:
    """Refills renamed fields from their former keys. If a default would be a guess, sets the entry's `load_error`."""
    pending: list[tuple[Record, Keys]] = [(entry, ())]
    for record, place in pending:
        saved, keys = record.raw_as_loaded or {}, [declared.key for declared in record.fields().values()]
        former: dict[str, str] = {}
        for key in (key for key in keys if key not in saved):
            if key not in (known := csharp_fields(place)):
                undeclared = [other for other in saved if other not in keys]
                entry.load_error = entry.load_error or _near_miss(record, key, undeclared, entry.line)
            elif old := next((name for name in known[key] if name in saved and name not in keys), None):
                former[key] = old
        if former:
            fill(record, saved | {key: saved[old] for key, old in former.items()}, resolver)
            record.raw, record.former_keys = saved, former
        pending += [(struct, (*place, key)) for key, struct in _users_structs(record)]


def _users_structs(record: Record) -> Iterator[tuple[str, Struct]]:
    for declared in record.fields().values():
        value = getattr(record, declared.name)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Struct) and item.raw_as_loaded and not is_built_in(type(item)):
                yield declared.key, item


def _stem(key: str) -> str:
    return key.rstrip("0123456789")


def _near_miss(record: Record, key: str, undeclared: list[str], line: int | None) -> BridgeError | None:
    """The error for a saved key that looks like a misspelling of `key`. `sound1` beside `sound2` is not one."""
    unrelated = (other for other in undeclared if other not in HEADER and _stem(other) != _stem(key))
    others = {other.removeprefix("m_"): other for other in unrelated}
    if (alike := closest(key, others, cutoff=0.8)) is None:
        return None
    return BridgeError(
        f"{type(record).__name__} has the field {key!r}, but the file has {others[alike]!r}",
        line=line,
        help=f"if the C# field is {others[alike]}, say so with field(key=...); otherwise save the asset in Unity again",
    )
