"""One place that uses a file, a script or a variable, or may do so."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from unity_bridge import files

Kind = Literal["reference", "variable", "use", "string", "code", "loadable", "binary", "unread", "asset"]

_CERTAIN = ("reference", "variable", "use", "asset")


class Use(NamedTuple):
    path: str
    line: int
    """0 for a file as a whole."""
    kind: Kind
    object: str = ""
    """The name of the GameObject, node or asset."""
    detail: str = ""
    """The field, or else the line's text."""

    @property
    def certain(self) -> bool:
        """False where only the text agrees, and the game's code decides what it means."""
        return self.kind in _CERTAIN

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "object": self.object or None, "detail": self.detail or None, "certain": self.certain}

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return ": ".join(filter(None, [place, self.kind, self.object, self.detail]))


def shown(path: str) -> str:
    """From the working folder if the path lies there, and with the same slashes everywhere."""
    return files.shortened(Path(path), Path.cwd()).as_posix()
