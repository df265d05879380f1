"""What a model's objects held when they were loaded, so that a save can pass over those that still do."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, compress, count, repeat
from operator import attrgetter, is_not, ne
from typing import Any

from pyruntime.schema import Record, Serialized, kinds
from pyruntime.schema.records import per_class


class Baseline:
    """Compares by identity, so it sees any assignment and any change to a list, however it was made.

    Text can be changed in place only after reading `raw`, which adds an attribute, and so shows too.
    The loops are all inside `map`, since a large asset has some hundred thousand values.
    """

    def __init__(self, entries: Sequence[Serialized]) -> None:
        self._file_ids = dict(zip(entries, map(attrgetter("file_id"), entries), strict=True))
        self._unwatched: set[Serialized] = set()
        self._records: list[Record] = list(entries)
        self._record_owners = list(entries)
        self._lists: list[list[Any]] = []
        self._list_owners: list[Serialized] = []
        for record, owner in zip(self._records, self._record_owners, strict=True):  # Both grow as structs are found.
            for name, is_list, item in _compound_fields(type(record)):
                value = record.__dict__[name]
                if is_list:
                    self._lists.append(value)
                    self._list_owners.append(owner)
                if item is kinds.ListOf:
                    self._unwatched.add(owner)
                elif item is kinds.Inline:
                    self._records += value if is_list else (value,)
                    self._record_owners += [owner] * len(value) if is_list else (owner,)
        containers = self._containers()
        self._sizes, self._values = list(map(len, containers)), list(chain.from_iterable(containers))
        has_raw = map(dict.__contains__, map(vars, self._records), repeat("raw"))
        self._unwatched.update(compress(self._record_owners, has_raw))

    def __reduce__(self) -> tuple[Any, ...]:
        """Identity does not survive pickling, so an unpickled baseline counts every object as changed."""
        return Baseline, ((),)

    def untouched(self) -> set[Serialized]:
        """The objects that have not changed since they were loaded."""
        owners, containers = self._record_owners + self._list_owners, self._containers()
        ends = list(accumulate(self._sizes))
        resized = list(compress(count(), map(ne, map(len, containers), self._sizes)))
        for index in resized:  # Its old values stand in for it, so that those after it still line up.
            containers[index] = self._values[ends[index] - self._sizes[index] : ends[index]]
        changed = compress(count(), map(is_not, chain.from_iterable(containers), self._values))
        indexes = [*resized, *(bisect_right(ends, position) for position in changed)]
        touched = {owners[index] for index in indexes}
        if any(entry.file_id != self._file_ids[entry] or entry.external_ref for entry in touched | self._unwatched):
            return set()  # The text of any object may refer to that one.
        return self._file_ids.keys() - touched - self._unwatched

    def _containers(self) -> list[Any]:
        return [*map(dict.values, map(vars, self._records)), *self._lists]


@per_class
def _compound_fields(cls: type[Record]) -> list[tuple[str, bool, type[kinds.Kind]]]:
    """The name of each field that can change in place, whether it is a list, and the kind of thing that it holds."""
    found = []
    for declared in cls.fields().values():
        is_list = isinstance(kind := declared.kind, kinds.ListOf)
        item = kind.item if isinstance(kind, kinds.ListOf) else kind
        if is_list or isinstance(item, kinds.Inline):
            found.append((declared.name, is_list, type(item)))
    return found
