"""Builds an ordinary trace from the events that the C# sends. Each system adds its own kinds of event."""

import re
from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, Generic

from pyruntime.dotnet import StackOverflowException
from pyruntime.randomness import RandomSource
from pyruntime.running import AgentOptions, Frame, LogLine, Scenario, Thrown
from pyruntime.running.agent import TraceT
from pyruntime.running.cues import SET, Command, InputName
from pyruntime.running.observing import sink_for
from pyruntime.running.trace import RoutineLine
from pyruntime.schema import Serialized, Vector2, Vector3
from pyruntime.vars import Cell, ValueType
from pyruntime.vars.model import SLOTS, ILayer
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.scenario import FrameReader
from pyruntime.vars.services import ServiceRun, period_of
from pyruntime.vars.variables import OFFSETS, SETTERS, Slots, VariableTable
from unity_bridge.assets.externals import Externals
from unity_bridge.live.documents import Document
from unity_bridge.live.errors import exception_named
from unity_bridge.live.stubs import RemoteComponent, RemoteRandom
from unity_bridge.live.world import World


class AssertionLine(LogLine):
    """The error that a failed `Debug.Assert` logs. Only an editor build has assertions."""

    __slots__ = ()


class Playback(Generic[TraceT]):
    """The method `on_KIND` takes each event of that kind, as the system's `Agent.cs` emits it."""

    routine: ClassVar[re.Pattern[str] | None] = None
    """The lines that the package logs on every run, however sound."""
    first_frame: ClassVar[int] = 0

    def __init__(self, plan: "LivePlan", trace: TraceT, reader: FrameReader, options: AgentOptions) -> None:
        model, self._world, self._stubs = plan._model, plan._world, plan._stubs
        self.model: Any = model
        self._stub_runs: dict[int, Any] = {}
        self.trace, self.host, self.dt = trace, options.get("host"), reader.dt
        self.random = options.get("random") or RandomSource(options.get("seed"), record=True)
        trace.draws, trace.set_up_log = self.random.draws, []
        cues = list(reader.cues(None))
        self.steps: Sequence[float] = [cue.advance.arguments[0] for cue in cues]
        commands = {str(number): list(cue.inputs) for number, cue in enumerate(cues) if cue.inputs}
        commands = self.scheduled({"before": list(reader.before_start), **commands})
        types = {name: variable.type for name, variable in model.bound_variables().items()}
        self.inputs: Mapping[str, Any] = {
            when: [_as_call(each, types) for each in listed] for when, listed in commands.items()
        }
        self._commands = deque(each for listed in commands.values() for each in listed)
        self._times = list(accumulate(self.steps if self.first_frame else [0.0, *self.steps[1:]]))
        self._draws_told, self._is_built = 0, False
        self.cells: list[Cell] = []
        self.slots: Slots = []
        self.values: dict[str, Any] = {}

    def scheduled(self, commands: dict[str, list[Command]]) -> dict[str, list[Command]]:
        return commands

    def hear(self, events: list[list[Any]]) -> None:
        for kind, *details in events:
            getattr(self, f"on_{kind}")(*details)

    def overflow(self) -> bool:
        return False

    def call_stub(self, file_id: int, instance: int, method: str, dt: float, variables: list[Any]) -> Document:
        stub = self._stubs[file_id]
        self.show_stubs(variables)
        if instance not in self._stub_runs:
            self._stub_runs[instance] = self.new_stub_run(stub)
        return self.run_stub(stub, method, self._stub_runs[instance], dt)

    def new_stub_run(self, stub: Any) -> Any:
        """The `run` that a stub gets in one instance. This one is for a service."""
        return ServiceRun(self.remote, stub.node, stub, period_of(stub.ticks_per_second))

    def run_stub(self, stub: Any, method: str, run: Any, dt: float) -> Document:
        """The hooks have the names of the C#'s methods, and their results those of its enums' members."""
        result = stub.update(run, dt) if method == "update" else getattr(stub, method)(run)
        return {"result": None if result is None else result.name}

    def show_stubs(self, variables: list[list[Any]]) -> None:
        """Lets the stubs see the variables as the C# now has them."""
        self.remote.slots[:] = slots_of(variables)

    def ask_back(self, call: str, *arguments: Any) -> Any:
        answer = self._world.ask_back(call, *arguments)
        self.show_stubs(answer["variables"])
        if "throws" in answer:
            raise exception_named(answer["throws"])
        return answer["result"]

    @property
    def remote_options(self) -> AgentOptions:
        return {"host": self.host, "random": RemoteRandom(self._world.random_of, self.ask_back)}

    @cached_property
    def remote(self) -> Any:
        """The agent that stubs see."""
        return RemoteComponent(VariableTable(self.model.values), self.remote_options, self.ask_back)

    def emit(self, kind: str, subject: Any, value: Any = None) -> None:
        self.trace.emitted += kind, subject, value

    def record(self, frame: Frame, number: int, active: Sequence[Any], status: Any = None) -> None:
        if number >= len(self.steps):  # In a scene, another asset's scenario can be longer.
            return
        frame.number, frame.time = number, self._times[number] if number >= 0 else 0.0
        frame.active, frame.status, frame.values = active, status, self.values
        self.trace.add_frame(frame)
        if self.trace.error:
            self.trace.mark_unfinished()

    def on_built(self) -> None:
        self._is_built = True

    def on_input(self) -> None:
        self.emit("input", None, self._commands.popleft())

    def on_draw(self) -> None:
        self.emit("draw", None, self.random.draws[self._draws_told])
        self._draws_told += 1

    def on_log(self, level: str, message: str, frame: int | None) -> None:
        line = log_line(level, message, frame, self.routine)
        if self._is_built:
            self.trace.run_log.append(line)
            self.emit("log", None, line)
        else:
            self.trace.set_up_log = [*self.trace.set_up_log, line]

    def on_value(self, name: str, value: Any) -> None:
        self.emit("value", name, value)

    def on_variables(self, described: list[list[Any]]) -> None:
        self.cells, self.slots = list(map(cell_of, described)), slots_of(described)
        self.values = {cell.name: cell.value if cell.type in SLOTS else None for cell in self.cells}

    def on_error(self, name: str, phase: str, frame: int, detail: str) -> None:
        self.trace.error = Thrown(name, phase, frame, detail)


