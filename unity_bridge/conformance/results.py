"""What `conform` found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from pyruntime.errors import BridgeError

Status = Literal["agrees", "differs", "error", "skipped"]


class Divergence(NamedTuple):
    """The first point where two traces differ. `reference` is what the original runtime has there."""

    what: str
    reference: str
    python: str
    node: str | None = None
    port: str | None = None
    task: int | None = None
    """The fileID of the node's task."""
    line: int | None = None


class Result(NamedTuple):
    name: str
    status: Status
    against: Literal["live", "recorded"] | None = None
    parting: Divergence | None = None
    details: Sequence[str] = ()
    """deepdiff's account of the difference."""
    declarations: Sequence[str] = ()
    """Ports and fields that differ between the C# classes and the Python ones."""
    problem: BridgeError | None = None
    """Why the case is an error, or was skipped."""
    notes: Sequence[str] = ()
    recording: str | None = None
    """The recording that was replayed or written."""
    inputs: str | None = None
    """The scenario file or the recording that gave a live run its inputs."""
    written: Sequence[str] = ()
    twins: Mapping[str, bool] = {}
    """Whether the run got to each of the user's classes in the asset, by name."""

    def to_dict(self) -> dict[str, Any]:
        problem = self.problem and {
            "message": self.problem.message,
            "path": self.problem.path and str(self.problem.path),
            "line": self.problem.line,
            "help": self.problem.help,
        }
        return self._asdict() | {"parting": self.parting and self.parting._asdict(), "problem": problem}


class Report(NamedTuple):
    results: Sequence[Result]
    runtime: str | None = None
    """The .NET runtime, if any case ran live."""
    notes: Sequence[str] = ()

    @property
    def counts(self) -> dict[Status, int]:
        counted = Counter(result.status for result in self.results)
        return {status: counted[status] for status in get_args(Status)}

    @property
    def written(self) -> list[str]:
        return [path for result in self.results for path in result.written]

    @property
    def incomplete(self) -> bool:
        """Whether a case could not be compared, or there was none to compare."""
        counts = self.counts
        return bool(counts["error"]) or not (counts["agrees"] or counts["differs"])

    @property
    def passed(self) -> bool:
        return not self.incomplete and not self.counts["differs"]

    def __bool__(self) -> bool:
        """So that `assert ub.conform(...)` means what it says."""
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": 1,
            "passed": self.passed,
            "against": sorted({result.against for result in self.results if result.against}),
            "runtime": self.runtime,
            "counts": self.counts,
            "notes": self.notes,
            "written": self.written,
            "results": [result.to_dict() for result in self.results],
        }
