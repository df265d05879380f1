"""Builds nested values from lines. The dialect is not YAML: every general loader misreads some real files."""

from collections.abc import Iterator
from operator import length_hint
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml import scalars
from unity_bridge.unityyaml.tokens import BLANK_LEVEL, FLAT, NESTED, STRAY, UNDECODED, Tokens, shared_tokens
from unity_bridge.unityyaml.values import MAX_NESTING, Fields, RepeatedKey, mapping_of, too_deep


class Scanner:
    """Scans the objects of one file. They share what it has learned about lines, but never a mutable value."""

    def __init__(self, size: int = 0) -> None:
        """Given the `size` of a whole file, it may share that with the scanners of other files too."""
        self.tokens = shared_tokens.for_file(size) if size else Tokens()

    def scan(self, lines: list[str], first_line: int = 1) -> Fields:
        """The map that starts in column 0 of `lines`. `first_line` is the number that errors give to `lines[0]`."""
        rows = iter(lines)
        try:
            return self._scan(lines, rows)
        except BridgeError as error:
            error.line = first_line + (error.line or _consumed(lines, rows)) - 1
            raise

    def _scan(self, lines: list[str], rows: Iterator[str]) -> Fields:
        # This loop is most of the time spent on any file, so the usual cases make no calls.
        root: Fields = {}
        block: Any = root
        current = 0
        enclosing: list[tuple[int, Any]] = []
        with_repeats: dict[int, Fields] = {}
        for level, key, value, shape in map(self.tokens.__getitem__, rows):
            if level != current:
                if level < current:
                    while level < current:
                        current, block = enclosing.pop()
                    if level != current:
                        raise BridgeError("this line is not indented like any line above it")
                elif not block:
                    if level != BLANK_LEVEL:
                        raise BridgeError("expected a key at the start of the line")
                    continue
                else:
                    last = -1 if current & 1 else next(reversed(block))
                    if shape == STRAY or block[last] != "":
                        block[last] = self._continued(block[last], current // 2, lines, rows)
                        continue
                    enclosing.append((current, block))
                    child: Any = [] if level & 1 else {}
                    block[last] = child
                    current, block = level, child
                    if len(enclosing) > MAX_NESTING:
                        raise too_deep()
            if shape:
                while shape == NESTED:
                    enclosing.append((current, block))
                    current, key, value, shape = value
                    block.append(child := [] if current & 1 else {})
                    block = child
                    if len(enclosing) > MAX_NESTING:
                        raise too_deep()
                if shape == FLAT:
                    value = value.copy()
                elif shape == UNDECODED:
                    value = self._multiline(value, current // 2, lines, rows)
                elif shape == STRAY:
                    raise _stray(value)
            if key is None:
                block.append(value)
            elif key not in block:
                block[key] = value
            else:
                block[RepeatedKey(key, len(block))] = value
                with_repeats[id(block)] = block
        for mapping in with_repeats.values():
            rekeyed = mapping_of(mapping.items())
            mapping.clear()
            mapping.update(rekeyed)
        return root

    def _multiline(self, start: str, column: int, lines: list[str], rows: Iterator[str]) -> Any:
        """Decodes a quoted or flow value, taking from `rows` the lines that it runs over."""
        number = _consumed(lines, rows)
        if start.startswith("{fileID: ") and number < len(lines) and continues(lines[number], column):
            # Older scenes are full of wrapped references. Put on one line, they repeat like any other.
            _, _, reference, shape = self.tokens[f"- {start} {lines[number].lstrip()}"]
            if shape == FLAT:
                next(rows)
                return reference.copy()
        try:
            return scalars.decode("\n".join([start, *_rest(column, lines, rows)]).rstrip())
        except BridgeError as error:
            raise error.at(None, number) from None

    def _continued(self, value: Any, column: int, lines: list[str], rows: Iterator[str]) -> Any:
        """`value`, joined with the deeper line that was just read and those after it."""
        number = _consumed(lines, rows)
        if value == "" and not lines[number - 1].strip():
            return value
        rest = [lines[number - 1], *_rest(column, lines, rows)]
        text = "\n".join(rest).rstrip()
        if not text:
            return value
        if value == "" and text.lstrip()[0] in "'\"{[":
            return scalars.decode(text.lstrip())
        if not isinstance(value, str) or not lines[number - 2].rstrip(" \t\r").endswith(value):
            raise BridgeError("this line is indented under a value that is already complete", line=number)
        if value.rstrip("+-") in ("|", ">"):
            raise BridgeError("Unity does not read block scalars", line=number - 1, help="put the text in quotes")
        for offset, line in enumerate(rest):
            if ": " in line or line.rstrip().endswith(":"):
                raise BridgeError("this key is indented under a value, not under a key", line=number + offset)
        return scalars.scalar(f"{value}\n{text}" if value else text.lstrip())


def continues(line: str, column: int) -> bool:
    """Whether a line belongs to the key or dash in `column` above it. Unity may put a closing quote in column 0."""
    return line.startswith(" " * (column + 1)) or line.strip() in ("", "'")


def _rest(column: int, lines: list[str], rows: Iterator[str]) -> Iterator[str]:
    for index in range(_consumed(lines, rows), len(lines)):
        if not continues(lines[index], column):
            return
        yield next(rows)


def _consumed(lines: list[str], rows: Iterator[str]) -> int:
    return len(lines) - length_hint(rows)


def _stray(content: str) -> BridgeError:
    if content.startswith("#"):
        return BridgeError("Unity does not read comments", help="delete the line")
    if content.startswith("\t"):
        return BridgeError("the line is indented with a tab", help="indent it with spaces")
    return BridgeError(f"expected `key: value` or `- item`, but found {content[:40]!r}")
