"""The errors that bad input causes."""

from collections.abc import Iterable
from os import PathLike
from typing import Self

StrPath = str | PathLike[str]


class BridgeError(Exception):
    """Something is wrong with the input. Says where, what, and what to do next."""

    def __init__(
        self, message: str, *, path: StrPath | None = None, line: int | None = None, help: str | None = None
    ) -> None:
        """Each argument is kept as the attribute of that name.

        Args:
            message: What is wrong.
            path: The file that is wrong, if known.
            line: The line in that file, from 1, if known.
            help: What to do about it.
        """
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line
        self.help = help

    def at(self, path: StrPath | None, line: int | None = None) -> Self:
        """Fills in the `path` and the `line` if the code that raised the error did not know them."""
        self.path = self.path or path
        self.line = self.line or line
        return self

    def __str__(self) -> str:
        if self.path is None:
            place = f"line {self.line}: " if self.line else ""
        else:
            place = f"{self.path}:{self.line}: " if self.line else f"{self.path}: "
        return place + self.message + (f"\n  help: {self.help}" if self.help else "")


class LimitError(BridgeError):
    """The input is past one of the stated limits."""


class UnknownVariableError(BridgeError):
    """A running asset was asked for a variable that it lacks."""


def closest(name: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that is most like the name, whatever its case, if any is as alike as `cutoff`."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    return next(map(by_lower_case.get, get_close_matches(name.lower(), by_lower_case, 1, cutoff)), None)


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest choice, or else the valid ones."""
    distinct = dict.fromkeys(choices)
    if (close := closest(name, distinct)) is not None:
        return f"did you mean {close!r}?"
    if not distinct:
        return "there are none"
    shown = list(map(repr, distinct))
    return "choose from " + ", ".join(shown[:12]) + (", ..." if len(shown) > 12 else "")


def not_found(what: str, name: object, choices: Iterable[str], error: type[BridgeError] = BridgeError) -> BridgeError:
    """The error for an unknown name, such as "there is no variable 'sped'; did you mean 'speed'?"."""
    return error(f"there is no {what} {name!r}; {did_you_mean(str(name), choices)}")
