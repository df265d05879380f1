"""Reads the many objects of one script in an asset without going through their lines.

Those objects differ only in their values. Once the scanner has read enough of them, one becomes a template: a pattern
of its keys, with a group for each value. An object that fits is kept as a row of those values, and its nested fields
are built only if someone asks. The pattern accepts only the plainest spellings; all else, and so every fault, is left
to the scanner.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from unity_bridge.unityyaml.values import Fields

# Making a template takes as long as it saves on some 150 objects. In a large file, many more are likely to follow.
_USES_BEFORE_TEMPLATE, _USES_IN_A_LARGE_FILE = 300, 50
_LARGE_FILE = 2**20

match_head = re.compile(
    rb"--- !u!114 &(-?\d{1,20}+)\r?+\n"
    rb"(MonoBehaviour:\r?+\n(?:  m_(?!Name|GameObject: \{fileID: [^0]).*+\n)++)  m_Name:(?= |\r?\n)"
).match
"""Gives the fileID and head of an object that is no component. The head is the engine's fields before `m_Name`."""

_NEWLINE = r"\r?+\n"
_TEXT = r"(?: (-?\w[^\r\n]*+(?<=\S))| ?+)"
_REFERENCE = r" \{fileID: (-?\d++)\}"
_REFERENCES = r"(?: \[\]|((?:%s- \{fileID: -?\d++\})++))"

file_ids_in = re.compile(r"-?\d++(?=\})").findall
"""The fileIDs in the text of a `REFERENCES` slot."""

TEXT, REFERENCE, REFERENCES = "plain text", "a reference within the file", "a list of those"


class Slot(NamedTuple):
    """Where a value is in a row, and which of the three kinds it is."""

    column: int
    holds: str


Slots = dict[str, "Slot | Slots"]


class _UnusualError(Exception):
    """The sample has a key or a value that a template has no slot for."""


class Template:
    def __init__(self, head: bytes, sample: Fields) -> None:
        self.lines_to_name = head.count(b"\n") + 2
        """How many lines an object has, from its header to its `m_Name`."""
        if any(type(key) is not str for key in sample) or not isinstance(sample["m_Name"], str):  # Keys may repeat.
            raise _UnusualError
        entries, name_at = list(sample.items()), list(sample).index("m_Name")
        self.head = {key: _flat_copy(value) for key, value in entries[:name_at]}
        self._head_maps = [key for key, value in self.head.items() if isinstance(value, dict)]
        parts: list[str] = []
        self.slots = _slots(dict(entries[name_at:]), "  ", parts, [])
        self.pattern = re.compile("".join(parts).removeprefix(f"{_NEWLINE}  m_Name:") + r"\r?", re.ASCII)

    def fields(self, texts: tuple[str, ...]) -> Fields:
        fields = self.head.copy()
        for key in self._head_maps:
            fields[key] = fields[key].copy()
        return filled(fields, self.slots, texts, _reference)


class Row:
    """An object that fits a template. The first of its `texts` is its `m_Name`."""

    __slots__ = ("_fields", "template", "texts")

    def __init__(self, template: Template, texts: tuple[str, ...]) -> None:
        self.template, self.texts = template, texts
        self._fields: Fields | None = None

    def fields(self) -> Fields:
        """What the scanner would have given. It is the same dict every time."""
        if self._fields is None:
            self._fields = self.template.fields(self.texts)
        return self._fields


class Templates(dict[bytes, Template]):
    """The templates learned so far, by their head, which is the same for the objects of one script."""

    def __init__(self) -> None:
        self._uses: dict[bytes, int] = {}
        self._tried: set[bytes] = set()

    def learn(self, head: bytes, fields: Fields, file_size: int) -> None:
        """Takes note of an object that the scanner had to read."""
        uses = self._uses[head] = self._uses.get(head, 0) + 1
        enough = _USES_IN_A_LARGE_FILE if file_size > _LARGE_FILE else _USES_BEFORE_TEMPLATE
        if uses >= enough and head not in self._tried:
            self._tried.add(head)
            with suppress(_UnusualError):
                self[head] = Template(head, fields)


def _slots(sample: Fields, indent: str, parts: list[str], columns: list[str]) -> Slots:
    """The slots for a block map. Adds its lines to the `parts` of the pattern, and its groups to the `columns`."""
    slots: Slots = {}
    for key, value in sample.items():
        if type(key) is not str or not key.isidentifier():
            raise _UnusualError
        parts.append(f"{_NEWLINE}{indent}{key}:")
        if isinstance(value, str):
            holds, pattern = TEXT, _TEXT
        elif _is_local_reference(value):
            holds, pattern = REFERENCE, _REFERENCE
        elif isinstance(value, list) and all(map(_is_local_reference, value)):
            holds, pattern = REFERENCES, _REFERENCES % (_NEWLINE + indent)
        elif isinstance(value, dict) and value and "fileID" not in value:
            slots[key] = _slots(value, indent + "  ", parts, columns)
            continue
        else:
            raise _UnusualError
        slots[key] = Slot(len(columns), holds)
        parts.append(pattern)
        columns.append(key)
    return slots


def _flat_copy(value: Any) -> Any:
    if isinstance(value, dict) and all(isinstance(item, str) for item in value.values()):
        return value.copy()
    if not isinstance(value, str):
        raise _UnusualError
    return value


def _is_local_reference(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["fileID"]


def _reference(file_id: str) -> Fields:
    return {"fileID": file_id}


def filled(fields: Fields, slots: Slots, texts: tuple[str, ...], reference: Callable[[str], Any]) -> Fields:
    """Adds the values of a row to `fields`. `reference` makes what stands for a fileID."""
    for key, slot in slots.items():
        if isinstance(slot, dict):
            fields[key] = filled({}, slot, texts, reference)
        elif slot.holds == TEXT:
            fields[key] = texts[slot.column]
        elif slot.holds == REFERENCE:
            fields[key] = reference(texts[slot.column])
        else:
            fields[key] = list(map(reference, file_ids_in(texts[slot.column])))
    return fields
