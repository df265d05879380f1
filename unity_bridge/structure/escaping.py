"""Keeps text from a file from acting on a terminal or a CI server."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CI_COMMAND = r"(?m)^([^\S\n]*):(?=:)|#(?=#(?:vso|teamcity)?\[)"


def printable(text: str) -> str:
    """Escapes control characters, so that text from a file cannot control the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def without_ci_commands(text: str) -> str:
    """Escapes what a CI server would obey: `::error::` at the start of a line, and `##[error]` anywhere."""
    if "::" not in text and "##" not in text:
        return text
    return re.sub(_CI_COMMAND, lambda match: f"{match[1] or ''}\\x{ord(match[0][-1]):02x}", text)


def joined(lines: Iterable[str]) -> str:
    """Joins lines for output. Line breaks within a line, and CI commands, are escaped."""
    return without_ci_commands("\n".join(line.replace("\n", "\\n") for line in lines))
