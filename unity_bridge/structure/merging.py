"""A file as `merge` sees it: parts that link to each other by id, and each system's rules for merging them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import IntFlag, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from unity_bridge.unityyaml import Fields

NULL = {"fileID": "0"}


class Trait(IntFlag):
    """What a field means to a merge. A field without traits is data, and the order of its items matters."""

    NONE = 0
    COSMETIC = auto()
    """No run reads it, as with a place on the canvas, so it never conflicts."""
    UNORDERED = auto()
    """The order of the list means nothing."""
    ROSTER = auto()
    """A new item of the list is never taken for an edited version of one that was removed."""
    GROWS = auto()
    """If both sides insert items at the same place, both are kept, although the items have no ids."""
    FORMULA = auto()
    """The items only make sense together, so the two sides merge only if they just added items."""
    HOLDS = auto()
    """It links to parts that belong to this one and to no other."""
    NEEDS = auto()
    """The part makes no sense without what this links to."""
    PARENT = auto()
    """It links to the part's parent, which in turn holds the part."""
    TWO_WAY = auto()
    """The link is saved at its other end too."""
    ROLE = auto()
    """It picks one part of several. Removing that part says nothing about which to pick instead."""


Traits = Mapping[str, Trait]
"""The traits of fields by their keys, which apply at any depth."""


class Part:
    """An object, or anything else that has an identity. Its fields are never changed in place."""

    text: bytes | None = None
    """Its text in the file, if that is equivalent to its fields."""

    def __init__(self, kind: str, fields: Fields, traits: Traits) -> None:
        """A link in `fields` has the form of a reference within a Unity file, with any part's id as its fileID."""
        self.kind, self._fields, self.traits = kind, fields, traits

    @property
    def fields(self) -> Fields:
        return self._fields

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        """The key and the target of each link that is not null."""
        return list(links_in(self.fields))

    def targets(self, traits: Trait) -> list[str]:
        """What the fields with any of these traits link to."""
        return [target for key, target in self.links if key in self.traits and self.traits[key] & traits]

    def with_fields(self, fields: Fields) -> "Part":
        return Part(self.kind, fields, self.traits)

    def renumbered(self, ids: Mapping[str, str]) -> "Part":
        if not any(target in ids for _, target in self.links):
            return self
        return self.with_fields(with_links(self.fields, lambda _, target: link(ids.get(target, target))))


Parts = dict[str, Part]


class Sides(NamedTuple):
    base: Parts
    ours: Parts
    theirs: Parts


class Knot(NamedTuple):
    """Fields of one part that must all be taken from the same side. `words` names them in a conflict."""

    words: str
    paths: list[tuple[Hashable, ...]]


class MergeRules:
    """How to merge one kind of file, beyond the traits of its fields. The defaults add nothing."""

    words: ClassVar[Mapping[str, str]] = {}
    """What a designer calls a field, by its key."""
    is_read_whole: ClassVar[bool] = True
    """If false, a part that neither side has changed is not parsed."""
    root: str | None = None
    """The part that holds all others. If it is set, a part that cannot be reached from it counts as removed."""

    def lift(self, parts: Parts, model: Any, base: Parts | None) -> Parts:
        """Restates a version so that equal meaning is equal fields: an index or a name becomes a link, for example.

        `base` is the lifted base, unless this is the base.
        """
        return parts

    def lower(self, parts: Parts) -> Parts:
        """Undoes `lift`."""
        return parts

    def identity(self, id: str, part: Part) -> Hashable | None:
        """If both sides add a part with this id, equal results mean it is one part. None compares content."""
        return None

    def new_id(self, id: str, number: int) -> str:
        """An id to use in place of this one, made from a random 64-bit number."""
        return f"{id[: id.rfind('/') + 1]}{number >> 1}"

    def unique(self, part: Part) -> tuple[Hashable, str] | None:
        """Returns a key that no other part may share, and the words for two parts that do share it."""
        return None

    def knots(self, base: Part, ours: Part, theirs: Part) -> Iterable[Knot]:
        """Returns the groups of fields in which the two sides' edits cannot be combined."""
        return ()

    def stand_ins(self, parts: Parts, id: str) -> Iterable[str]:
        """The parts that others link to in place of this one."""
        return ()

    def complete(self, merged: Parts, sides: Sides) -> None:
        """Updates the fields that are derived from others, after the merge."""


def link(target: str) -> Fields:
    return {"fileID": target}


def target_of(value: Any) -> str | None:
    """None if the value is not a link, and "0" for a null one."""
    target = value.get("fileID") if type(value) is dict and len(value) == 1 else None
    return target if isinstance(target, str) else None


def links_in(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if (target := target_of(value)) is not None:
        if target != "0":
            yield key, target
    elif isinstance(value, dict):
        for inner, child in value.items():
            if not isinstance(child, str):
                yield from links_in(child, inner)
    elif isinstance(value, list):
        for child in value:
            yield from links_in(child, key)


def with_links(value: Any, change: Callable[[str, str], Any], key: str = "") -> Any:
    """Returns a copy with each link replaced by `change(key, target)`. None drops it from a list, or nulls it."""
    if (target := target_of(value)) is not None:
        return value if target == "0" else change(key, target)
    if isinstance(value, dict):
        changed = ((inner, with_links(child, change, inner)) for inner, child in value.items())
        return {inner: NULL if child is None else child for inner, child in changed}
    if isinstance(value, list):
        return [child for item in value if (child := with_links(item, change, key)) is not None]
    return value


def same(one: Part | None, other: Part | None) -> bool:
    """Whether two parts are equal. Those that have a text are compared by it, which avoids parsing them."""
    if one is other or one is None or other is None:
        return one is other
    if one.text is not None and other.text is not None:
        return one.text == other.text
    return one.kind == other.kind and one.fields == other.fields
