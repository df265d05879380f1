"""Turns a hit in a file's bytes into a line, an object's name and a field."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.project.instances import file_id, guid, overridden_names, overrides_of
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject, path_text
from unity_bridge.usage.sources import Source
from unity_bridge.usage.use import Kind, Use, shown

Classifier = Callable[[FieldPath, str], Kind | None]
"""Says, from where a string is and from its text, what kind of use it is, if any."""

_HEADER = b"\n--- !u!"
_ANCHOR = re.compile(rb"\n--- !u!\d+ &(-?\d{1,20})")
_LONGEST_TEXT = 120


def strings(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, str]]:
    """Every scalar under `value`, with the keys and indexes that lead to it."""
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, str):
            yield (*path, step), child
        else:
            yield from strings(child, (*path, step))


def offsets(data: bytes, *needles: bytes) -> list[int]:
    """The sorted offsets of every needle in the data. This is several times faster than a regular expression."""
    found = []
    for needle in needles:
        at = -1
        while (at := data.find(needle, at + 1)) >= 0:
            found.append(at)
    return sorted(found)


def lines_at(source: Source, hits: Iterable[int], kind: Kind) -> Iterator[Use]:
    """A use for each line that has one of the offsets, which must ascend."""
    data, line, start, end = source.data, 1, 0, -1
    for at in hits:
        if at > end:
            line += data.count(b"\n", start, at)
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) % (len(data) + 1)
            near = data[max(start, at - _LONGEST_TEXT) : min(end, at + _LONGEST_TEXT)]
            yield Use(shown(source.path), line, kind, detail=near.decode("utf-8-sig", "replace").strip())


def field_text(class_name: str, path: FieldPath) -> str:
    path = path[:-1] if len(path) > 1 and path[-1] == "guid" else path
    return "script" if path == ("m_Script",) else path_text([class_name, *path]).removeprefix(".")


class Labels:
    """Names objects as the editor does. One serves a whole search, so that no GUID is looked up twice."""

    def __init__(self, project: Project | None) -> None:
        self._project = project
        self._stems: dict[str, str] = {}

    def of(self, entry: UnityObject, find: Callable[[int], UnityObject | None]) -> str:
        """The name of the object's GameObject or prefab instance, or its own name, or else its type."""
        for key in ("m_GameObject", "m_PrefabInstance"):
            if (owner_id := file_id(entry.fields.get(key))) and (owner := find(owner_id)):
                entry = owner
        if isinstance(entry.fields.get("m_Modification"), dict):
            names = overridden_names(entry)
            if len(names) == 1:  # Of several, only the prefab could tell which is the root's.
                return names[0]
            return self.stem(entry.fields.get("m_SourcePrefab"), ".prefab") or entry.type_name
        name = entry.fields.get("m_Name")
        return name if name and isinstance(name, str) else entry.type_name

    def field(self, entry: UnityObject, path: FieldPath) -> str:
        """Describes a field, as in `Health.onDeath[0]`, `prefab instance` or `override of speed`."""
        if path[:2] == ("m_Modification", "m_Modifications") and len(path) > 3:
            return f"override of {overrides_of(entry)[int(path[2])].get('propertyPath')}"
        if path[0] in ("m_SourcePrefab", "m_ParentPrefab"):
            return "prefab instance"
        is_scripted = entry.type_name == "MonoBehaviour"
        return field_text(self.stem(entry.fields.get("m_Script"), ".cs") if is_scripted else entry.type_name, path)

    def stem(self, reference: Any, ending: str) -> str:
        if (key := guid(reference)) not in self._stems:
            path = self._project.path_of(key, ending) if key and self._project else None
            self._stems[key] = Path(path).stem if path else ""
        return self._stems[key]


class UnityText:
    """A Unity file of which only the objects with a hit, and their owners, are parsed."""

    def __init__(self, source: Source, labels: Labels) -> None:
        self._source, self._labels = source, labels
        self._data = b"\n" + source.data if source.data.startswith(_HEADER[1:]) else source.data
        self._shift = len(self._data) - len(source.data)
        self._parsed: dict[int, UnityObject | None] = {}

    def uses(self, hits: Iterable[int], classify: Classifier) -> Iterator[Use]:
        """The uses that `classify` finds in the objects with a hit. In a damaged object, each hit is a `string`."""
        by_object: dict[int, list[int]] = {}
        for at in hits:
            by_object.setdefault(self._data.rfind(_HEADER, 0, at + self._shift) + 1, []).append(at)
        path, lines_before, counted = shown(self._source.path), -self._shift, 0
        for start, inside in by_object.items():
            lines_before, counted = lines_before + self._data.count(b"\n", counted, start), start
            if (entry := self._parse(start)) is None:
                yield from lines_at(self._source, inside, "string")
                continue
            for steps, text in strings(entry.fields):
                if kind := classify(steps, text):
                    name, field = self._labels.of(entry, self._find), self._labels.field(entry, steps)
                    yield Use(path, lines_before + entry.locate(*steps)[0], kind, name, field)

    def _find(self, wanted: int) -> UnityObject | None:
        if wanted in self._starts and wanted not in self._parsed:
            self._parsed[wanted] = self._parse(self._starts[wanted])
        return self._parsed.get(wanted)

    def _parse(self, start: int) -> UnityObject | None:
        end = self._data.find(_HEADER, start) + 1
        text = self._data[start:end] if end else self._data[start:].removesuffix(b"\n") + b"\n"
        with contextlib.suppress(BridgeError):
            return UnityFile.from_bytes(text).objects[0]
        return None

    @cached_property
    def _starts(self) -> dict[int, int]:
        return {int(match[1]): match.start() + 1 for match in _ANCHOR.finditer(self._data)}
