"""What a merge gives."""

from typing import Any, NamedTuple


class Conflict(NamedTuple):
    message: str
    subject: str
    aspect: str = ""
    """Which part of the subject is in dispute."""
    ours: str = ""
    theirs: str = ""
    object: str | None = None
    """The fileID, or a Behavior3 node's id after that of its tree."""

    def to_dict(self) -> dict[str, Any]:
        return {key: value or None for key, value in self._asdict().items()}

    def __str__(self) -> str:
        return self.message


class Merge(NamedTuple):
    data: bytes
    """The merged file. It has markers unless it is `clean`."""
    conflicts: list[Conflict]
    settled: list[Conflict]
    """The conflicts that `prefer` has decided."""
    new_ids: dict[str, str]
    """Where two new objects shared an id, the one that one of them has now."""

    @property
    def clean(self) -> bool:
        return not self.conflicts
