"""A run in a designer's words, made from its events: as a report, and as the steps of a replay."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Generic

from pyruntime.running import Event, Frame, LogLine
from pyruntime.running.agent import TraceT
from pyruntime.running.cues import SET, Command
from pyruntime.running.trace import RoutineLine
from pyruntime.vars.model import ILayer
from pyruntime.vars.variables import SETTERS
from unity_bridge.structure.elements import Structure, path_text
from unity_bridge.structure.highlights import Beat, Highlight, Line, Passage, States, passages
from unity_bridge.structure.timeline import Moment, timeline
from unity_bridge.structure.wording import count, literal, section

_STARTS = ("start", "enter")
_LONGEST_DRIFT = 5  # So many frames of changing variables are still listed one by one.


class Narrator(Generic[TraceT]):
    """Describes a run frame by frame. Each system overrides what is particular to it."""

    unreported: Container[str] = ()
    """The kinds of event that `frame_lines` does not need, which are left out for speed."""
    parent_state = "running"
    """The state in which a replay shows the ancestors of the active element."""

    def __init__(
        self, model: Any, structure: Structure | Callable[[], Structure], trace: TraceT, verbose: bool
    ) -> None:
        """The structure can be a function that gives it, since not every report needs it."""
        self.model, self._structure, self.trace, self.verbose = model, structure, trace, verbose
        self.last_said: dict[Any, Any] = {}
        """What was last said about each thing, to avoid repeats. Each report or replay resets it."""

    @cached_property
    def structure(self) -> Structure:
        return self._structure() if callable(self._structure) else self._structure

    def report(self) -> list[str]:
        """What `run` prints."""
        told = self._moments()
        moments = (moment for moment, _ in told) if self.verbose else _without_drift(told)
        return [*timeline(moments), *self.outcome(), *self.ending()]

    def frame_lines(self, frame: Any, events: Sequence[Event], before: Any) -> list[str]:
        """What the asset did in one frame, apart from setting variables and logging."""
        lines, end = self.event_lines(frame, events), self.end_lines(frame, events, before)
        if not any(event.kind == "fire" for event in events):
            return [*end, *lines]
        return [*(beat.line for beat in self._first_entry(events, before)), *lines, *end]

    def end_lines(self, frame: Any, events: Sequence[Event], before: Any) -> list[str]:
        """Says where the frame ended, if that has changed."""
        innermost = frame.active[-1].element_id if frame.active else None
        if fired := [event.element for event in events if event.kind == "fire"]:
            return [] if innermost and self._target_of[fired[-1]] == innermost else [f"now {self.place(frame)}"]
        if innermost and list(frame.active) != list(before.active if before else ()):
            return [f"enter {self.path(frame)}"]
        return [f"again {self.path(frame)}"] if innermost and innermost in _started(events) else []

    def change_lines(self, before: Mapping[str, Any], after: Mapping[str, Any], events: Sequence[Event]) -> list[str]:
        return [] if after is before else _change_lines(before, after, _inputs(events))

    def event_lines(self, frame: Any, events: Sequence[Event]) -> list[str]:
        return [self.transition_line(event.element) for event in events if event.kind == "fire"]

    def transition_line(self, transition_id: str | None) -> str:
        by_id = self.structure.by_id
        transition, target = by_id[transition_id], by_id.get(self._target_of[transition_id])
        source = self.structure.path(by_id[transition.parent])
        return f"{source} -> {target.label if target else '(nothing)'} {transition.text}"

    def path(self, frame: Frame) -> str:
        return path_text(frame.titles)

    def place(self, frame: Frame) -> str:
        return f"in {self.path(frame) or 'no state'}"

    def outcome(self) -> list[str]:
        if unfinished := self.trace.unfinished:
            return [f"stopped at {unfinished.time:.3f} s: {self.place(unfinished)}"]
        if not (last := self.trace.last):
            return []
        status = "" if last.status is None else f"{last.status.label} "
        steps = count(len(self.trace.frames), self.trace.step_name)
        return [f"after {steps} ({last.time:.3f} s): {status}{self.place(last)}"]

    def ending(self) -> list[str]:
        """The error, the variables and the notes."""
        lines = []
        if error := self.trace.error:
            lines.append(f"error: {error.type} {self.trace.place_text(error.frame)}: {error.detail}")
        lines += section("variables", [f"{name} = {literal(value)}" for name, value in self.trace.variables.items()])
        return lines + self.note_lines()

    def note_lines(self) -> list[str]:
        return [f"note: {note}" for note in dict.fromkeys([*self.trace.notes, *self.notes()])]

    def notes(self) -> Iterable[str]:
        """The pitfalls of the elements that ran."""
        suspects = [element for element in self.structure.elements if element.pitfalls]
        ran = self.visited() if suspects else set()
        owners = (element.parent if element.kind == "service" else element.id for element in suspects)
        return (
            note for element, owner in zip(suspects, owners, strict=True) if owner in ran for note in element.pitfalls
        )

    def visited(self) -> set[str | None]:
        ids = {event.element for event in self.trace.events if event.kind in ("start", "enter", "eligible", "fire")}
        sources = (edge.source for edge in self.structure.edges if edge.id and edge.id in ids)
        return {*ids, *sources, self.structure.main}

    def when(self, frame: Any) -> str:
        """Returns the frame's number and time, as a replay shows them."""
        return f"{'Start' if frame.number < 0 else f'Frame {frame.number}'}, {frame.time:.2f} s"

    def beats(self, frame: Any, events: Sequence[Event], before: Any) -> Iterator[Beat]:
        """The events that get a step each, in any order. The frame is None for events outside any."""
        by_id, has_fired = self.structure.by_id, False
        for position, (_, kind, element, value) in enumerate(events):
            if kind == "input":
                yield Beat(position, input_lines([value])[0])
            elif kind == "fire":
                # The step stays on the canvas that has the arrow, even if the target is a group or lies elsewhere.
                has_fired, source, target = True, by_id[by_id[element].parent], by_id.get(self._target_of[element])
                shown = target if target and target.parent == source.parent else source
                yield Beat(position, self.transition_line(element), self.path_states(self.lineage(shown.id)))
        if has_fired:
            yield from self._first_entry(events, before)

    def end_states(self, frame: Any, events: Sequence[Event]) -> States:
        """Returns the state of each element at the end of the frame."""
        return self.path_states([element for node in frame.active for element in self.trace.element_ids(node)])

    def path_states(self, path: Sequence[str | None]) -> dict[str | None, str]:
        return dict.fromkeys(path[:-1], self.parent_state) | dict.fromkeys(path[-1:], "active")

    def lineage(self, element: str | None) -> list[str | None]:
        """Returns the element's ancestors, outermost first, and then the element."""
        path: list[str | None] = []
        while found := self.structure.by_id.get(element):
            path.append(found.id)
            element = found.parent
        return path[::-1]

    def highlights(self) -> Iterator[Highlight]:
        """Yields the steps of the replay: one for each thing in the report, in the order of the events."""
        self.last_said, values, before = {}, self._declared_values(), None
        states: States = {}
        held: list[Line] = []
        for frame, events in self.trace.steps_with_events(with_unfinished=True):
            if frame and before and not events and frame.values is values and frame.status is before.status:
                continue
            parts, rest = passages(events, self.beats(frame, events, before))
            if frame:
                self._end_frame(parts, rest, frame, events, before, values)
                values, before = frame.values, frame
            for part in parts:
                if part.states is not None:
                    states = part.states
                elif not part.only_sets and (paths := list(map(self.lineage, _started(part.events)))):
                    states = self.path_states(max(reversed(paths), key=len))
                story = [("story", line) for line in part.lines]
                log = [*self.logged(part.lead_in), *story, *self.logged(part.events)]
                variables = {name: value for name, value in part.variables().items() if name in values}
                yield Highlight(
                    frame.number if frame else events[0].step,
                    "; ".join(part.lines) or log[0][1],
                    states,
                    part.edges(states),
                    variables=values if frame and part is parts[-1] else variables,
                    log=[*held, *log],
                    when=self.when(frame) if frame else "",
                )
                held = []
            held += [] if frame else self.logged(rest)  # The set-up's log goes with the first step.
        yield from self.error_highlight(states, held)

    def closing_lines(self) -> list[str]:
        """Returns the end of the report, without the parts that a replay shows elsewhere."""
        notes = [f"note: {note}" for note in dict.fromkeys(self.notes()) if note not in self.trace.notes]
        return [*self.outcome(), *notes]

    def logged(self, events: Iterable[Event]) -> list[Line]:
        return [event.value[:2] for event in events if event.kind == "log" and self.shows(event.value)]

    def error_highlight(self, states: States, log: Sequence[Line]) -> Iterator[Highlight]:
        if error := self.trace.error:
            line = "error", f"{error.type}: {error.detail}" if error.detail else error.type
            frame = len(self.trace.frames) if error.frame is None else error.frame
            when = ""
            if unfinished := self.trace.unfinished:
                when = self.when(unfinished)
                if node := self.trace.stopped_in:
                    states = {**self.path_states(self.lineage(node.element_id)), node.element_id: "error"}
            yield Highlight(frame, f"Throws {error.type}", states, log=[*log, line], when=when)

    @cached_property
    def _target_of(self) -> dict[str | None, str | None]:
        return {edge.id: edge.target for edge in self.structure.edges}

    def _declared_values(self) -> Mapping[str, Any]:
        declared = self.model.bound_variables() if isinstance(self.model, ILayer) else {}
        return {name: variable.value for name, variable in declared.items()}

    def _first_entry(self, events: Sequence[Event], before: Frame | None) -> Iterator[Beat]:
        """Yields the state in which the run began, for when a transition leaves it in the first frame."""
        for position, event in enumerate(events if before is None else ()):
            if event.kind in _STARTS and (first := self.structure.by_id.get(event.element)):
                yield Beat(position, f"enter {first.label}", self.path_states(self.lineage(first.id)))
                return

    def _end_frame(
        self,
        parts: list[Passage],
        rest: Sequence[Event],
        frame: Frame,
        events: Sequence[Event],
        before: Frame | None,
        values: Mapping[str, Any],
    ) -> None:
        """Adds a passage for how the frame ended, unless the last one can show that."""
        lines, changes = self.end_lines(frame, events, before), self.change_lines(values, frame.values, events)
        states = self.end_states(frame, events)
        cause = max((at for at, part in enumerate(parts) if not part.only_sets), default=None)
        if not lines and cause is not None:  # As with a pause, which has no events to show what it did.
            parts[cause] = parts[cause]._replace(states=parts[cause].states or states)
        if not lines and cause == len(parts) - 1:
            parts[-1] = parts[-1]._replace(lines=[*parts[-1].lines, *changes])
        elif lines or changes or self.logged(rest):
            parts.append(Passage((), [*lines, *changes], rest, states))

    def _moments(self) -> Iterator[tuple[Moment, list[str]]]:
        """Each moment, and the variables that changed in it if nothing else happened."""
        self.last_said, values, before = {}, self._declared_values(), None
        for frame, events in self.trace.steps_with_events(self.unreported, with_unfinished=True):
            lines, changes = input_lines(_inputs(events)), []
            if frame:
                is_eventful = frame.emitted or not before or frame.status is not before.status
                lines += self.frame_lines(frame, events, before) if is_eventful or self.verbose else []
                lines += (changes := self.change_lines(values, frame.values, events))
                values, before = frame.values, frame
            lines += [f"{level}: {message}" for level, message in self.logged(events)]
            drifting = [line.partition(" becomes ")[0] for line in changes] if changes and lines == changes else []
            yield Moment(frame.number if frame else events[0].step, before.time if before else 0.0, lines), drifting

    def shows(self, line: LogLine) -> bool:
        return self.verbose or not isinstance(line, RoutineLine)


