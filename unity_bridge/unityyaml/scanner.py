"""Builds nested values from lines. The dialect is not YAML: every general loader misreads some real files."""

from collections.abc import Iterator
from operator import length_hint
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml import scalars
from unity_bridge.unityyaml.tokens import BLANK_LEVEL, DASH, FLAT, NESTED, STRAY, UNDECODED, Tokens, shared_tokens
from unity_bridge.unityyaml.values import MAX_NESTING, Fields, RepeatedKey, mapping_of, too_deep


class Scanner:
    """Scans the objects of one file. They share what it has learned about lines, but never a mutable value."""

    def __init__(self, size: int = 0) -> None:
        """Given the `size` of a whole file, the scanner may share its tokens with those of other files."""
        self.tokens = shared_tokens.for_file(size) if size else Tokens()
        self._lines: list[str] = []
        self._unread: Iterator[str] = iter(self._lines)

    def scan(self, lines: list[str], first_line: int = 1) -> Fields:
        """The map that starts in column 0 of `lines`. `first_line` is the number that errors give to `lines[0]`."""
        self._lines, self._unread = lines, iter(lines)
        try:
            return self._scan()
        except BridgeError as error:
            error.line = first_line + (error.line or self._line_number()) - 1
            raise

    def _scan(self) -> Fields:
        # This loop is most of the time spent on any file, so the usual cases make no calls.
        root: Fields = {}
        block: Any = root  # The map or list that is being filled. It is a list if its level has the DASH bit.
        block_level = 0
        enclosing: Any = None  # The level, the block and the `enclosing` of the one around it.
        last: Any = None  # The key or index of the value that was stored last.
        with_repeats: dict[int, Fields] = {}
        for level, key, value, shape in map(self.tokens.__getitem__, self._unread):
            if level != block_level:
                # 1. A shallower line closes blocks.
                if level < block_level:
                    while level < block_level:
                        block_level, block, enclosing = enclosing
                    if level != block_level:
                        raise BridgeError("this line is not indented like any line above it")
                elif not block:
                    if level != BLANK_LEVEL:
                        raise BridgeError("expected a key at the start of the line")
                    continue
                # 2. A deeper line continues the last value or, if that is empty, opens a block in its place.
                else:
                    if shape == STRAY or block[last] != "":
                        block[last] = self._continued(block[last], column=block_level // 2)
                        continue
                    enclosing = block_level, block, enclosing
                    child: Any = [] if level & DASH else {}
                    block[last] = child
                    block_level, block = level, child
                    if level > MAX_NESTING:
                        _check_nesting(enclosing)
            if shape:  # Any but TEXT, which is ready as it is.
                # 3. A key or a dash that follows a dash opens a block on the same line.
                while shape == NESTED:
                    enclosing = block_level, block, enclosing
                    block_level, key, value, shape = value
                    block.append(child := [] if block_level & DASH else {})
                    block = child
                    if block_level > MAX_NESTING:
                        _check_nesting(enclosing)
                # 4. Finish the value.
                if shape == FLAT:
                    value = value.copy()
                elif shape == UNDECODED:
                    value = self._multiline(value, column=block_level // 2)
                elif shape == STRAY:
                    raise _stray(value)
            # 5. Store it.
            if key is None:
                block.append(value)
                last = -1
            else:
                if key in block:
                    key = RepeatedKey(key, len(block))
                    with_repeats[id(block)] = block
                block[key] = value
                last = key
        # 6. Of the entries with one key, the last gets the plain key.
        for mapping in with_repeats.values():
            rekeyed = mapping_of(mapping.items())
            mapping.clear()
            mapping.update(rekeyed)
        return root

    def _multiline(self, start: str, column: int) -> Any:
        """Decodes a quoted or flow value, and reads the further lines that it runs over."""
        lines, number = self._lines, self._line_number()
        if start.startswith("{fileID: ") and number < len(lines) and continues(lines[number], column):
            # Older scenes are full of wrapped references. Put on one line, they repeat like any other.
            _, _, reference, shape = self.tokens[f"- {start} {lines[number].lstrip()}"]
            if shape == FLAT:
                next(self._unread)
                return reference.copy()
        try:
            return scalars.decode("\n".join([start, *self._read_continuation(column)]).rstrip())
        except BridgeError as error:
            raise error.at(None, number) from None

    def _continued(self, value: Any, column: int) -> Any:
        """`value`, joined with the deeper line that was just read and those after it."""
        number = self._line_number()
        above, line = self._lines[number - 2 : number]
        if value == "" and not line.strip():
            return value
        rest = [line, *self._read_continuation(column)]
        text = "\n".join(rest).rstrip()
        if not text:
            return value
        if value == "" and text.lstrip()[0] in "'\"{[":
            return scalars.decode(text.lstrip())
        if not isinstance(value, str) or not above.rstrip(" \t\r").endswith(value):
            raise BridgeError("this line is indented under a value that is already complete", line=number)
        if value.rstrip("+-") in ("|", ">"):
            raise BridgeError("Unity does not read block scalars", line=number - 1, help="put the text in quotes")
        for offset, line in enumerate(rest):
            if ": " in line or line.rstrip().endswith(":"):
                raise BridgeError("this key is indented under a value, not under a key", line=number + offset)
        return scalars.scalar(f"{value}\n{text}" if value else text.lstrip())

    def _read_continuation(self, column: int) -> Iterator[str]:
        """Reads on, for as long as the lines belong to the key or dash in `column`."""
        for index in range(self._line_number(), len(self._lines)):
            if not continues(self._lines[index], column):
                return
            yield next(self._unread)

    def _line_number(self) -> int:
        """The number of the line read last. A list's iterator knows how many are left, so the loop need not count."""
        return len(self._lines) - length_hint(self._unread)


def continues(line: str, column: int) -> bool:
    """Whether a line belongs to the key or dash in `column` above it. Unity may put a closing quote in column 0."""
    return line.startswith(" " * (column + 1)) or line.strip() in ("", "'")


def _check_nesting(enclosing: Any) -> None:
    """A block has no more blocks around it than its level says, so only those of a high level need counting."""
    for _ in range(MAX_NESTING + 1):
        if enclosing is None:
            return
        _, _, enclosing = enclosing
    raise too_deep()


def _stray(content: str) -> BridgeError:
    if content.startswith("#"):
        return BridgeError("Unity does not read comments", help="delete the line")
    if content.startswith("\t"):
        return BridgeError("the line is indented with a tab", help="indent it with spaces")
    return BridgeError(f"expected `key: value` or `- item`, but found {content[:40]!r}")
