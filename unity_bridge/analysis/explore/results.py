"""What `explore` found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pyruntime.errors import BridgeError

Verdict = Literal["reached", "unreachable", "unknown"]
ProblemKind = Literal["throws", "twin-fails", "no-way-out", "gap", "endless-switching", "nothing-to-say", "never"]


class Explored(NamedTuple):
    """One of the things that `coverage` counts, with whether any run can get there."""

    id: str
    kind: str
    label: str
    name: str
    """What a message calls it."""
    verdict: Verdict
    scenario: dict[str, Any] | None = None
    reason: str | None = None
    """Why it is unreachable, or why that is not known."""

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class Problem(NamedTuple):
    kind: ProblemKind
    message: str
    scenario: dict[str, Any]
    elements: Sequence[str] = ()
    help: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"elements": list(self.elements)}


class RuleResult(NamedTuple):
    """A rule of `never`. One that is broken is also a problem."""

    rule: str
    verdict: Literal["holds", "broken", "unknown"]
    scenario: dict[str, Any] | None = None
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


@dataclass
class Exploration:
    path: str | None
    elements: list[Explored] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    rules: list[RuleResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    suite: list[dict[str, Any]] = field(default_factory=list)
    """With `write`, the scenarios that together cover all that was reached, each with its results."""
    written: list[str] = field(default_factory=list)
    error: BridgeError | None = None
    """In a folder, why this file could not be explored."""

    def with_verdict(self, verdict: Verdict) -> list[Explored]:
        return [element for element in self.elements if element.verdict == verdict]

    @property
    def ok(self) -> bool:
        """Whether there is no problem and nothing unreachable."""
        return not (self.error or self.problems or self.with_verdict("unreachable"))

    def to_dict(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "elements": [element.to_dict() for element in self.elements],
            "problems": [problem.to_dict() for problem in self.problems],
            "rules": [rule.to_dict() for rule in self.rules],
            "notes": self.notes,
            "written": self.written,
            **({"error": str(self.error)} if self.error else {}),
        }
