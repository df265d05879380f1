"""Applies edits to source lines. Whatever did not change keeps its text."""

from collections.abc import Callable
from typing import Any

from unity_bridge.unityyaml.emitter import Emitter, as_text
from unity_bridge.unityyaml.layout import entry_spans, first_filled, indent_of, inner_block
from unity_bridge.unityyaml.scanner import Scanner
from unity_bridge.unityyaml.values import Fields, pair_up


class Splicer:
    def __init__(self, wraps: Callable[[], bool], newline: str) -> None:
        self._scanner, self._emitter, self._wraps = Scanner(), Emitter(wraps), wraps
        self._carriage_return = newline.removesuffix("\n")

    def new_object(self, header: list[str], body: Fields) -> list[str]:
        return self._ended(header + self._emitter.block(as_text(body), 0))

    def edited(self, lines: list[str], body: Fields) -> list[str]:
        """The lines of a loaded object's body, changed so that they say `body`."""
        old = self._scanner.scan(lines)
        return lines if body == old else self._block(lines, old, as_text(body, old))

    def _ended(self, lines: list[str]) -> list[str]:
        """Source lines are split at LF, so in a CRLF file each keeps its CR."""
        return [line + self._carriage_return for line in lines] if self._carriage_return else lines

    def _block(self, lines: list[str], old: Any, new: Any) -> list[str]:
        """The lines of the block map or list `old`, changed so that they say `new`."""
        spans, start = entry_spans(lines, old), first_filled(lines)
        result, column = lines[:start], indent_of(lines[start])
        for step, value in new.items() if isinstance(new, dict) else zip(align(old, new), new, strict=True):
            key = step if isinstance(step, str) else None
            if step in spans:
                result += self._entry(lines[spans[step]], column, key, old[step], value)
            else:
                result += self._ended(self._emitter.entry(key, value, column))
        return result

    def _entry(self, lines: list[str], column: int, key: str | None, old: Any, new: Any) -> list[str]:
        if old == new:
            return lines
        inner = inner_block(lines, self._scanner.tokens)
        if inner and new and type(old) is type(new):
            start, block = inner
            result = lines[:start] + self._block(block, old, new)
            if start == 0:
                result[0] = f"{' ' * column}-{result[0][column + 1 :]}"
            return result
        was_flow = bool(old) and isinstance(old, dict) and not inner
        wraps = self._wraps_like(lines, column, key, old) if was_flow else self._wraps
        # The new lines end as the old ones did, and the blank lines after them stay.
        ending = "\r" if lines[0].endswith("\r") else ""
        blanks = lines[len(lines) - first_filled(lines[::-1]) :]
        return [line + ending for line in Emitter(wraps).entry(key, new, column, flow=was_flow)] + blanks

    def _wraps_like(self, lines: list[str], column: int, key: str | None, old: Any) -> Callable[[], bool]:
        """A long flow map is laid out like the one it replaces, as one file can hold both layouts."""
        if len(Emitter(lambda: True).entry(key, old, column, flow=True)) == 1:
            return self._wraps
        return lambda: first_filled(lines, 1) < len(lines)


def align(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new item, the index of the old item that it is, or that it was edited from."""
    shared = min(len(old), len(new))
    head = next((at for at in range(shared) if old[at] != new[at]), shared)
    tail = next((at for at in range(shared - head) if old[-1 - at] != new[-1 - at]), shared - head)
    middle = pair_up(map(repr, old[head : len(old) - tail]), map(repr, new[head : len(new) - tail]))
    return [*range(head), *(None if at is None else head + at for at in middle), *range(len(old) - tail, len(old))]
