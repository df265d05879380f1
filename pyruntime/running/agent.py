"""One running instance of a plan."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Generic, TypedDict, TypeVar

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError
from pyruntime.randomness import RandomSource
from pyruntime.running.checkpoints import Checkpoint, Frozen
from pyruntime.running.events import HEARD_KINDS, Emit, Listener
from pyruntime.running.limits import MAX_CALLS
from pyruntime.running.observing import Tap
from pyruntime.running.trace import Frame, LogLine, Trace

TraceT = TypeVar("TraceT", bound=Trace[Any])


class AgentOptions(TypedDict, total=False):
    """The docstring of `BasePlan.create` describes each."""

    seed: int | None
    random: RandomSource | None
    host: Any
    blackboard: Blackboard | None
    max_calls: int
    listener: Listener | None


class Agent(ABC, Generic[TraceT]):
    """Owns its variables, memory, log and random source. `agent["name"]` reads or sets a variable."""

    started = False
    frame = 0
    """The number of the step that is under way, or that comes next."""
    time = 0.0
    """Kept only while recording."""

    def __init__(
        self,
        trace: TraceT | None,
        *,
        seed: int | None = None,
        random: RandomSource | None = None,
        host: Any = None,
        blackboard: Blackboard | None = None,
        max_calls: int = MAX_CALLS,
        listener: Listener | None = None,
    ) -> None:
        self.recording, self._listener = trace, listener
        self.random = random or RandomSource(seed, record=trace is not None)
        self.host, self.blackboard = host, blackboard or Blackboard()
        self.max_calls = self.calls_left = max_calls
        self.log: list[LogLine] = trace.run_log if trace else []
        self.emit: Emit | None = self._tell_listener if listener else trace.emitted.extend if trace else None
        """None while nobody listens, so that a runner pays only for the test."""
        if trace:
            trace.draws, self.random.emit = self.random.draws, trace.emitted.extend

    @property
    def trace(self) -> TraceT:
        if self.recording is None:
            raise BridgeError("this agent keeps no trace", help="make it with plan.record, not plan.create")
        return self.recording

    @property
    @abstractmethod
    def variables(self) -> dict[str, Any]:
        """Each variable's value, by name."""

    @abstractmethod
    def __getitem__(self, name: str) -> Any: ...

    @abstractmethod
    def __setitem__(self, name: str, value: Any) -> None: ...

    def write_log(self, line: LogLine) -> None:
        self.log.append(line)
        if self.emit:
            self.emit(("log", None, line))

    def record_unfinished(self, dt: float) -> None:
        """Gives the trace the step that an exception has ended, in the systems whose frames can show part of one."""

    def checkpoint(self) -> Checkpoint:
        """The agent's state between two steps, with its blackboard but without its host."""
        state, memory = self._save()
        scopes = self.blackboard.scopes
        frozen = Frozen((memory, scopes), self._shared()) if memory or any(scopes) else None
        history = self.frame, self.time, [tuple(entries) for entries in self._records()]
        return Checkpoint(self, (state, self.random.position), frozen, history)

    def rewind(self, checkpoint: Checkpoint) -> None:
        """Goes to any `checkpoint` that this agent made, an earlier or a later one. Its log and trace go there too."""
        if checkpoint.agent is not self:
            raise BridgeError("an agent can only rewind to a checkpoint of its own")
        memory, self.blackboard.scopes = checkpoint.memory.thaw() if checkpoint.memory else (None, ({}, {}))
        state, self.random.position = checkpoint.state
        self._load(state, memory)
        self.frame, self.time, records = checkpoint.history
        for entries, saved in zip(self._records(), records, strict=True):
            entries[:] = saved

    @abstractmethod
    def _save(self) -> tuple[Hashable, Any]:
        """Returns the runner's own state, which is hashable, and the memory of users' code, which will be copied."""

    @abstractmethod
    def _load(self, state: Any, memory: Any) -> None:
        """Takes back what `_save` gave. An empty memory may come back as None."""

    def _shared(self) -> Sequence[object]:
        """The objects that a memory may hold, and that must not be copied with it."""
        return self, self.host, self.blackboard

    def _records(self) -> list[list[Any]]:
        trace = self.recording
        return [self.log, self.random.draws, *((trace.frames, trace.history, trace.emitted) if trace else ())]

    def _record(self, frame: Frame, active: Sequence[Any], values: dict[str, Any], status: Any = None) -> None:
        """Fills in a frame, and adds it to the trace."""
        frame.number, frame.time = self.frame, self.time
        frame.status, frame.active, frame.values = status, active, values
        self.trace.add_frame(frame)

    def _tell_listener(self, event: tuple[str, Any, Any]) -> None:
        if self.recording:
            self.recording.emitted.extend(event)
        if type(self._listener) is Tap:
            self._listener.hear(self.frame, event)
        if event[0] in HEARD_KINDS and self._listener:
            self._listener(event[0], event[1])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.variables}>"
