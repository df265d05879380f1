"""Decodes what follows a key or a dash: a plain or quoted scalar, or a flow map or list."""

import re
from functools import cache
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml.errors import UnclosedValueError
from unity_bridge.unityyaml.values import MAX_NESTING, mapping_of, too_deep

ESCAPES = {
    "0": "\0", "a": "\a", "b": "\b", "t": "\t", "n": "\n", "v": "\v", "f": "\f", "r": "\r", "e": "\x1b",
    '"': '"', "\\": "\\", "N": "\x85", "_": "\xa0", "L": "\u2028", "P": "\u2029",
}  # fmt: skip
QUOTED = r"""'(?:[^']++|'')*+'|"(?:[^"\\]++|\\.)*+\""""

_BLANKS = " \t\r"
_LINE_ENDS = r"\n\n*"
_ESCAPE_OR_FOLD = (
    r"(?a)\\(?:(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|\r?\n(\s*)|(.))"
    r"|(?:(?<![ \t\r])|(?<=\\ ))[ \t\r]*+\n\s*"
)
# With `\w` for the classes, and `?` for the empty alternatives, a match takes twice as long.
_ENTRY = r"([a-zA-Z0-9_]++): ([a-zA-Z0-9_.+-]*+)"
_SIMPLE_MAP = re.compile(rf"\{{{_ENTRY}(?:, {_ENTRY}(?:, {_ENTRY}(?:, {_ENTRY}|)|)|)\}}")
_FLOW_KEY = rf"\s*+({QUOTED}|(?:[^:,{{}}]|:(?![\s,}}]))*+):"
_FLOW_VALUE = rf"\s*+([{{\[]|{QUOTED}|(?!['\"])[^,{{}}\[\]]*+)"
_FLOW_SEPARATOR = r"\s*+([,}\]])"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern on first use. Most small files need none, and take less time to read than this does."""
    return re.compile(pattern, re.DOTALL)


def decode(text: str) -> Any:
    """The value that `text` spells. It may span lines, and has no space at either end."""
    if text == "[]":
        return []
    if text.startswith(("{", "[")):
        value, end = _flow(text, 0, depth=1)
        if end < len(text):
            raise BridgeError(f"unexpected text after the closing {text[end - 1]}")
        return value
    if text.startswith(("'", '"')) and not _compiled(QUOTED).fullmatch(text):
        raise UnclosedValueError("the quoted text is not closed, or something follows its closing quote")
    return scalar(text)


def simple_map(text: str) -> dict[str, str] | None:
    """A reference, a vector or a colour, spelt as Unity spells it. Of the lines that differ, most have one."""
    if not (found := _SIMPLE_MAP.fullmatch(text)):
        return None
    key1, value1, key2, value2, key3, value3, key4, value4 = found.groups()
    if key2 is None:
        return {key1: value1}
    mapping = {key1: value1, key2: value2}
    if key3:
        mapping[key3] = value3
    if key4:
        mapping[key4] = value4
    return mapping if 2 * len(mapping) == found.lastindex else None  # Keys may repeat.


def scalar(text: str) -> str:
    if text.startswith('"'):
        unescaped = _compiled(_ESCAPE_OR_FOLD).sub(_unescape, text[1:-1])
        # Two \u escapes may be the halves of one character.
        return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if text.startswith("'"):
        text = text[1:-1].replace("''", "'")
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    lines = [first.rstrip(_BLANKS), *(line.strip(_BLANKS) for line in middle), last.lstrip(_BLANKS)]
    return _compiled(_LINE_ENDS).sub(_unfold, "\n".join(lines))


def _unfold(fold: re.Match[str]) -> str:
    return "\n" * (fold[0].count("\n") - 1) or " "


def _unescape(match: re.Match[str]) -> str:
    code, after_escaped_break, letter = match.groups()
    if code:
        return chr(int(code[1:], 16))
    if after_escaped_break is not None:
        return "\n" * after_escaped_break.count("\n")
    if letter is None:
        return _unfold(match)
    if letter not in ESCAPES and letter not in " /\t":
        raise BridgeError(f"unknown escape \\{letter} in double quotes", help="write a backslash as \\\\")
    return ESCAPES.get(letter, letter)


def _flow(text: str, position: int, depth: int) -> tuple[Any, int]:
    """Reads one value inside braces or brackets, and returns it with the position after it."""
    if depth > MAX_NESTING:
        raise too_deep()
    start = _expect(_FLOW_VALUE, text, position)
    if start[1] not in ("{", "["):
        return scalar(start[1].rstrip()), start.end()
    closer = "}" if start[1] == "{" else "]"
    keys, values, position = [], [], start.end()
    while not ((separator := _compiled(_FLOW_SEPARATOR).match(text, position)) and separator[1] == closer):
        if closer == "}":
            key = _expect(_FLOW_KEY, text, position)
            keys.append(scalar(key[1].rstrip()))
            position = key.end()
        value, position = _flow(text, position, depth + 1)
        values.append(value)
        separator = _expect(_FLOW_SEPARATOR, text, position)
        if separator[1] == ",":
            position = separator.end()
        elif separator[1] != closer:
            raise BridgeError(f"found {separator[1]} where {closer} belongs")
    return mapping_of(zip(keys, values, strict=True)) if closer == "}" else values, separator.end()


def _expect(pattern: str, text: str, position: int) -> re.Match[str]:
    if match := _compiled(pattern).match(text, position):
        return match
    raise UnclosedValueError(f"the value that starts with {text[0]} is not closed, or is malformed")
