"""Writes Python values as text, and that as lines, the way Unity does from 2019.3 on."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml.numbers import pack, spell_float
from unity_bridge.unityyaml.scalars import ESCAPES
from unity_bridge.unityyaml.values import MAX_NESTING, Fields, too_deep

WIDTH = 80

# A decoded map does not say how it was laid out. These are the engine's types that go in braces.
_FLOW_KEYS = {
    tuple(keys.split())
    for keys in ("fileID", "fileID guid type", "instanceID", "x y", "x y z", "x y z w", "r g b a", "class ns asm")
}
_NEEDS_DOUBLE_QUOTES = re.compile(r"[^\n -~]| \n|\n ")
_NEEDS_SINGLE_QUOTES = re.compile(r"""\n|: |[ :]\Z|\A(?:[ {}\[\]"'>*,#&!|%@`]|[-?](?: |\Z))""")
_ENDS_FLOW_SCALAR = re.compile(r"[,{}\[\]]")
_SURELY_PLAIN = re.compile(r"(?:-?\w[\w.+-]*+)?", re.ASCII)
_NEEDS_ESCAPE = re.compile(r'[^ -~]|["\\]')
_SHORT_ESCAPES = {character: "\\" + letter for letter, character in ESCAPES.items()}
_FOLD_POINT = re.compile(r"(?<=[^ ]) (?=[^ ])")
_DOUBLE_QUOTED_FOLD_POINT = re.compile(r"(?<=[^ ]) (?=.)")


class Emitter:
    def __init__(self, wraps: Callable[[], bool]) -> None:
        """`wraps` says whether long flow maps wrap. It is asked only when one is long, as it may search the file."""
        self._wraps = wraps
        self._emitted: dict[tuple[object, ...], list[str]] = {}

    def block(self, value: Fields | list[Any], column: int) -> list[str]:
        entries = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        lines: list[str] = []
        for key, item in entries:
            # Most entries of a file repeat: the header fields, and references to the same object.
            if isinstance(item, str):
                seen: tuple[object, ...] = key, column, item
            elif isinstance(item, dict) and "fileID" in item:
                seen = key, column, *item.items()
            else:
                lines += self.entry(key, item, column)
                continue
            try:
                lines += self._emitted.get(seen) or self._emitted.setdefault(seen, self.entry(key, item, column))
            except TypeError:  # It only looks like a reference, and holds a map or a list.
                lines += self.entry(key, item, column)
        return lines

    def entry(self, key: str | None, value: Any, column: int, *, flow: bool = False) -> list[str]:
        """The lines of a map entry or, with no key, of a list item. `flow` puts any map of text in braces."""
        head = " " * column + ("- " if key is None else f"{_quoted(key)}: ")
        if isinstance(value, str):
            return [head + value] if _SURELY_PLAIN.fullmatch(value) else _folded(head, value, column + 2)
        if not value:
            return [head + ("{}" if isinstance(value, dict) else "[]")]
        if isinstance(value, dict) and is_flow_map(value, any_keys=flow):
            return self._flow_map(head, value, column + 2)
        if key is not None:
            return [head.rstrip(" "), *self.block(value, column + 2 if isinstance(value, dict) else column)]
        first, *rest = self.block(value, column + 2)
        return [head + first[column + 2 :], *rest]

    def _flow_map(self, head: str, mapping: Fields, indent: int) -> list[str]:
        lines, opening = [head], "{"
        for key, item in mapping.items():
            entry = f"{_quoted(key, in_flow=True)}: {_quoted(item, in_flow=True)}"
            if opening == ", " and len(lines[-1]) >= WIDTH and self._wraps():
                lines[-1:] = lines[-1] + ",", " " * indent + entry
            else:
                lines[-1] += opening + entry
            opening = ", "
        lines[-1] += "}"
        return lines


def as_text(value: object, old: Any = None, depth: int = 0) -> Any:
    """`value` with text for every scalar. `old`, the value that it replaces, tells whether a list is packed."""
    if depth > MAX_NESTING:
        raise too_deep()
    match value:
        case dict() | Mapping():
            texts = {}
            for key, item in value.items():
                if not isinstance(item, str):
                    item = as_text(item, old.get(key) if isinstance(old, dict) else None, depth + 1)
                texts[key if isinstance(key, str) else as_text(key)] = item
            return texts
        case str():
            return value
        case int():
            return str(int(value))
        case float():
            return spell_float(value)
        case bytes():
            return value.hex()
        case list() | tuple():
            if isinstance(old, str) or (value and not isinstance(old, list)):
                if value and all(isinstance(item, bool) for item in value):
                    return pack(value, "?")
                if all(isinstance(item, int) for item in value):
                    return pack(value)
            siblings = old if old and isinstance(old, list) else [None]
            return [as_text(item, siblings[min(at, len(siblings) - 1)], depth + 1) for at, item in enumerate(value)]
    raise BridgeError(
        f"a Unity file cannot hold {value!r}",
        help="use text, a number, a list or a dict; a null reference is {'fileID': 0}",
    )


def is_flow_map(mapping: Fields, *, any_keys: bool = False) -> bool:
    return (any_keys or tuple(mapping) in _FLOW_KEYS) and all(isinstance(item, str) for item in mapping.values())


def _quoted(text: str, *, in_flow: bool = False) -> str:
    """Spells text on one line, in quotes if it needs them."""
    if _SURELY_PLAIN.fullmatch(text):
        return text
    if "\n" in text:
        return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'
    quote, body = _style(text)
    if in_flow and not quote and _ENDS_FLOW_SCALAR.search(text):
        quote, body = "'", text.replace("'", "''")
    return quote + body + quote


def _style(text: str) -> tuple[str, str]:
    """The quote that `text` needs, if any, and what goes inside it."""
    if _NEEDS_DOUBLE_QUOTES.search(text):
        return '"', _NEEDS_ESCAPE.sub(_escape, text)
    if _NEEDS_SINGLE_QUOTES.search(text):
        return "'", text.replace("'", "''")
    return "", text


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    long_form = f"\\x{code:02X}" if code <= 0xFF else f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"
    return _SHORT_ESCAPES.get(match[0], long_form)


def _folded(head: str, text: str, indent: int) -> list[str]:
    quote, body = _style(text)
    margin = " " * indent
    body = re.sub(r"\n+(?=(.?))", lambda breaks: f"{breaks[0]}\n{margin if breaks[1] else ''}", body)
    first, *words = (_DOUBLE_QUOTED_FOLD_POINT if quote == '"' else _FOLD_POINT).split(body)
    pieces = [head, quote, first]
    # Unity goes on counting across the text's own line breaks. Only a fold starts the count again.
    column = len(head) + len(quote) + len(first)
    for word in words:
        if column >= WIDTH:
            piece = margin + ("\\" if word.startswith(" ") else "") + word
            pieces.append("\n" + piece)
            column = len(piece)
        else:
            pieces.append(" " + word)
            column += 1 + len(word)
    return "".join([*pieces, quote]).split("\n")
