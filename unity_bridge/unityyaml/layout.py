"""Finds the lines that a value came from. The scanner keeps no positions, so they cost nothing until asked for."""

from collections.abc import Sequence
from itertools import pairwise

from unity_bridge.unityyaml.scanner import continues
from unity_bridge.unityyaml.tokens import NESTED, STRAY, Tokens
from unity_bridge.unityyaml.values import FieldPath, Fields


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_item(line: str) -> bool:
    return line.lstrip(" ")[:2].rstrip() == "-"


def entry_spans(block: Sequence[str]) -> list[tuple[int, int]]:
    """The start and end of each entry of a block map or list, whose first line is not blank."""
    column, is_list = indent_of(block[0]), is_item(block[0])
    starts = [at for at, line in enumerate(block) if not continues(line, column) and is_item(line) == is_list]
    return list(pairwise([*starts, len(block)]))


def inner_block(entry: list[str], tokens: Tokens) -> tuple[int, list[str]] | None:
    """The block map or list under an entry, and the index of its first line. None if the value is inline.

    Where the block starts on the line of a dash, that dash is blanked out.
    """
    _, _, value, shape = tokens[entry[0]]
    if shape == NESTED:
        return 0, [entry[0].replace("-", " ", 1), *entry[1:]]
    start = first_filled(entry, 1)
    if value != "" or start == len(entry) or tokens[entry[start]][3] == STRAY:
        return None
    return start, entry[start:]


def first_filled(lines: Sequence[str], start: int = 0) -> int:
    return next((at for at in range(start, len(lines)) if lines[at].strip()), len(lines))


class Positions:
    """The line and column of each value in a block. Each level is worked out once, when first asked for."""

    def __init__(self, block: list[str], value: Fields | list[object], first_line: int, tokens: Tokens) -> None:
        start = first_filled(block)
        self._block, self._value, self._first_line, self._tokens = block[start:], value, first_line + start, tokens
        steps = value if isinstance(value, dict) else range(len(value))
        self._spans: dict[object, tuple[int, int]] = dict(zip(steps, entry_spans(self._block), strict=True))
        self._children: dict[object, Positions | None] = {}

    def find(self, path: FieldPath) -> tuple[int, int] | None:
        """Where the value at `path` starts, or else the nearest value around it."""
        if not path or path[0] not in self._spans:
            return None
        start, end = self._spans[path[0]]
        if len(path) > 1:
            if path[0] not in self._children:
                self._children[path[0]] = self._child(path[0], start, end)
            if (child := self._children[path[0]]) and (found := child.find(path[1:])):
                return found
        line = self._block[start]
        separator = line.find("- " if isinstance(self._value, list) else ": ")
        return self._first_line + start, (indent_of(line) if separator < 0 else separator + 2) + 1

    def _child(self, step: str | int, start: int, end: int) -> "Positions | None":
        if inner := inner_block(self._block[start:end], self._tokens):
            value = self._value[step]  # type: ignore[index]
            return Positions(inner[1], value, self._first_line + start + inner[0], self._tokens)  # type: ignore[arg-type]
        return None
