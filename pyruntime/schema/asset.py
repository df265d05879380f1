"""The main object of a file, and the objects that belong to it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from pyruntime.allocation import collector_paused
from pyruntime.display import Drawable
from pyruntime.errors import StrPath
from pyruntime.schema.copies import relinked
from pyruntime.schema.records import Field, Record, Serialized, shallow_copy

MAIN_FILE_ID = 11400000


class Asset(Serialized, Drawable, abstract=True):
    """The main object of a file. As in Unity, an object stays in the file until it is destroyed, even if unused."""

    system: ClassVar[str] = ""

    if TYPE_CHECKING:
        stored: Sequence[Serialized]
        """The objects that the file held when it was last loaded or saved, orphans included."""
        path: StrPath | None
        origin: Any
        """What the loader keeps in order to save without loss."""
        run_notes: Sequence[str]
        """On a snapshot, the reasons why a run of it may differ from Unity's."""

    stored, path, origin, run_notes = (), None, None, ()

    def objects(self) -> list[Serialized]:
        """All that a save would write: the asset first, then what it reaches, then orphans."""
        return list(_reach([self, *self.stored], back=True))

    def owned_objects(self) -> list[Serialized]:
        """The asset and what it reaches without back-references: all that a run could use."""
        return list(_reach([self], back=False))

    def orphans(self) -> list[Serialized]:
        """The stored objects that no chain of references leads to from the asset."""
        reached = _reach([self], back=True)
        return [entry for entry in self.stored if entry not in reached]

    def destroy(self, *doomed: Serialized) -> None:
        """Takes objects out of the asset. References to them become None, and lists drop them."""
        gone = set(doomed)
        for survivor in self.objects():
            if survivor not in gone:
                _forget(survivor, gone)
        self.stored = [entry for entry in self.stored if entry not in gone]

    def planned_file_ids(self, reserved: Iterable[int] = ()) -> dict[Serialized, int]:
        """Each object's fileID, or the one that it will get when saved.

        A new id is a hash of the object's place and `identity()`. The same script thus gives the same ids, and a small
        change to it leaves most of them alone. No new id is one of the `reserved`.
        """
        objects = self.objects()
        ids: dict[Serialized, int] = {self: self.file_id or MAIN_FILE_ID}
        taken = {0, ids[self]}
        for entry in (*self.stored, *objects):
            if entry.file_id and entry.file_id not in taken:
                ids[entry] = entry.file_id
                taken.add(entry.file_id)
        taken.update(reserved)
        places: Counter[str] = Counter()
        identities = self._identities() if len(ids) < len(objects) else {}

        def place(entry: Serialized, owner: str) -> None:
            where = f"{owner}/{entry.script.name}/{identities.get(entry) or entry.identity()}"
            while entry not in ids:
                places[where] += 1
                if (file_id := _hashed(f"{where}/{places[where]}")) not in taken:
                    ids[entry] = file_id
                    taken.add(file_id)

        for owner in objects:
            if len(ids) == len(objects):
                break
            if owner not in ids:
                place(owner, "")
            for declared, child in links(owner):
                if child not in ids and not declared.back and not child.external_ref:
                    place(child, f"{ids[owner]}/{declared.key}")
        return ids

    def assign_file_ids(self) -> None:
        """Gives new objects the places and fileIDs that a save would, so that later edits do not change them."""
        self.before_save()
        for entry, file_id in self.planned_file_ids().items():
            entry.file_id = file_id

    def before_save(self) -> None:
        """Settles what the builder has left open, such as the positions of new nodes."""

    @collector_paused()
    def copy(self) -> Self:
        """A model with objects of its own, orphans included. It shares `origin` and the text in `raw`."""
        copies = {entry: shallow_copy(entry) for entry in self.objects()}

        def copy_of(target: Serialized) -> Serialized:
            return copies.get(target, target)

        for entry in copies.values():
            relinked(entry, copy_of)
        copy = cast(Self, copies[self])
        copy.stored = [copies[entry] for entry in self.stored]
        copy.forget_caches()
        return copy

    def forget_caches(self) -> None:
        """Drops the private attributes of a shallow copy, which would still lead to the original's objects."""
        for cache in [name for name in vars(self) if name.startswith("_")]:
            del vars(self)[cache]

    def _identities(self) -> Mapping[Serialized, str]:
        """Names for the new objects that their surroundings tell apart better than their own `identity()` does."""
        return {}


def links(record: Record) -> Iterator[tuple[Field, Serialized]]:
    """The objects that a record refers to, through lists and structs too."""
    for declared in record.reference_fields():
        value = getattr(record, declared.name)
        if isinstance(value, Serialized):
            yield declared, value
        elif value:
            for item in value if isinstance(value, list) else (value,):
                if isinstance(item, Serialized):
                    yield declared, item
                elif isinstance(item, Record):
                    yield from links(item)


def _hashed(text: str) -> int:
    from hashlib import blake2b  # Loading OpenSSL is slow, and only new objects need it.

    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def _reach(starts: Iterable[Serialized], *, back: bool) -> dict[Serialized, None]:
    """Breadth first, so an owner comes before what it owns."""
    reached: dict[Serialized, None] = {}
    for start in starts:
        queue = [] if start in reached else [start]
        reached[start] = None
        for entry in queue:
            for declared, child in links(entry):
                if child not in reached and not child.external_ref and (back or not declared.back):
                    reached[child] = None
                    queue.append(child)
    return reached


def _forget(record: Record, gone: set[Serialized]) -> None:
    for declared in record.reference_fields():
        value = getattr(record, declared.name)
        if isinstance(value, list):
            value[:] = [item for item in value if not (isinstance(item, Serialized) and item in gone)]
        elif isinstance(value, Serialized) and value in gone:
            setattr(record, declared.name, None)
        for item in value if isinstance(value, list) else (value,):
            if isinstance(item, Record) and not isinstance(item, Serialized):
                _forget(item, gone)
