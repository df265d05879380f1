"""What one run owns, and the part of it that a handler sees."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import NullReferenceException, StackOverflowException
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.graph.trace import Call, GraphTrace
from pyruntime.randomness import RandomSource
from pyruntime.running import (
    MAX_DEPTH,
    SHALLOW_DEPTH,
    Agent,
    AgentOptions,
    Frame,
    Level,
    LogLine,
    allow_deep_recursion,
    too_many_calls,
)
from pyruntime.running.events import Emit, Subject
from pyruntime.running.trace import RoutineLine
from pyruntime.schema import AssetRef
from pyruntime.vars import Cell
from pyruntime.vars.model import SLOTS

Pull = Callable[["GraphRun"], Cell | None]

_CELL_STATE = ("type", "b_value", "i_value", "f_value", "s_value", "p_value")


class Host:
    """The game around a graph. This one notes what was spawned; subclass it to do more."""

    def __init__(self) -> None:
        self.spawned: list[AssetRef] = []

    def instantiate(self, prefab: AssetRef) -> object:
        """Returns the clone."""
        self.spawned.append(prefab)
        return prefab


class _WatchedCell(Cell):
    """A variable of a run that someone listens to. A handler writes straight into the cell."""

    emit: Emit | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if self.emit and name == SLOTS.get(self.type, "p_value"):
            self.emit(("value", self.name, self.value))


class Link(NamedTuple):
    """A bound port. The counts cover the computed handlers behind it, which therefore check no limits themselves."""

    enter: Pull
    calls: int = 1
    depth: int = 1


class Wiring(NamedTuple):
    """One task's place in a plan."""

    slot: int
    title: str
    subject: Subject
    outputs: dict[str, Link]
    inputs: dict[str, Link]


class GraphRun(Agent[GraphTrace]):
    """Made by `Plan.create`."""

    host: Host

    def __init__(
        self,
        variables: Sequence[tuple[Any, ...]],
        task_count: int,
        entry: Wiring | None,
        trace: GraphTrace | None,
        options: AgentOptions,
    ) -> None:
        super().__init__(trace, **options)
        self.host = Host() if self.host is None else self.host
        self.values = [(_WatchedCell if self.emit else Cell).typed(*variable) for variable in variables]
        self.by_name: Mapping[str, Cell] = {cell.name: cell for cell in reversed(self.values)}
        self.cells: list[Cell | None] = [None] * task_count
        self.memories: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self.rounder: memoryview[float] = memoryview(bytearray(4)).cast("f")
        """Storing a number here and reading it back is the fastest way to round it to float32."""
        self._entry, self._depth, self._safe_depth = entry, 0, SHALLOW_DEPTH
        for cell in self.values if self.emit else ():
            vars(cell)["emit"] = self.emit
        if trace:
            trace.values = self.values

    @property
    def variables(self) -> dict[str, Any]:
        return {cell.name: self.by_name[cell.name].value for cell in self.values}

    @property
    def calls(self) -> list[Call]:
        """Empty unless the run keeps a trace."""
        return self.recording.calls if self.recording else []

    def start(self) -> None:
        """Fires Start. Raises the `DotNetException` that the C# would. A second start keeps variables and memory."""
        if self._entry is None:
            raise NullReferenceException("the graph has no Start node")
        self.calls_left, self._depth, self.started = self.max_calls, 0, False
        if self.emit:
            self.emit(("start", self._entry.subject, None))
        try:
            TaskRun(self, self._entry).fire("Sync")
        except RecursionError:
            raise StackOverflowException("a handler calls itself without end") from None
        self.started = True
        if self.emit:
            self.emit(("end", self._entry.subject, None))

    def update(self, dt: float) -> None:
        """One frame. As the `Flowgraph` component does, the first starts the graph, and the others do nothing."""
        if not self.started:
            self.start()
            dt = 0.0
        if trace := self.recording:
            self.time += dt
            self._record(Frame(), (), trace.frames[-1].values if trace.frames and not trace.emitted else self.variables)
        self.frame += 1

    def follow(self, link: Link) -> Cell | None:
        enter, calls, depth = link
        self._depth += depth
        self.calls_left -= calls
        if self._depth > self._safe_depth:
            self._deepen()
        if self.calls_left < 0:
            raise too_many_calls(self.max_calls)
        result = enter(self)
        self._depth -= depth
        return result

    def _deepen(self) -> None:
        if self._depth > MAX_DEPTH:
            raise StackOverflowException(f"the graph has a cycle, or a chain deeper than {MAX_DEPTH:,} nodes")
        allow_deep_recursion()
        self._safe_depth = MAX_DEPTH

    def __getitem__(self, name: str) -> Any:
        return self._variable(name).value

    def __setitem__(self, name: str, value: Any) -> None:
        self._variable(name).value = value

    def _variable(self, name: str) -> Cell:
        if name not in self.by_name:
            raise BridgeError(f"there is no variable {name!r}; {did_you_mean(str(name), self.by_name)}")
        return self.by_name[name]

    def _save(self) -> tuple[Hashable, Any]:
        slots = [[getattr(cell, slot) for slot in _CELL_STATE] for cell in self.values]
        return self.started, (slots, self.cells, dict(self.memories))

    def _load(self, state: Any, memory: Any) -> None:
        self.started, (slots, self.cells, memories) = state, memory
        self.memories = defaultdict(dict, memories)
        for cell, saved in zip(self.values, slots, strict=True):
            vars(cell).update(zip(_CELL_STATE, saved, strict=True))

    def _shared(self) -> Sequence[object]:
        return [*super()._shared(), *self.values]


