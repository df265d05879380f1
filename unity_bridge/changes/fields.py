"""Compares two values field by field."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from unity_bridge.structure.items import Ref
from unity_bridge.unityyaml import FieldPath
from unity_bridge.unityyaml.splice import align

_LONGEST_WHOLE, _LONGEST_CUT, _CONTEXT = 160, 500, 40


class FieldChange(NamedTuple):
    path: FieldPath
    old: Any
    new: Any
    """None on the side that lacks the entry."""


def field_changes(old: Any, new: Any, path: FieldPath = ()) -> Iterator[FieldChange]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from field_changes(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        sources = align(old, new)
        edits = [(at, source) for at, source in enumerate(sources) if source is None or old[source] != new[at]]
        kept = [source for at, source in enumerate(sources) if source is not None and old[source] == new[at]]
        if any(earlier > later for earlier, later in pairwise(kept)) or (not edits and len(old) == len(new)):
            yield FieldChange(path, old, new)
            return
        for at, source in edits:
            yield from field_changes(None if source is None else old[source], new[at], (*path, *_steps(new, at)))
        for source in sorted(set(range(len(old))) - set(sources)):
            yield FieldChange((*path, source), old[source], None)
    else:
        yield FieldChange(path, old, new)


def _steps(items: list[Any], at: int) -> FieldPath:
    """A prefab override is known by the property that it sets."""
    item = items[at]
    return (at, str(item["propertyPath"])) if isinstance(item, dict) and "propertyPath" in item else (at,)


def worded(change: FieldChange, names: Mapping[str, str]) -> tuple[str, str]:
    """The field is named, so its text need not be whole."""
    old, new = cut(_text(change.old, names.get), _text(change.new, names.get))
    return _shortened(old), _shortened(new)


def cut(old: str, new: str) -> tuple[str, str]:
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


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CUT else f"{text[:_LONGEST_CUT]}..."


def _text(value: Any, name_of: Callable[[str], str | None]) -> str:
    if isinstance(value, Ref):
        return "none" if value.id == "0" else name_of(value.id) or f"&{value.id} (missing)"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(child, name_of)}" for key, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_text(child, name_of) for child in value) + "]"
    return "" if value is None else value or '""'
