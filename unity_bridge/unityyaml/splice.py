"""Applies edits to source lines. Whatever did not change keeps its text."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from unity_bridge.unityyaml.emitter import Emitter
from unity_bridge.unityyaml.layout import entry_spans, first_filled, indent_of, inner_block
from unity_bridge.unityyaml.scanner import Scanner


class Splicer:
    def __init__(self, wraps: Callable[[], bool], newline: str) -> None:
        self.scanner = Scanner()
        self._wraps = wraps
        self._emitter = Emitter(wraps)
        self._carriage_return = newline.removesuffix("\n")

    def new_block(self, value: Any) -> list[str]:
        return self.ended(self._emitter.block(value, 0))

    def ended(self, lines: list[str]) -> list[str]:
        """Source lines are split at LF, so in a CRLF file each keeps its CR."""
        return [line + self._carriage_return for line in lines] if self._carriage_return else lines

    def block(self, lines: list[str], old: Any, new: Any) -> list[str]:
        """The lines of the block map or list `old`, changed so that they say `new`."""
        start = first_filled(lines)
        result, lines = lines[:start], lines[start:]
        column = indent_of(lines[0])
        entries = [lines[begin:end] for begin, end in entry_spans(lines)]
        if isinstance(old, dict):
            sources = dict(zip(old, entries, strict=True))
            for key, value in new.items():
                result += self._entry(sources.get(key), column, key, old.get(key), value)
        else:
            for value, at in zip(new, align(old, new), strict=True):
                source, was = (None, None) if at is None else (entries[at], old[at])
                result += self._entry(source, column, None, was, value)
        return result

    def _entry(self, lines: list[str] | None, column: int, key: str | None, old: Any, new: Any) -> list[str]:
        if lines is None:
            return self.ended(self._emitter.entry(key, new, column))
        if old == new:
            return lines
        inner = inner_block(lines, self.scanner.tokens)
        if inner and new and type(old) is type(new):
            start, block = inner
            result = lines[:start] + self.block(block, old, new)
            if start == 0:
                result[0] = f"{' ' * column}-{result[0][column + 1 :]}"
            return result
        was_flow = bool(old) and isinstance(old, dict) and not inner
        wraps = self._wraps_like(lines, column, key, old) if was_flow else self._wraps
        # The new lines end as the old ones did, and the blank lines after them stay.
        ending = "\r" * lines[0].endswith("\r")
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
    unmatched: dict[str, deque[int]] = defaultdict(deque)
    for at in range(head, len(old) - tail):
        unmatched[repr(old[at])].append(at)
    moved = [same.popleft() if (same := unmatched.get(repr(item))) else None for item in new[head : len(new) - tail]]
    edited = iter(sorted(at for left in unmatched.values() for at in left))
    middle = [next(edited, None) if at is None else at for at in moved]
    return [*range(head), *middle, *range(len(old) - tail, len(old))]
