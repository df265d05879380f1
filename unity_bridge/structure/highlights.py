"""Cuts a frame into the steps of a replay, one for each thing that happened in it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.running import Event
from pyruntime.running.cues import SET
from pyruntime.vars.variables import SETTERS

States = Mapping[str | None, str]
"""By element: `active`, `running`, `paused`, `eligible`, `done`, `cancelled` or a result. The view follows the last."""
Line = tuple[str, str]
"""A level and a text. The level is that of a log line, or `story` for what a report says of the run."""

_SETTING = frozenset({SET, *SETTERS, "set_trigger"})
_ON_THE_PATH = frozenset({"active", "running", "paused", "done", "cancelled"})


class Highlight(NamedTuple):
    """One step of a replay. Elements and edges are given by id."""

    frame: int
    title: str
    states: States
    edges: Sequence[str | None] = ()
    values: Mapping[str | None, str] = {}
    """What some of those edges carry."""
    variables: Mapping[str, Any] = {}
    log: Sequence[Line] = ()
    when: str = ""
    """The frame and its time, in words."""


class Beat(NamedTuple):
    """An event that gets a step of its own."""

    position: int
    """Its index among the frame's events."""
    line: str
    states: States | None = None
    """None keeps the states of the step before."""


class Passage(NamedTuple):
    """A beat with the events that follow it, which together make one step of a replay."""

    lead_in: Sequence[Event]
    """The events between the previous passage and this one."""
    lines: Sequence[str]
    events: Sequence[Event]
    states: States | None

    @property
    def only_sets(self) -> bool:
        """Whether it is an input that sets a variable. Nothing reacts to that until the frame runs."""
        return bool(self.events) and _sets_a_variable(self.events[0])

    def edges(self, states: States) -> list[str | None]:
        """Returns the edges to light up. A transition is given by its id, and a wire to a child by the child's."""
        taken = [event.element for event in self.events if event.kind in ("fire", "result")]
        return [*taken, *(element for element, state in states.items() if state in _ON_THE_PATH)]

    def variables(self) -> dict[str, Any]:
        found = dict(event.value for event in (*self.lead_in, *self.events) if event.kind == "value")
        if self.only_sets:
            name, *given = self.events[0].value.arguments
            found[name] = given[0] if given else True  # A trigger gives no value.
        return found


def passages(events: Sequence[Event], beats: Iterable[Beat]) -> tuple[list[Passage], Sequence[Event]]:
    """Groups the events by the beat that they follow. Returns the passages, and the events after the last."""
    found, done = [], 0
    ordered = sorted(beats, key=lambda beat: beat.position)
    ends = [*(beat.position for beat in ordered[1:]), len(events)]
    for (start, line, states), end in zip(ordered, ends, strict=False):
        stop = start + 1 if _sets_a_variable(events[start]) else end
        found.append(Passage(events[done:start], [line], events[start:stop], states))
        done = stop
    return found, events[done:]


def _sets_a_variable(event: Event) -> bool:
    return event.kind == "input" and event.value.method in _SETTING
