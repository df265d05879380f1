"""Writes JSON. Over a loaded document, only the values that changed get new text."""

import json
import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.project.json_document import JsonDocument, Member, parse_json
from unity_bridge.unityyaml.values import pair_up

_Pair = tuple[Member | None, str | None, Any]
"""The old entry if there is one, the key if it is in an object, and the new value."""


def json_bytes(data: Any, document: JsonDocument | None = None) -> bytes:
    """`data` as a file. What `document` already says keeps its text: layout, spelling of numbers, repeated keys."""
    try:
        if document is None:
            text = json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
            return text.encode(errors="backslashreplace")  # For half a surrogate pair, that is also JSON's escape.
        text, start, end = document.text, document.start, len(document.text.rstrip())
        whole = Member(0, json.loads(text), start, start, end)
        edited = text[:start] + _Editor(document).value(whole, data, margin="") + text[end:]
    except (TypeError, ValueError, RecursionError) as error:
        raise BridgeError(f"a value cannot be written as JSON: {error}; nothing was written") from None
    if edited == text:
        return document.source
    return parse_json(document.encode(edited)).source  # Refuses what could not be read back, such as too deep a value.


class _Editor:
    def __init__(self, document: JsonDocument) -> None:
        self._members, self._text = document.members, document.text
        first_break = re.search(r"(\r\n?|\n)([ \t]*)", self._text.strip())
        self._newline = first_break[1] if first_break else ""
        self._indent = first_break[2] if first_break else None
        colon = re.search(r'"(\s*: *)', self._text)
        self._colon = colon[1] if colon else ": "
        self._comma = ", " if self._indent is None and self._colon.endswith(" ") else ","

    def value(self, old: Member, new: Any, margin: str) -> str:
        """The text of `new` in the place of `old`, on a line that is indented by `margin`."""
        # == is quick to say no, and in a list it takes a NaN for itself, but it confuses 1 with true and ignores order.
        if [old.value] == [new] and repr(old.value) == repr(new):
            return self._text[old.value_start : old.end]
        if old.value and new and isinstance(new, dict | list) and isinstance(new, type(old.value)):
            return self._container(old, new, margin)
        return self._fresh(new, margin)

    def _container(self, old: Member, new: dict[str, Any] | list[Any], margin: str) -> str:
        text, members = self._text, self._members(old.value_start)
        gaps = {after.start: text[before.end : after.start] for before, after in pairwise(members)}
        opening = text[old.value_start : members[0].start]
        usual_gap = next(iter(gaps.values()), "," + opening[1:] if opening[1:] else self._comma)
        pieces: list[str] = []
        for member, key, value in _by_key(members, new) if isinstance(new, dict) else _by_value(members, new):
            gap = gaps.get(member.start if member else -1, usual_gap) if pieces else opening
            if line_start := re.search(r"[\r\n]([ \t]*)\Z", gap):
                margin = line_start[1]
            if member:
                pieces += [gap, text[member.start : member.value_start], self.value(member, value, margin)]
            else:
                label = "" if key is None else self._fresh(str(key), "") + self._colon
                pieces += [gap, label, self._fresh(value, margin)]
        return "".join(pieces) + text[members[-1].end : old.end]

    def _fresh(self, value: Any, margin: str) -> str:
        separators = (self._comma, self._colon)
        text = json.dumps(value, indent=self._indent, separators=separators, ensure_ascii=False, allow_nan=False)
        return text.replace("\n", self._newline + margin)


def _by_key(members: list[Member], new: dict[str, Any]) -> list[_Pair]:
    """Pairs old and new entries, in the new order. A repeated key's overridden entries stay before the last."""
    uses: defaultdict[str | int, list[Member]] = defaultdict(list)
    for member in members:
        uses[member.key].append(member)
    pairs: list[_Pair] = []
    for key, value in new.items():
        old = uses.get(key, [])
        pairs += [*((member, key, member.value) for member in old[:-1]), (old[-1] if old else None, key, value)]
    if [key for key in new if key in uses] == [key for key in uses if key in new] and len(uses) < len(members):
        pairs.sort(key=lambda pair: pair[0].start if pair[0] else members[-1].end)
    return pairs


def _by_value(members: list[Member], new: list[Any]) -> list[_Pair]:
    sources = pair_up((json.dumps(member.value) for member in members), map(json.dumps, new))
    return [(None if at is None else members[at], None, item) for at, item in zip(sources, new, strict=True)]
