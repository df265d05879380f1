"""Measures, clips, wraps and escapes users' text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape

# Line breaks, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NARROW, _WIDE = frozenset(" !\"'(),-./:;I[]fijlrt|"), frozenset("%@MWmw…")
_FIRST_EMOJI = "\U0001f000"
_NEVER_FIRST = frozenset("、。，．！？：；）」』】ー…ぁぃぅぇぉっゃゅょァィゥェォッャュョ")  # noqa: RUF001

TEXT_SIZE = 11.5


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


@lru_cache(4096)
def markup(text: str) -> str:
    return escape(one_line(text))


@lru_cache(4096)
def width_of(text: str, size: float) -> float:
    """A generous guess at the text's width, as the reader's font is unknown."""
    return size * sum(map(_advance, text))


@lru_cache(4096)
def clip(text: str, room: float, size: float) -> str:
    used, fits = 0.0, 0
    for index, character in enumerate(text):
        used += _advance(character) * size
        if used > room:
            return text[:fits].rstrip() + "…" if fits else ""
        if used + size <= room:
            fits = index + 1
    return text


def wrap(text: str, room: float, size: float, indent: str = "") -> Iterator[str]:
    """Yields rows that fit in `room`. They break at spaces, between full-width characters or inside a long word."""
    lead, text = "", text.rstrip()
    while text:
        end = _row_end(text, room - 1 - width_of(lead, size), size)
        yield lead + text[:end].rstrip()
        lead, text = indent, text[end:].lstrip()


def _row_end(text: str, room: float, size: float) -> int:
    used, end, first = 0.0, 0, len(text) - len(text.lstrip())
    for index, character in enumerate(text):
        advance = _advance(character)
        is_full_width = advance >= 1 and not character.isascii() and character not in _NEVER_FIRST
        is_gap = character == " " and not text.startswith(" s)", index)  # A duration keeps its unit.
        end = index if (is_gap or is_full_width) and index > first else end
        used += advance * size
        if used > room:
            return end or max(index, 1)
    return len(text)


@cache
def _advance(character: str) -> float:
    if character in _NARROW:
        return 0.34
    if character in _WIDE or unicodedata.east_asian_width(character) in "WF":
        return 1.25 if character >= _FIRST_EMOJI else 1.0
    if unicodedata.combining(character):
        return 0.0
    return (0.7 if character.isascii() else 0.8) if character.isupper() else 0.58