def input_lines(commands: Iterable[Command]) -> list[str]:
    """Describes a scenario's inputs in the words that a scenario file uses."""
    return [
        f"set {arguments[0]} to {literal(arguments[1])}"
        if method in (SET, *SETTERS)
        else " ".join([method.removeprefix("set_"), *arguments])
        for method, arguments in commands
    ]


def _without_drift(told: Iterable[tuple[Moment, list[str]]]) -> Iterator[Moment]:
    """Where the same variables change in frame after frame, as a timer does, keeps only the first and the last."""
    for drifting, group in groupby(told, key=lambda entry: entry[1]):
        moments = [moment for moment, _ in group if moment.lines]
        if drifting and len(moments) > _LONGEST_DRIFT:
            skipped = f"... {', '.join(drifting)} changed in {len(moments) - 2:,} more frames, up to here"
            moments[1:-1] = [moments[-2]._replace(lines=[skipped])]
        yield from moments


def _inputs(events: Iterable[Event]) -> list[Command]:
    return [event.value for event in events if event.kind == "input"]


def _started(events: Iterable[Event]) -> list[str | None]:
    return [event.element for event in events if event.kind in _STARTS]


def _change_lines(before: Mapping[str, Any], after: Mapping[str, Any], inputs: Iterable[Command]) -> list[str]:
    """The variables that changed, other than to what the inputs set."""
    given = {each.arguments[0]: (*each.arguments, True)[1] for each in inputs if each.method.startswith(("set_", SET))}
    changed = {name: literal(value) for name, value in after.items() if value is not before.get(name)}
    return [
        f"{name} becomes {text}"
        for name, text in changed.items()
        if text not in [literal(known[name]) for known in (before, given) if name in known]
    ]