class LivePlan(LayerPlan[Any, Any, Any]):
    """A mixin for a system's `Plan`. It keeps that plan's scenarios and traces, and leaves the running to the C#."""

    playback: ClassVar[type[Playback[Any]]]

    def __init__(self, model: ILayer, world: World) -> None:
        self._world, self._other_files, self._sink = world, Externals(model.path), sink_for(model)
        saved = world.add(model)
        self._stubs = world.stub(saved, self._stub_for, self._stub_methods)
        self._build(saved)

    def _stub_methods(self, stub: Serialized) -> Sequence[str]:
        """The methods that the C# is to call on a stub. With none, the stub is a plain instance of its base class."""
        return ()

    def _read(self, scenario: Scenario, foreign: Container[InputName]) -> Any:
        self._scenario_stubs = scenario.get("stubs")  # The world has them.
        return super()._read(scenario, foreign)

    def _compile(self, model: Any) -> None:
        """Does nothing, unless a system's trace needs more than the model."""

    def _steps(self, reader: Any, trace: Any, options: AgentOptions) -> Iterator[None]:
        trace.notes += reader.notes
        self._world.join(self.playback(self, trace, reader, options))
        return self._world.frames()


def overflowed(phase: str, frame: int) -> Thrown:
    return Thrown(StackOverflowException.__name__, phase, frame, "the C# overflowed its stack")


def log_line(level: Any, message: str, frame: int | None, routine: re.Pattern[str] | None = None) -> LogLine:
    if level == "assert":
        return AssertionLine("error", message, frame)
    return (RoutineLine if routine and routine.search(message) else LogLine)(level, message, frame)


def slots_of(described: list[list[Any]]) -> Slots:
    return [slot for _, *slots, _ in described for slot in slots]


def content_of(sent: list[Any] | None) -> tuple[ValueType, Any] | None:
    """What `Cell.content` would give."""
    if sent is None:
        return None
    value_type, held = ValueType(sent[0]), sent[1]
    if isinstance(held, list):
        is_vector = bool(held) and isinstance(held[0], float)
        held = (Vector2 if len(held) == 2 else Vector3)(*held) if is_vector else list(map(content_of, held))
    return value_type, held


def cell_of(described: list[Any]) -> Cell:
    cell = _holding(content_of(described[-1])) or Cell()
    cell.name, cell.b_value, cell.i_value, cell.f_value, cell.s_value = described[:-1]
    return cell


def _holding(content: tuple[ValueType, Any] | None) -> Cell | None:
    return content and Cell.typed(
        content[0], list(map(_holding, content[1])) if isinstance(content[1], list) else content[1]
    )


def _as_call(command: Command, types: dict[str, ValueType]) -> list[Any]:
    """Turns a command into a call for the C#, which has a separate setter for each type of variable."""
    method, arguments = command
    return [SETTERS[OFFSETS[types[arguments[0]]]] if method == SET else method, *arguments]
