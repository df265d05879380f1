"""A run as steps over a diagram."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.running import LogLine, Thrown
from unity_bridge.structure.wording import literal
from unity_bridge.views.diagrams.diagram import Diagram

MAX_STEPS = 20_000
MAX_ENTRIES = 1_000_000
"""Over all steps. One tick of a tree can visit every node."""
_LONGEST_TEXT = 500


class Step(NamedTuple):
    """Boxes and wires are given by number. Values, variables and the log are what changed since the step before."""

    title: str
    states: dict[int, str]
    """`active`, `running`, `success`, `failure` or `error`."""
    focus: int | None
    """The box to keep in sight: the last that was given a state."""
    wires: list[int]
    values: dict[int, str]
    variables: dict[str, str]
    log: list[tuple[str, str]]


class Replay:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.steps: list[Step] = []
        self.is_cut = self.has_ended = False
        self._ran: set[int] = set()
        self._entries = 0
        self._last_frame_variables: Mapping[str, Any] | None = None
        self._log: deque[LogLine] = deque()
        self._variables = {name: text for name, _, text in diagram.variables}

    @property
    def idle(self) -> list[int]:
        """The boxes that never ran, in the whole run, even where the steps are cut short."""
        boxes = self.diagram.boxes if self.has_ended and self.steps else ()
        return [box.number for box in boxes if box.number not in self._ran]

    def add(
        self,
        title: str,
        states: Mapping[Any, str],
        *,
        wires: Iterable[Hashable] = (),
        values: Mapping[Any, str] | None = None,
        variables: Mapping[str, Any] | None = None,
        log: Sequence[LogLine] = (),
        may_repeat: bool = True,
    ) -> None:
        """Takes the ids that the diagram's boxes and wires were added with."""
        self.visit(states)
        if not self.is_cut and (len(self.steps) >= MAX_STEPS or self._entries > MAX_ENTRIES):
            self.is_cut = True
            self.diagram.notices.append(
                f"The run is too long to replay whole: only its first {len(self.steps):,} steps are."
            )
        if self.is_cut:
            return
        box_of, wire_of = self.diagram.box_of, self.diagram.wire_of
        boxes = {box_of[key].number: state for key, state in states.items() if key in box_of}
        step = Step(
            title,
            boxes,
            next(reversed(boxes), None),
            [wire_of[key] for key in wires if key in wire_of],
            {wire_of[key]: _short(text) for key, text in (values or {}).items() if key in wire_of},
            {name: _short(literal(value)) for name, value in self.changes(variables or {}).items()},
            [(line.level, _short(line.message)) for line in log],
        )
        looks_the_same = self.steps and (step.states, step.wires) == (self.steps[-1].states, self.steps[-1].wires)
        if looks_the_same and not (may_repeat or step.variables or step.log):
            return
        self._variables |= step.variables
        self._entries += len(step.states) + len(step.wires) + len(step.variables) + len(step.log)
        self.steps.append(step)

    def add_frame(
        self,
        number: int,
        title: str,
        states: Mapping[Any, str],
        *,
        wires: Iterable[Hashable],
        variables: Mapping[str, Any],
    ) -> None:
        """Most frames look like the one before, and get no step."""
        lead, log = "Start" if number < 0 else f"Frame {number}", self.take_log(number)
        # Frames share their variables until one changes.
        fresh, self._last_frame_variables = None if variables is self._last_frame_variables else variables, variables
        self.add(f"{lead}, {title}", states, wires=wires, variables=fresh, log=log, may_repeat=False)

    def changes(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """Those that read differently from what the steps so far have said."""
        return {name: value for name, value in variables.items() if self._variables.get(name) != _short(literal(value))}

    def expect_log(self, log: Iterable[LogLine]) -> None:
        self._log.extend(log)

    def take_log(self, frame: int) -> list[LogLine]:
        """The expected lines up to this frame."""
        lines = []
        while self._log and (self._log[0].frame or 0) <= frame:
            lines.append(self._log.popleft())
        return lines

    def visit(self, ids: Iterable[Hashable]) -> None:
        box_of = self.diagram.box_of
        self._ran.update(box_of[key].number for key in ids if key in box_of)

    def end_with(self, error: Thrown | None, culprit: Hashable = None) -> None:
        self.has_ended = True
        if error:
            message = f"{error.type}: {error.detail}" if error.detail else error.type
            self.add(f"Throws {error.type}", {culprit: "error"}, log=[*self._log, LogLine("error", message)])
            self.diagram.notices.append(f"The run throws {message}")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
