"""Compares two values field by field."""

from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple

from unity_bridge.changes.list_keys import ItemKey, is_reordered, keyed
from unity_bridge.structure.items import Ref
from unity_bridge.unityyaml import FieldPath, path_text
from unity_bridge.unityyaml.splice import align

AXES = frozenset("xyzwrgba")

_LONGEST_WHOLE, _LONGEST_CUT, _CONTEXT = 160, 500, 40
_VECTORS = ("xy", "xyz", "xyzw", "rgba")

NameOf = Callable[[Any], str]
"""Words a reference: a `Ref`, or a map with a fileID."""


class FieldChange(NamedTuple):
    path: FieldPath
    old: Any
    new: Any
    """None on the side that lacks the entry."""

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def aspect(self) -> str:
        return path_text(self.path).replace(".[", "[")


def field_changes(old: Any, new: Any, path: FieldPath = ()) -> Iterator[FieldChange]:
    """A reference, a vector and a colour each change as a whole."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and not (path and _change_as_a_whole(old, new)):
        for key in old | new:
            yield from field_changes(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        before, after = keyed(old), keyed(new)
        # In a script's list of references, the slot matters too.
        if before and after and all(key.kind != "reference" for key in before | after):
            yield from _keyed_changes(before, after, path)
        else:
            yield from _list_changes(old, new, path)
    else:
        yield FieldChange(path, old, new)


def _keyed_changes(old: dict[ItemKey, Any], new: dict[ItemKey, Any], path: FieldPath) -> Iterator[FieldChange]:
    def label(key: ItemKey) -> str:
        return ("rid " if key.kind == "managed" else "") + ", ".join(filter(None, key.identity))

    for key in new | old:
        if old.get(key) != new.get(key):
            yield from field_changes(old.get(key), new.get(key), (*path, f"[{label(key)}]"))
    if is_reordered(old, new):
        yield FieldChange((*path, "order"), *([label(key) for key in side] for side in (old, new)))


def _list_changes(old: list[Any], new: list[Any], path: FieldPath) -> Iterator[FieldChange]:
    sources = align(old, new)
    kept = [source for at, source in enumerate(sources) if source is not None and old[source] == new[at]]
    if any(earlier > later for earlier, later in pairwise(kept)):
        if max(len(value_text(side, str)) for side in (old, new)) <= _LONGEST_WHOLE:
            yield FieldChange(path, old, new)
            return
        sources = _aligned_in_order(old, new)  # The whole list would be cut short, and an edit in it lost.
    for at, source in enumerate(sources):
        yield from field_changes(None if source is None else old[source], new[at], (*path, at))
    for source in sorted(set(range(len(old))) - set(sources)):
        yield FieldChange((*path, source), old[source], None)


def _aligned_in_order(old: list[Any], new: list[Any]) -> list[int | None]:
    from difflib import SequenceMatcher

    if len(old) == len(new):
        return list(range(len(new)))
    sources: list[int | None] = []
    for _, start, end, first, last in SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)]).get_opcodes():
        sources += [at if at < end else None for at in range(start, start + last - first)]
    return sources


def _change_as_a_whole(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return _is_reference(old) or _is_reference(new) or (_is_vector(old) and _is_vector(new))


def _is_reference(value: dict[str, Any]) -> bool:
    return isinstance(value.get("fileID"), str) and value.keys() <= {"fileID", "guid", "type"}


def _is_vector(value: dict[str, Any]) -> bool:
    return len(value) <= 4 and value.keys() <= AXES and "".join(value) in _VECTORS


def worded(change: FieldChange, old_name_of: NameOf, new_name_of: NameOf) -> tuple[str, str]:
    """The field is named, so its text need not be whole."""
    old, new = value_text(change.old, old_name_of), value_text(change.new, new_name_of)
    if old == new:  # Two references have one name.
        old = value_text(change.old, lambda found: f"{old_name_of(found)} {_raw(found)}")
        new = value_text(change.new, lambda found: f"{new_name_of(found)} {_raw(found)}")
    old, new = trimmed(old, new)
    return shortened(old), shortened(new)


def _raw(reference: Any) -> str:
    fields = {"fileID": reference.id} if isinstance(reference, Ref) else reference
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items()) + "}"


def trimmed(old: str, new: str) -> tuple[str, str]:
    """Long texts lose what they have in common at either end, but for some context."""
    if max(len(old), len(new)) <= _LONGEST_WHOLE:
        return old, new
    head = _alike(old, new)
    start, tail = (max(0, alike - _CONTEXT) for alike in (head, _alike(old[head:][::-1], new[head:][::-1])))
    return _window(old, start, len(old) - tail), _window(new, start, len(new) - tail)


def _alike(old: str, new: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _window(text: str, start: int, end: int) -> str:
    return text and f"{'...' if start else ''}{text[start:end]}{'...' if end < len(text) else ''}"


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CUT else f"{text[:_LONGEST_CUT]}..."


def value_text(value: Any, name_of: NameOf) -> str:
    if isinstance(value, Ref) or (isinstance(value, dict) and _is_reference(value)):
        return name_of(value)
    if isinstance(value, dict) and _is_vector(value):
        return "(" + ", ".join(value_text(child, name_of) for child in value.values()) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {value_text(child, name_of)}" for key, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(value_text(child, name_of) for child in value) + "]"
    return "" if value is None else value or '""'
