"""JSON text, with errors that name the line, and the place of each value."""

import json
import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, cast

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.unityyaml.errors import root_cause
from unity_bridge.unityyaml.values import MAX_NESTING, FieldPath, too_deep

_GAP = re.compile(r"[\s,:]*")
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_value_at = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    """An entry of an object or an array, with its offsets in the text."""

    key: str | int
    value: Any
    start: int
    value_start: int
    end: int


class JsonDocument:
    """A parsed file. `data` is free to be edited; all else describes the text as it was read."""

    def __init__(self, data: Any, text: str, source: bytes, path: StrPath | None) -> None:
        self.data, self.text, self.source, self.path = data, text, source, path
        self._starts: dict[int, dict[str | int, int]] = {}

    @property
    def start(self) -> int:
        """The offset of the outermost value."""
        return self._past_gap(0)

    def encode(self, text: str) -> bytes:
        """Other text in this file's encoding, with its byte order mark if it has one."""
        return text.encode(json.detect_encoding(self.source), "backslashreplace")

    def locate(self, *path: str | int) -> tuple[int, int]:
        """The line and column, from 1, of the value at `path`, or else of the last value on the way to it."""
        offset = self.start
        for step in path:
            if offset not in self._starts:
                self._starts[offset] = {member.key: member.value_start for member in self.members(offset)}
            if step not in self._starts[offset]:
                break
            offset = self._starts[offset][step]
        line = bisect_left(self._line_ends, offset)
        return line, offset - self._line_ends[line - 1]

    def members(self, offset: int) -> list[Member]:
        """The entries of the value that starts at `offset`, repeated keys included. A scalar has none."""
        found: list[Member] = []
        opener = self.text[offset]
        start = self._past_gap(offset + 1)
        while opener in "[{" and self.text[start] not in "]}":
            key, key_end = _value_at(self.text, start) if opener == "{" else (len(found), start)
            value_start = self._past_gap(key_end)
            value, end = _value_at(self.text, value_start)
            found.append(Member(key, value, start, value_start, end))
            start = self._past_gap(end)
        return found

    def repeated_keys(self) -> list[FieldPath]:
        """The path of each key that its object holds more than once. `data` has the last value only."""
        repeats: set[int] = set()
        # Few files have any, and this pass, which builds nothing, is far quicker than the search.
        json.loads(self.text, object_pairs_hook=lambda pairs: repeats.add(len(pairs) - len(dict(pairs))))
        found: list[FieldPath] = []
        pending: list[tuple[FieldPath, int]] = [((), self.start)] if any(repeats) else []
        for path, offset in pending:
            members = self.members(offset)
            found += [(*path, key) for key, uses in Counter(member.key for member in members).items() if uses > 1]
            pending += {member.key: ((*path, member.key), member.value_start) for member in members}.values()
        return found

    @cached_property
    def _line_ends(self) -> list[int]:
        return [-1, *(match.start() for match in re.finditer(r"\n|\r(?!\n)", self.text))]

    def _past_gap(self, offset: int) -> int:
        return cast(re.Match[str], _GAP.match(self.text, offset)).end()


def parse_json(source: bytes, path: StrPath | None = None) -> JsonDocument:
    try:
        text = files.decode(source, path, json.detect_encoding(source))
        # Before parsing, since the parser recurses in C, where a raised recursion limit would let it crash.
        if _nesting(utf8 := text.encode()) > MAX_NESTING:
            offset = bisect_left(range(len(utf8)), True, key=lambda end: _nesting(utf8[:end]) > MAX_NESTING)
            raise too_deep().at(None, utf8.count(b"\n", 0, offset) + 1)
        return JsonDocument(json.loads(text), text, source, path)
    except json.JSONDecodeError as error:
        problem = BridgeError(f"this is not valid JSON: {error.msg} (column {error.colno})", line=error.lineno)
        if error.doc.startswith(("//", "/*"), error.pos):
            problem.help = "JSON has no comments, so remove this one"
    except ValueError:
        problem = BridgeError("a number has too many digits")
    except BridgeError as error:
        problem = error
    raise (root_cause(source) or problem).at(path)


def _nesting(source: bytes) -> int:
    """The depth of the deepest bracket outside a string, found without a loop in Python."""
    if b"\\" in source:
        source = source.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = source.translate(_STEPS, _NOT_STRUCTURE).replace(b'""', b"")
    steps = b"".join(marks.split(b'"')[::2])
    return max(accumulate(memoryview(steps).cast("b")), default=0)