class TaskRun:
    """One task in one run: `RuntimeTaskData`. The run keeps none, since that cycle would delay freeing its cells."""

    __slots__ = ("_wiring", "graph")

    def __init__(self, graph: GraphRun, wiring: Wiring) -> None:
        self.graph, self._wiring = graph, wiring

    @property
    def memory(self) -> dict[str, Any]:
        """The task's own, for as long as the run lasts."""
        return self.graph.memories[self._wiring.slot]

    def fire(self, output: str) -> None:
        """Runs the chain on an execution output to its end: `sync`."""
        if link := self._wiring.outputs.get(output):
            self.graph.follow(link)
        else:
            self.graph.write_log(unbound(self._wiring.title, "output", output))

    def pull(self, input: str) -> Cell | None:
        """Works out the value at an input, afresh each time: `getValue`."""
        if link := self._wiring.inputs.get(input):
            return self.graph.follow(link)
        self.graph.write_log(unbound(self._wiring.title, "input", input))
        return None

    def require(self, input: str) -> Cell:
        """`pull`, for a handler whose C# uses the cell without checking it for null."""
        return self.not_null(self.pull(input), f"the input {input} gave no value")

    def not_null(self, cell: Cell | None, cause: str) -> Cell:
        if cell is None:
            raise NullReferenceException(f"{self._wiring.title}: {cause}")
        return cell

    def is_linked(self, output: str) -> bool:
        return output in self._wiring.outputs

    def result(self, value: Any) -> Cell:
        """Puts a value into the task's one cell. Whoever still holds that cell sees the new value, as in the C#."""
        cells, slot = self.graph.cells, self._wiring.slot
        cell = cells[slot] = cells[slot] or Cell()
        return cell.hold(value)

    def variable(self, name: str) -> Cell | None:
        """The variable's own cell. With duplicate names, the first."""
        return self.graph.by_name.get(name)

    def log(self, message: str, level: Level = "log") -> None:
        self.graph.write_log(LogLine(level, message))

    def emit(self, kind: str, value: Any) -> None:
        """Adds an event of this task to the trace, if there is one."""
        if self.graph.emit:
            self.graph.emit((kind, self._wiring.subject, value))

    @property
    def random(self) -> RandomSource:
        return self.graph.random

    @property
    def host(self) -> Host:
        return self.graph.host

    @property
    def blackboard(self) -> Blackboard:
        return self.graph.blackboard


def unbound(title: str, side: str, port: str) -> LogLine:
    """The C# warns of the unlinked output at the end of every chain, however sound."""
    return (RoutineLine if side == "output" else LogLine)("warning", f"{title}:: There is no {side} named {port}")
