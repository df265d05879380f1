"""A run in a designer's words, made from its events: as a report, and as the steps of a replay."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from pyruntime.running import Event, Frame, LogLine
from pyruntime.running.agent import TraceT
from pyruntime.running.cues import SET, Command
from pyruntime.running.trace import RoutineLine
from pyruntime.vars.model import ILayer
from pyruntime.vars.variables import SETTERS
from unity_bridge.structure.elements import Structure, path_text
from unity_bridge.structure.timeline import Moment, timeline
from unity_bridge.structure.wording import count, literal, section

if TYPE_CHECKING:
    from typing_extensions import override as override
else:  # Python 3.11 lacks it.

    def override(method):
        return method


class Highlight(NamedTuple):
    """One step of a replay. Elements and edges are given by id."""

    frame: int
    title: str
    states: Mapping[str | None, str]
    """`active`, `running`, `success`, `failure` or `error`. The last is the one to keep in sight."""
    edges: Sequence[str | None] = ()
    values: Mapping[str | None, str] = {}
    """What some of those edges carry."""
    variables: Mapping[str, Any] = {}
    log: Sequence[LogLine] = ()
    is_routine: bool = False
    """Whether to leave it out if it looks like the step before."""


class Narrator(Generic[TraceT]):
    """Tells a run frame by frame. A system overrides what is particular to it."""

    unit = "frame"
    unreported: Container[str] = ()
    """The kinds of event that `frame_lines` does without."""

    def __init__(
        self, model: Any, structure: Structure | Callable[[], Structure], trace: TraceT, verbose: bool
    ) -> None:
        """The structure can be a function that gives it, since not every report needs it."""
        self.model, self._structure, self.trace, self.verbose = model, structure, trace, verbose

    @cached_property
    def structure(self) -> Structure:
        return self._structure() if callable(self._structure) else self._structure

    def report(self) -> list[str]:
        """What `run` prints."""
        return [*timeline(self._moments()), *(self.outcome() if self.trace.history else ()), *self.ending()]

    def frame_lines(self, frame: Any, events: Sequence[Event], before: Any) -> list[str]:
        """What the asset did in one frame, apart from setting variables and logging."""
        fired = [event.element for event in events if event.kind == "fire"]
        started = [event.element for event in events if event.kind in ("start", "enter")]
        innermost, lines = frame.active[-1].element_id if frame.active else None, self.event_lines(frame, events)
        if not fired:
            is_new = list(frame.active) != list(before.active if before else ())
            verb = "enter" if is_new and innermost else "again" if innermost in started else ""
            return [f"{verb} {self.path(frame)}", *lines] if verb else lines
        if before is None and (first := next(filter(None, map(self.structure.by_id.get, started)), None)):
            lines.insert(0, f"enter {first.label}")
        return lines if innermost and self._target_of[fired[-1]] == innermost else [*lines, f"now {self.place(frame)}"]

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
        last = self.trace.history[-1]
        status = "" if last.status is None else f"{last.status.label} "
        return [f"after {count(len(self.trace.frames), self.unit)} ({last.time:.3f} s): {status}{self.place(last)}"]

    def ending(self) -> list[str]:
        """The error, the variables and the notes."""
        lines = []
        if error := self.trace.error:
            when = "during set-up" if error.frame is None or error.frame < 0 else f"in {self.unit} {error.frame}"
            lines.append(f"error: {error.type} {when}: {error.detail}")
        lines += section("variables", [f"{name} = {literal(value)}" for name, value in self.trace.variables.items()])
        return lines + [f"note: {note}" for note in dict.fromkeys([*self.trace.notes, *self.notes()])]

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

    def caption(self, frame: Any) -> str:
        """The title of a frame in a replay."""
        lead = "Start" if frame.number < 0 else f"Frame {frame.number}"
        doing = " / ".join(frame.titles) if frame.status is None else frame.status.label
        return f"{lead}, {frame.time:.2f} s: {doing or 'no state'}"

    def highlights(self) -> Iterator[Highlight]:
        """A step for each frame. Lines that were logged outside any frame go with the next, or with the error."""
        log: list[LogLine] = []
        values = None
        for frame, events in self.trace.steps_with_events():
            log += filter(None, map(self.replay_line, events))
            if frame:
                states = self._states(frame, events)
                edges = [*(event.element for event in events if event.kind == "fire"), *states]
                fresh, values = {} if frame.values is values else frame.values, frame.values
                yield Highlight(frame.number, self.caption(frame), states, edges, {}, fresh, log, self.unit == "frame")
                log = []
        yield from self.error_highlight(None, log)

    def replay_line(self, event: Event) -> LogLine | None:
        line: LogLine | None = event.value if event.kind == "log" else None
        return None if isinstance(line, RoutineLine) else line

    def error_highlight(self, culprit: str | None, log: Sequence[LogLine]) -> Iterator[Highlight]:
        if error := self.trace.error:
            line = LogLine("error", f"{error.type}: {error.detail}" if error.detail else error.type)
            yield Highlight(len(self.trace.frames), f"Throws {error.type}", {culprit: "error"}, log=[*log, line])

    @cached_property
    def _target_of(self) -> dict[str | None, str | None]:
        return {edge.id: edge.target for edge in self.structure.edges}

    def _states(self, frame: Frame, events: Sequence[Event]) -> dict[str | None, str]:
        by_id = self.structure.by_id
        active = [element for node in frame.active for element in self.trace.element_ids(node)]
        actions = [each.element for each in events if each.kind == "start" and each.element in by_id]
        active += [element for element in actions if by_id[element].kind == "action"]
        states = {event.element: "success" for event in events if event.kind == "eligible"}
        states |= {event.element: "active" for event in events if event.kind == "tick"}
        results = {event.element: event.value for event in events if event.kind == "result"}
        waiting = dict.fromkeys(active[:-1], "running") if frame.status is not None else {}
        return states | results | dict.fromkeys(active, "active") | waiting | results

    def _moments(self) -> Iterator[Moment]:
        declared = self.model.bound_variables() if isinstance(self.model, ILayer) else {}
        values, before = {name: variable.value for name, variable in declared.items()}, None
        for frame, events in self.trace.steps_with_events(self.unreported):
            inputs = [event.value for event in events if event.kind == "input"]
            lines = input_lines(inputs)
            if frame:
                is_eventful = frame.emitted or not before or frame.status is not before.status
                lines += self.frame_lines(frame, events, before) if is_eventful or self.verbose else []
                lines += [] if frame.values is values else _change_lines(values, frame.values, inputs)
                values, before = frame.values, frame
            logged = (event.value for event in events if event.kind == "log")
            lines += [f"{line.level}: {line.message}" for line in logged if self.shows(line)]
            yield Moment(frame.number if frame else events[0].step, before.time if before else 0.0, lines)

    def shows(self, line: LogLine) -> bool:
        return self.verbose or not isinstance(line, RoutineLine)


def input_lines(commands: Iterable[Command]) -> list[str]:
    """A scenario's inputs, as its sentences have them."""
    return [
        f"set {arguments[0]} to {literal(arguments[1])}"
        if method in (SET, *SETTERS)
        else " ".join([method.removeprefix("set_"), *arguments])
        for method, arguments in commands
    ]


def _change_lines(before: Mapping[str, Any], after: Mapping[str, Any], inputs: Iterable[Command]) -> list[str]:
    """The variables that changed, other than to what the inputs set."""
    given = {each.arguments[0]: (*each.arguments, True)[1] for each in inputs if each.method.startswith(("set_", SET))}
    changed = {name: literal(value) for name, value in after.items() if value is not before.get(name)}
    return [
        f"{name} becomes {text}"
        for name, text in changed.items()
        if text not in [literal(known[name]) for known in (before, given) if name in known]
    ]
