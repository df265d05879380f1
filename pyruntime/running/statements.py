"""The body of a function that is being written. Each step gets a local, and needless ones are folded away."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pyruntime.running.source import Source

_NUMBERED_NAME = re.compile(r"\b[a-z_]+_\d+\b")
_NEEDS_NO_BRACKETS = re.compile(r"[\w.\[\]]+(\([^()]*\))?")
_OPENINGS = ("if ", "return ", " = ", "(", ", ")


class Statement(NamedTuple):
    code: str
    local: str = ""
    """What takes the value of `code`."""
    is_pure: bool = False
    """Whether the code changes nothing, so that it can join the next line, or go if nothing uses its value."""
    body: "list[Statement] | None" = None
    comment: str = ""


def write(body: list[Statement], source: Source) -> None:
    uses = Counter(name for code in _all_code(body) for name in _NUMBERED_NAME.findall(code))
    _write(body, uses, source)


def _all_code(body: list[Statement]) -> Iterator[str]:
    for statement in body:
        yield statement.code
        if statement.body:
            yield from _all_code(statement.body)


def _write(body: list[Statement], uses: Counter[str], source: Source) -> None:
    for code, local, _, inner, comment in _folded(body, uses):
        if comment:
            source.comment(comment)
        elif inner is None:
            source.line(f"{local} = {code}" if uses[local] else code)
        elif inner or code != "else":
            with source.block(code):
                _write(inner, uses, source)


def _folded(body: list[Statement], uses: Counter[str]) -> list[Statement]:
    """Puts a pure value that only the next line uses into that line."""
    kept: list[Statement] = []
    for statement in body:
        if statement.is_pure and not uses[statement.local]:
            continue
        code = statement.code
        while kept and kept[-1].is_pure and uses[kept[-1].local] == 1:
            found = next((name for name in _NUMBERED_NAME.finditer(code) if name[0] == kept[-1].local), None)
            if not found:
                break
            before, value, after = code[: found.start()], kept.pop().code, code[found.end() :]
            stands_alone = after[:1] in ("", ",", ")") and (not before or before.endswith(_OPENINGS))
            code = before + (value if stands_alone or _NEEDS_NO_BRACKETS.fullmatch(value) else f"({value})") + after
        kept.append(Statement(code, *statement[1:]))
    return kept
