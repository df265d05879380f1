"""A run as steps over a diagram."""

from collections.abc import Iterable
from heapq import merge
from typing import Any, NamedTuple

from pyruntime.allocation import collector_paused
from unity_bridge.structure.highlights import Highlight, Line
from unity_bridge.structure.narration import Narrator
from unity_bridge.structure.wording import literal
from unity_bridge.views.diagram import Diagram

MAX_STEPS = 20_000
MAX_ENTRIES = 1_000_000
"""The limit on states, wires, variables and log lines in all steps. One tick of a tree can visit every node."""
_LONGEST_TEXT = 500


class ReplayStep(NamedTuple):
    """Boxes and wires are given by number. Values, variables and the log are what changed since the step before."""

    title: str
    states: dict[int, str]
    """See `highlights.States`."""
    focus: int | None
    """The box to keep in sight: the last that was given a state."""
    wires: list[int]
    values: dict[int, str]
    variables: dict[str, str]
    log: list[Line]
    frame: int
    """The `step` of the events that it tells of. The start is -1."""
    when: str
    """The heading in the log above the lines of this frame."""
    rows: dict[int, list[int]]
    """Of each arrow that holds several transitions, the rows of the label that fired."""


class Replay:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.steps: list[ReplayStep] = []
        self.idle: list[int] = []
        """The boxes that never ran, in the whole run, even where the steps are cut short."""
        self._entries = 0
        self._variables = {name: text for name, _, text in diagram.variables}
        self._last: dict[str, Highlight] = {}

    @collector_paused()
    def add_runs(self, runs: dict[str, Narrator[Any]], *, has_ended: bool) -> None:
        """Adds the run of each asset, keyed by its scope. The runs of a scene are interleaved by frame."""
        diagram = self.diagram
        for scope, highlight in merge(*map(_scoped, runs, runs.values()), key=lambda entry: entry[1].frame):
            if len(self.steps) >= MAX_STEPS or self._entries > MAX_ENTRIES:
                diagram.notices.append(
                    f"The run is too long to replay whole: only its first {len(self.steps):,} steps are."
                )
                break
            self._add(scope, highlight)
        else:
            for scope, run in runs.items() if has_ended else ():
                self._add_ending(scope, run)
        for scope, run in runs.items():
            diagram.notices += [scope + note for note in run.trace.notes]
            if error := run.trace.error:
                diagram.notices.append(f"{scope}The run throws {error.type}{error.detail and ': '}{error.detail}")
        if has_ended and self.steps:
            ran = {diagram.box_of.get((scope, key)) for scope, run in runs.items() for key in run.visited()}
            ran |= {box.sheet.owner for box in ran if box and box.sheet}
            self.idle = [box.number for box in diagram.boxes if box not in ran]

    def _add_ending(self, scope: str, run: Narrator[Any]) -> None:
        if (last := self._last.get(scope)) and (lines := run.closing_lines()):
            frame, log = max(last.frame, len(run.trace.frames) - 1), [("story", line) for line in lines]
            edges = [edge for edge in last.edges if edge in last.states]  # The path stays lit, but no transition.
            self._add(scope, Highlight(frame, lines[0], last.states, edges, log=log, when="End"))

    def _add(self, scope: str, highlight: Highlight) -> None:
        box_of, wire_of, row_of = self.diagram.box_of, self.diagram.wire_of, self.diagram.row_of
        boxes = {box.number: state for key, state in highlight.states.items() if (box := box_of.get((scope, key)))}
        edges = [(scope, key) for key in dict.fromkeys(highlight.edges) if (scope, key) in wire_of]
        rows: dict[int, list[int]] = {}
        for edge in filter(row_of.__contains__, edges):
            rows.setdefault(wire_of[edge], []).append(row_of[edge])
        texts = {f"{scope}{name}": _short(literal(value)) for name, value in highlight.variables.items()}
        step = ReplayStep(
            scope + (highlight.when and f"{highlight.when}: ") + _short(highlight.title),
            boxes,
            next(reversed(boxes), None),
            [wire_of[edge] for edge in edges],
            {wire_of[scope, key]: _short(text) for key, text in highlight.values.items() if (scope, key) in wire_of},
            {name: text for name, text in texts.items() if self._variables.get(name) != text},
            [(level, _short(text)) for level, text in highlight.log],
            highlight.frame,
            (scope + highlight.when).removesuffix(": "),
            rows,
        )
        self.diagram.variables += [(name, "", "") for name in step.variables if name not in self._variables]
        self._variables |= step.variables
        self._entries += len(step.states) + len(step.wires) + len(step.variables) + len(step.log)
        self._last[scope] = highlight
        self.steps.append(step)


def _scoped(scope: str, run: Narrator[Any]) -> Iterable[tuple[str, Highlight]]:
    return ((scope, highlight) for highlight in run.highlights())


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
