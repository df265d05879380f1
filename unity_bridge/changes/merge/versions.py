"""The three versions of a file as parts, and the way back from parts to bytes. There is a class for each format."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyruntime.errors import BridgeError, StrPath
from unity_bridge.changes.merge.identities import new_ids, renumbered
from unity_bridge.changes.merge.parts import Dispute, PartMerge
from unity_bridge.structure.merging import MergeRules, Parts, Sides

if TYPE_CHECKING:
    from unity_bridge.changes.merge.wording import Names
    from unity_bridge.structure.rules.findings import Diagnostic
    from unity_bridge.structure.scene_names import ProjectAssets

ValueT = TypeVar("ValueT")


class Source(NamedTuple):
    data: bytes
    name: str
    """What an error calls it."""

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except BridgeError as error:
            error.path = self.name
            raise


class Versions(ABC):
    sides: Sides
    rules: MergeRules

    def __init__(self, sources: Sequence[Source], path: StrPath | None) -> None:
        """`sources` are the base, ours and theirs. `path` is where the file lies in its project."""
        self.sources, self.path = sources, path
        self.new_ids: list[dict[str, str]] = [{}, {}, {}]
        """For each version, the ids that had to change because the other side has them too."""

    @abstractmethod
    def render(self, parts: Parts, *, ours_win: bool = True) -> bytes: ...

    @abstractmethod
    def names(self, version: int, assets: "ProjectAssets") -> "Names":
        """What the parts of the base (0), ours (1) or theirs (2) are called."""

    @abstractmethod
    def errors(self, data: bytes) -> "list[Diagnostic]":
        """What `validate` finds in a file of this format, without its project."""

    def check(self, merge: PartMerge) -> list[Dispute]:
        """The errors of the result that neither side has."""
        found = []
        if errors := self.errors(self.render(merge.merged)):
            allowed = self._errors_of_sides.copy()
            for error in errors:
                allowed[error.code, error.object] -= 1
                if allowed[error.code, error.object] < 0:
                    text = f"together, the edits give {error.code}: {error.message}"
                    found.append(Dispute("error", str(error.object or ""), error.code, text))
        return found

    def order_disputes(self, parts: Parts) -> list[Dispute]:
        """About an order that no list holds, and that `render` settles."""
        return []

    def tell_new_parts_apart(self) -> None:
        self.new_ids[1:] = self.ids_to_change()
        self.sides = Sides(*map(renumbered, self.sides, self.new_ids))

    def ids_to_change(self) -> tuple[dict[str, str], dict[str, str]]:
        return new_ids(self.sides, self.rules)

    @cached_property
    def _errors_of_sides(self) -> Counter[tuple[str, object]]:
        ours, theirs = (
            Counter[tuple[str, object]]((error.code, error.object) for error in self.errors(self.render(side)))
            for side in self.sides[1:]
        )
        return ours | theirs


def changed_one(base: ValueT, ours: ValueT, theirs: ValueT) -> ValueT:
    """For what is not worth a conflict, such as the line ending."""
    return theirs if ours == base else ours
