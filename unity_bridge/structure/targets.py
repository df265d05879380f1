"""What runs can reach in an asset, and how that shows in their events."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

from pyruntime.running import Event
from pyruntime.schema import Serialized
from unity_bridge.project.project import Project
from unity_bridge.structure.elements import Element, Structure
from unity_bridge.structure.rules.findings import Place

TargetKind = Literal["state", "transition", "task", "node", "result", "branch", "option", "action", "line", "choice"]

Signal = tuple[Hashable, ...]
"""Something that a run's events show to have happened. Most signals are an event's kind and its element."""

_RESULT_VERBS = {"success": "succeeded", "failure": "failed"}


class Target(NamedTuple):
    """One thing to cover: an element, or one outcome of it."""

    id: str
    """The element's id. An outcome comes after that and a colon."""
    kind: TargetKind
    label: str
    element: str
    outcome: str | None
    name: str
    """What a message calls the element: `state Combat/Aim`."""
    never: str
    """What follows the name if no run gets here: `was never entered`."""
    signal: Signal
    place: Place
    """Where it is in the file."""


class Criteria(ABC):
    """Lists a model's coverage targets. It omits outcomes that a class can never give, so 100% is reachable."""

    def __init__(self, model: Any, structure: Structure, project: Project | None) -> None:
        self.model, self.structure, self.project = model, structure, project

    @abstractmethod
    def targets(self) -> Iterable[Target]:
        """In the order of the outline, each element before its outcomes."""

    @staticmethod
    def signals(events: Iterable[Event]) -> Iterator[Signal]:
        """Yields the signals in the events, which must be those of whole steps."""
        for _, kind, element, value in events:
            yield (kind, element, value) if kind == "result" else (kind, element)


def element_target(element: Element, kind: TargetKind, never: str, *, event: str = "start", name: str = "") -> Target:
    name = name or element.name or element.label
    place = Place(element.source if isinstance(element.source, Serialized) else None)
    return Target(element.id, kind, element.label, element.id, None, name, never, (event, element.id), place)


def outcome_target(owner: Target, kind: TargetKind, outcome: str, never: str, signal: Signal) -> Target:
    id, label = f"{owner.element}:{outcome}", f"{owner.label}: {outcome}"
    return owner._replace(id=id, kind=kind, label=label, outcome=outcome, never=never, signal=signal)


def result_targets(owner: Target, results: Collection[str]) -> Iterator[Target]:
    """Yields targets for success and failure, if they are among the results. Running and error get none."""
    for result, verb in _RESULT_VERBS.items():
        if result in results:
            yield outcome_target(owner, "result", result, f"never {verb}", ("result", owner.element, result))
