"""Finds the lines that a value came from. The scanner keeps no positions, so they cost nothing until asked for."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any

from unity_bridge.unityyaml.scanner import continues
from unity_bridge.unityyaml.tokens import NESTED, STRAY, Tokens
from unity_bridge.unityyaml.values import FieldPath


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_item(line: str) -> bool:
    return line.lstrip(" ")[:2].rstrip() == "-"


def entry_spans(block: list[str], value: Any) -> dict[Any, slice]:
    """The lines of each entry of the block map or list `value`, by its key or index."""
    first = block[first_filled(block)]
    column, is_list = indent_of(first), is_item(first)
    starts = [at for at, line in enumerate(block) if not continues(line, column) and is_item(line) == is_list]
    spans = starmap(slice, pairwise([*starts, len(block)]))
    return dict(zip(range(len(value)) if is_list else value, spans, strict=True))


def inner_block(entry: list[str], tokens: Tokens) -> tuple[int, list[str]] | None:
    """The block map or list under an entry, and the index of its first line. None if the value is inline.

    Where the block starts on the line of a dash, that dash is blanked out.
    """
    _, _, value, shape = tokens[entry[0]]
    if shape == NESTED:
        return 0, [entry[0].replace("-", " ", 1), *entry[1:]]
    start = first_filled(entry, 1)
    if value != "" or start == len(entry):
        return None
    _, _, _, shape_below = tokens[entry[start]]
    return None if shape_below == STRAY else (start, entry[start:])


def first_filled(lines: Sequence[str], start: int = 0) -> int:
    return next((at for at in range(start, len(lines)) if lines[at].strip()), len(lines))


class Positions:
    """The line and column of each value in a block. Each level is worked out once, when first asked for."""

    def __init__(self, block: list[str], value: Any, first_line: int, tokens: Tokens) -> None:
        self._block, self._value, self._first_line, self._tokens = block, value, first_line, tokens
        self._spans = entry_spans(block, value)
        self._children: dict[str | int, Positions] = {}

    def find(self, path: FieldPath) -> tuple[int, int] | None:
        """Where the value at `path` starts, or else the nearest value around it."""
        if not path or not (span := self._spans.get(step := path[0])):
            return None
        number, line = self._first_line + span.start, self._block[span.start]
        if len(path) > 1 and step not in self._children and (inner := inner_block(self._block[span], self._tokens)):
            offset, block = inner
            self._children[step] = Positions(block, self._value[step], number + offset, self._tokens)
        if step in self._children and (found := self._children[step].find(path[1:])):
            return found
        separator = line.find("- " if isinstance(self._value, list) else ": ")
        return number, (indent_of(line) if separator < 0 else separator + 2) + 1
