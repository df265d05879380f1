"""Joins the file in which ours wins and the one in which theirs wins. Markers surround the lines that differ."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

Lines = list[str]


def with_markers(ours: bytes, theirs: bytes, size: int) -> bytes:
    """Taking one side at every marker gives that side's file, in the encoding and line endings of ours."""
    mine, other = (data.decode(json.detect_encoding(data)) for data in (ours, theirs))
    return _marked(mine, other, size).encode(json.detect_encoding(ours))


def _marked(ours: str, theirs: str, size: int) -> str:
    newline = "\r\n" if "\r\n" in ours[: ours.find("\n") + 1] else "\n"
    if (newline == "\r\n") != ("\r\n" in theirs[: theirs.find("\n") + 1]):
        theirs = theirs.replace("\r\n", "\n").replace("\n", newline)
    pieces = []
    for mine, other in _stretches(ours, theirs):
        if mine == other:
            pieces.append(mine)
        else:
            mine, other = (text + newline if text and not text.endswith("\n") else text for text in (mine, other))
            pieces += [f"{'<' * size} ours{newline}", mine, "=" * size, newline, other, f"{'>' * size} theirs{newline}"]
    return "".join(pieces)


def _stretches(ours: str, theirs: str) -> Iterator[tuple[str, str]]:
    """Objects are lined up before their lines, so that a marker never joins parts of two objects."""
    objects = [re.split(r"(?<=\n)(?=--- !u!)", text) for text in (ours, theirs)]
    headers = [[text.partition("\n")[0] for text in texts] for texts in objects]
    for is_equal, mine, other in _aligned(headers[0], headers[1]):
        pairs = zip(objects[0][mine], objects[1][other], strict=True) if is_equal else ()
        for one, twin in pairs:
            yield from _line_stretches(one, twin) if one != twin else [(one, twin)]
        if not is_equal:
            yield from _line_stretches(*("".join(texts) for texts in (objects[0][mine], objects[1][other])), whole=True)


def _line_stretches(ours: str, theirs: str, *, whole: bool = False) -> Iterator[tuple[str, str]]:
    if whole and "--- !u!" in ours + theirs:
        yield ours, theirs
        return
    mine, other = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (ours, theirs))
    for _, one, twin in _aligned(mine, other):
        yield "".join(mine[one]), "".join(other[twin])


def _aligned(ours: Lines, theirs: Lines) -> Iterator[tuple[bool, slice, slice]]:
    shared = min(len(ours), len(theirs))
    head = next((at for at in range(shared) if ours[at] != theirs[at]), shared)
    tail = next((at for at in range(shared - head) if ours[-1 - at] != theirs[-1 - at]), shared - head)
    our_end, their_end = len(ours) - tail, len(theirs) - tail
    yield True, slice(head), slice(head)
    matcher = SequenceMatcher(None, ours[head:our_end], theirs[head:their_end])
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        yield tag == "equal", slice(head + start, head + end), slice(head + other_start, head + other_end)
    yield True, slice(our_end, None), slice(their_end, None)
