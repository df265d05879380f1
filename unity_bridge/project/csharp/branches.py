"""The C# preprocessor. A project's symbols are not known, so only `UNITY_EDITOR` is certain."""

import re
from typing import NamedTuple

_DIRECTIVE = re.compile(r"\s*#\s*(if|elif|else|endif)\b\s*(.*?)\s*(?://.*)?")
_CERTAIN = re.compile(r"|true|false|!?\s*UNITY_EDITOR")
_TAKEN_AS_FALSE = re.compile(r"false|!\s*UNITY_(?:EDITOR|\w+_OR_NEWER)")


class Guess(NamedTuple):
    """An `#if` of which another branch than the one that was kept may be compiled."""

    first_row: int
    last_row: int
    text: str


def choose_branches(source: str) -> tuple[str, list[Guess]]:
    """Keeps the first branch of each `#if` that the editor may compile, and blanks the rest."""
    original = source.split("\n")
    lines, guesses = original.copy(), []
    states: list[str] = []  # For each open `#if`: "waiting" for a branch to keep, "keeping" one, or "done".
    guessed: dict[int, int] = {}  # The row of each open guess, by its depth.
    for row, line in enumerate(original):
        directive = _DIRECTIVE.fullmatch(line)
        if directive or (states and set(states) != {"keeping"}):
            lines[row] = ""
        if not directive:
            continue
        before = "waiting" if directive[1] == "if" or not states else states.pop()
        if directive[1] == "endif":
            if (first := guessed.pop(len(states), None)) is not None:
                guesses.append(Guess(first, row, "\n".join(original[first:row])))
        elif before != "waiting":
            states.append("done")
        else:
            if not _CERTAIN.fullmatch(directive[2]):
                guessed.setdefault(len(states), row)
            states.append("waiting" if _TAKEN_AS_FALSE.fullmatch(directive[2]) else "keeping")
    return "\n".join(lines), guesses
