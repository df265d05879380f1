"""What one line says by itself. Most lines of a Unity file repeat, so each distinct line is worked out once."""

import re
from contextlib import suppress
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml import scalars
from unity_bridge.unityyaml.templates import Templates
from unity_bridge.unityyaml.values import MAX_NESTING, too_deep

# The shape of a line says what its value is.
TEXT = 0  # A finished string.
FLAT = 1  # A flow map or list of strings, to be copied for each use.
UNDECODED = 2  # Source text that goes on in the next lines, or that nests.
NESTED = 3  # The token of what follows the dash: the start of a map or of another list.
STRAY = 4  # Neither a key nor a dash: blank, or part of the value above.

# The level of a line says how deep it is. A key in column c has level 2c, and a dash has 2c + DASH. A list is thus
# deeper than the map that holds it, though Unity puts both in one column.
DASH = 1
BLANK_LEVEL = 2**62

Token = tuple[int, Any, Any, int]
"""The level, key, value and shape of a line. A list item has no key. A NamedTuple would be slower to unpack."""

_MOST_SHARED_BYTES = 2**24
_MOST_SHARED_LINES = 2**15

_QUOTED_KEY = rf"({scalars.QUOTED}):(?: |$)"


class Tokens(dict[str, Token]):
    """Maps a line to its token."""

    def __init__(self) -> None:
        self.templates = Templates()
        """What has been learned about whole objects. It is kept, and shared, for as long as the tokens are."""

    def __missing__(self, line: str) -> Token:
        content = line.lstrip(" ")
        token = self[line] = _token(len(line) - len(content), content.rstrip(" \t\r"), 0)
        return token


class _SharedTokens(Tokens):
    """Small files have most of their lines in common. The table starts afresh before it grows large."""

    _served = 0

    def for_file(self, size: int) -> Tokens:
        if size > _MOST_SHARED_BYTES // 2:
            return Tokens()
        if self._served + size > _MOST_SHARED_BYTES or len(self) > _MOST_SHARED_LINES:
            self.clear()
        self._served += size
        return self

    def clear(self) -> None:
        super().clear()
        self._served, self.templates = 0, Templates()


shared_tokens = _SharedTokens()


def _token(column: int, content: str, dashes: int) -> Token:
    level, first = 2 * column, content[:1]
    key: str | None
    # 1. Take the key or the dash off.
    if first not in "-'\"{[#\t" or (first == "-" and content[1:2] not in " "):
        key, colon, text = content.partition(": ")
        if not colon:
            return (level, content[:-1], "", TEXT) if content[-1] == ":" else (level, None, content, STRAY)
        text = text.lstrip(" ")
    elif first == "-":
        if dashes > MAX_NESTING:
            raise too_deep()
        level, key, text = level + DASH, None, content[1:].lstrip(" ")
        _, _, _, shape = after_dash = _token(column + len(content) - len(text), text, dashes + 1)
        if shape != STRAY:
            return level, None, after_dash, NESTED
    elif not first:
        return BLANK_LEVEL, None, "", STRAY
    elif quoted := _quoted_key(content):
        key, text = quoted
    else:
        return level, None, content, STRAY
    # 2. Decode the value, if it ends on this line and does not nest.
    if not text or text[0] not in "'\"{[":
        return level, key, text, TEXT
    if mapping := scalars.simple_map(text):
        return level, key, mapping, FLAT
    if text[-1] in "'\"}]" and "{" not in text[1:] and "[" not in text[1:]:
        try:
            value = scalars.decode(text)
        except BridgeError:
            pass  # The scanner tries again with the lines that follow, and reports what is still wrong.
        else:
            return level, key, value, TEXT if isinstance(value, str) else FLAT
    return level, key, text, UNDECODED


def _quoted_key(content: str) -> tuple[str, str] | None:
    """The key and the rest of the line. None if it is not a key after all: the line may be part of a longer text."""
    if content[0] in "'\"" and (quoted := re.match(_QUOTED_KEY, content)):
        with suppress(BridgeError):
            return scalars.scalar(quoted[1]), content[quoted.end() :].lstrip(" ")
    return None
