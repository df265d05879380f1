"""What a run did."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pyruntime.randomness import Draw
from pyruntime.running.events import Event

Level = Literal["log", "warning", "error"]


class LogLine(NamedTuple):
    level: Level
    message: str
    frame: int | None = None
    """The frame or step, in systems that have them; -1 during set-up."""


class RoutineLine(LogLine):
    """A line that the C# logs on every run, however sound."""

    __slots__ = ()


class Thrown(NamedTuple):
    """The exception that ended a run."""

    type: str
    phase: str | None = None
    """`create`, `start` or `update`."""
    frame: int | None = None
    detail: str = ""
    """The cause, in our words. The C# has no such text, so it is never compared."""


class Frame:
    """An agent just after one step: an update, a turn or a tick. Frames share whatever did not change."""

    __slots__ = ("active", "emitted", "number", "status", "time", "values")

    number: int
    time: float
    """In seconds, from the start."""
    status: Any
    """The root's result, in the systems that have one."""
    active: Sequence[Any]
    """The nodes that have started and not ended, from the outermost in."""
    values: dict[str, Any]
    emitted: Sequence[Any]
    """The kind, subject and value of each event in turn. A flat list is the quickest to fill, and the smallest."""

    @property
    def titles(self) -> list[str]:
        return [node.label for node in self.active]

    def subjects(self, *kinds: str) -> list[tuple[str, Any]]:
        """The kind and the subject of each event of these kinds."""
        return [(kind, subject) for kind, subject, _ in triples(self.emitted) if kind in kinds]


FrameT = TypeVar("FrameT", bound=Frame)


class Trace(ABC, Generic[FrameT]):
    """What a run did. An exception that the C# would throw is in `error`, and is not raised."""

    step_name: ClassVar[str] = "frame"

    unfinished: FrameT | None = None
    """The frame that an exception ended, as far as it got. It is not among the `frames`, and no recording holds it."""

    def __init__(self, variable_ids: Mapping[str, str], notes: Sequence[str] = ()) -> None:
        self.frames: list[FrameT] = []
        self.history: list[FrameT] = []
        """The frames, after the start if that is a step of its own."""
        self.emitted: list[Any] = []
        """The events since the last frame."""
        self.set_up_log: Sequence[LogLine] = ()
        self.run_log: list[LogLine] = []
        self.draws: Sequence[Draw] = ()
        self.error: Thrown | None = None
        self.notes = list(notes)
        """What was suspect about the asset or the scenario, or missing from them."""
        self._variable_ids = variable_ids

    @property
    def log(self) -> list[LogLine]:
        return [*self.set_up_log, *self.run_log]

    @property
    def last(self) -> FrameT | None:
        """The last frame, finished or not."""
        return self.unfinished or (self.history[-1] if self.history else None)

    @property
    def stopped_in(self) -> Any:
        """The innermost node or action that was active when an exception ended the run. None if there was none."""
        return self.unfinished.active[-1] if self.unfinished and self.unfinished.active else None

    @property
    def variables(self) -> dict[str, Any]:
        """The final value of each variable, by name."""
        return dict(self.last.values) if self.last else {}

    @property
    def active(self) -> list[str]:
        """The titles of the nodes that were active at the end, from the outermost in."""
        return self.last.titles if self.last else []

    @property
    def events(self) -> list[Event]:
        return [event for _, events in self.steps_with_events() for event in events]

    def steps_with_events(
        self, skipped: Container[str] = (), *, with_unfinished: bool = False
    ) -> Iterator[tuple[FrameT | None, list[Event]]]:
        """Each frame with its events, but for the kinds skipped. Those outside any frame come with None.

        So do those of the unfinished frame, unless it is asked for.
        """
        if self.set_up_log:
            yield None, [Event(-1, "log", None, line) for line in self.set_up_log]
        for frame in self.history:
            yield frame, self._events(frame.number, frame.emitted, skipped) if frame.emitted else []
        thrown_in = self.error and self.error.frame
        rest = self._events(len(self.frames) if thrown_in is None else thrown_in, self.emitted, skipped)
        if (unfinished := self.unfinished if with_unfinished else None) or rest:
            yield unfinished, rest

    def element_ids(self, subject: Any) -> Sequence[str | None]:
        """The elements that an event's subject stands for. Only the top node of a Behavior3 tree has several."""
        return [self._variable_ids.get(subject) if isinstance(subject, str) else subject and subject.element_id]

    def add_frame(self, frame: FrameT) -> None:
        """Gives it the events since the last one."""
        frame.emitted = tuple(self.emitted)
        self.emitted.clear()
        self.history.append(frame)
        if frame.number >= 0:
            self.frames.append(frame)

    def mark_unfinished(self) -> None:
        """Takes back the frame that was added last, and keeps it as `unfinished`."""
        frame = self.unfinished = self.history.pop()
        if frame.number >= 0:
            self.frames.pop()
        self.emitted += frame.emitted

    def end_with(self, thrown: Exception, phase: str, frame: int) -> None:
        causes = [*map(str, thrown.args[:1]), *_user_methods(thrown)[-1:]]
        self.error = Thrown(type(thrown).__name__, phase, frame, ", ".join(causes))

    def place_text(self, step: int | None) -> str:
        """Says when and where an exception ended the run: `in frame 215, in Howl`."""
        when = "during set-up" if step is None or step < 0 else f"in {self.step_name} {step}"
        return f"{when}, in {node.label}" if (node := self.stopped_in) and node.label else when

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as a recorded case holds it."""

    def _last_open(self) -> Any:
        """The subject of the last `start` since the last frame that has had no `end`, where those nest."""
        started = []
        for kind, subject, _ in triples(self.emitted):
            if kind == "start":
                started.append(subject)
            elif kind == "end":
                del started[-1:]
        return started[-1] if started else None

    def _events(self, step: int, emitted: Sequence[Any], skipped: Container[str]) -> list[Event]:
        return [
            Event(step, kind, element, (subject, value) if kind == "value" else value)
            for kind, subject, value in triples(emitted)
            if kind not in skipped
            for element in self.element_ids(subject)
        ]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {len(self.frames)} frames, {self.error or self.active or self.variables}>"


def _user_methods(thrown: Exception) -> list[str]:
    """Names the user's functions that an exception passed through, from the outermost in."""
    found, step = [], thrown.__traceback__
    while step:
        package, code = str(step.tb_frame.f_globals.get("__name__")).partition(".")[0], step.tb_frame.f_code
        if package not in ("pyruntime", "unity_bridge") and package not in sys.stdlib_module_names:
            found.append(f"in {code.co_qualname} ({code.co_filename}:{step.tb_lineno})")
        step = step.tb_next
    return found


def triples(emitted: Sequence[Any]) -> Iterator[tuple[str, Any, Any]]:
    items = iter(emitted)
    return zip(items, items, items, strict=True)
