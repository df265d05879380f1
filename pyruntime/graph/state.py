"""What one run owns, and the part of it that a handler sees."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import NullReferenceException, StackOverflowException, new_rounder
from pyruntime.errors import UnknownVariableError, not_found
from pyruntime.graph.linking import Link, Wiring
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
from pyruntime.running.events import Emit
from pyruntime.running.trace import RoutineLine
from pyruntime.schema import AssetRef
from pyruntime.vars import Cell, ValueType
from pyruntime.vars.model import SLOTS

if TYPE_CHECKING:
    from pyruntime.graph.program import Program

VariableDefinition = tuple[ValueType, str, Any, str]
"""A variable's type, the slot of that type, its first value and its name."""

CELL_STATE = ("type", "b_value", "i_value", "f_value", "s_value", "p_value")
_FLOAT = ValueType.FLOAT


class Host:
    """The game around a graph. This one notes what was spawned; subclass it to do more."""

    def __init__(self) -> None:
        self.spawned: list[AssetRef] = []

    def instantiate(self, prefab: AssetRef) -> object:
        """Returns the clone."""
        self.spawned.append(prefab)
        return prefab


class WatchedCell(Cell):
    """A variable of a run that someone listens to. A handler writes straight into the cell."""

    emit: Emit | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if self.emit and name == SLOTS.get(self.type, "p_value"):
            self.emit(("value", self.name, self.value))


class GraphRun(Agent[GraphTrace]):
    """One running instance of a graph. `Plan.create` makes it."""

    host: Host

    def __init__(self, program: "Program", trace: GraphTrace | None, options: AgentOptions) -> None:
        super().__init__(trace, **options)
        self._program, self.indexes = program, program.graph.indexes
        self.host = Host() if self.host is None else self.host
        self.values: list[Cell] = []
        for value_type, slot, value, name in program.graph.variables:
            if self.emit:
                cell: Cell = WatchedCell()  # Its first value is no event.
                vars(cell).update({"type": value_type, "name": name, slot: value, "emit": self.emit})
            else:
                cell = Cell()
                cell.type, cell.name = value_type, name
                setattr(cell, slot, value)
            self.values.append(cell)
        self.cells: dict[int, Cell] = {}
        self.memories: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self.rounder = new_rounder()
        self.depth, self._safe_depth = 0, SHALLOW_DEPTH
        if trace:
            trace.values = self.values

    @property
    def variables(self) -> dict[str, Any]:
        return {cell.name: self[cell.name] for cell in self.values}

    @property
    def calls(self) -> list[Call]:
        """Empty unless the run keeps a trace."""
        return self.recording.calls if self.recording else []

    def start(self) -> None:
        """Fires Start. Raises the `DotNetException` that the C# would. A second start keeps variables and memory."""
        program, self.started = self._program, False
        if (entry := program.graph.entry) is None:
            raise NullReferenceException("the graph has no Start node")
        if program.is_due:
            program.compile_if_possible()
        if self.emit:
            self.emit(("start", entry.subject, None))
        if program.unchecked and program.most_calls <= self.max_calls:
            program.unchecked(self)
        else:
            self._start_within_limits(entry)
        self.started = True
        if self.emit:
            self.emit(("end", entry.subject, None))

    def _start_within_limits(self, entry: Wiring) -> None:
        self.calls_left, self.depth = self.max_calls, 0
        try:
            if compiled := self._program.functions.get(entry):
                compiled(self)
            else:
                entry.method(entry.task, TaskRun(self, entry))
        except RecursionError:
            raise StackOverflowException("a handler calls itself without end") from None
        self._program.note_calls(self.max_calls - self.calls_left)

    def update(self, dt: float) -> None:
        """One frame of `dt` seconds. As in a `Flowgraph`, the first starts the graph; the rest do nothing."""
        if not self.started:
            self.start()
            dt = 0.0
        if trace := self.recording:
            self.time += dt
            self._record(Frame(), (), trace.frames[-1].values if trace.frames and not trace.emitted else self.variables)
        self.frame += 1

    def follow(self, link: Link) -> Cell | None:
        """Calls the handler at the far end."""
        target, emit = link.target, self.emit
        if link.calls:
            self.descend(link.calls, link.depth)
        if emit:
            emit(link.start or link.make_start_event())
        if target in self._program.functions:
            result = self._program.functions[target](self)
        else:
            result = target.method(target.task, TaskRun(self, target))
            if result is not None and not isinstance(result, Cell):
                result = self.result(target, result)
        if emit:
            emit(("end", target.subject, result.content() if result and link.kind == "pull" else None))
        self.depth -= link.depth
        return result

    def descend(self, calls: int, depth: int) -> None:
        """Counts a link against both limits."""
        self.depth += depth
        self.calls_left -= calls
        if self.depth > self._safe_depth:
            if self.depth > MAX_DEPTH:
                raise StackOverflowException(f"the graph has a cycle, or a chain deeper than {MAX_DEPTH:,} nodes")
            allow_deep_recursion()
            self._safe_depth = MAX_DEPTH
        if self.calls_left < 0:
            raise too_many_calls(self.max_calls)

    def result(self, wiring: Wiring, value: Any) -> Cell:
        """Puts what a handler gives into its task's one cell."""
        if (cell := self.cells.get(wiring.slot)) is None:
            cell = self.cells[wiring.slot] = Cell()
            cell.type = _FLOAT
        if not wiring.handler.computed:
            return cell.hold(value)
        rounder = self.rounder
        rounder[0] = value
        cell.f_value = rounder[0]
        return cell

    def __getitem__(self, name: str) -> Any:
        return self._variable(name).value

    def __setitem__(self, name: str, value: Any) -> None:
        self._variable(name).value = value

    def _variable(self, name: str) -> Cell:
        if name not in self.indexes:
            raise not_found("variable", name, self.indexes, UnknownVariableError)
        return self.values[self.indexes[name]]

    def _save(self) -> tuple[Hashable, Any]:
        slots = [[getattr(cell, slot) for slot in CELL_STATE] for cell in self.values]
        # Compiled code does without some cells, so a checkpoint must too, or it would depend on which form has run.
        kept = self.cells.keys() - self._program.graph.survey.private_slots if self.cells else ()
        cells = {slot: self.cells[slot] for slot in sorted(kept)}
        memories = {slot: memory for slot, memory in sorted(self.memories.items()) if memory}
        return self.started, (slots, cells, memories)

    def _load(self, state: Any, memory: Any) -> None:
        self.started, (slots, self.cells, memories) = state, memory
        self.memories = defaultdict(dict, memories)
        for cell, saved in zip(self.values, slots, strict=True):
            vars(cell).update(zip(CELL_STATE, saved, strict=True))

    def _shared(self) -> Sequence[object]:
        return [*super()._shared(), *self.values]


class TaskRun:
    """One task in one run: `RuntimeTaskData`. The run keeps none, since that cycle would delay freeing its cells."""

    __slots__ = ("_wiring", "graph")

    def __init__(self, graph: GraphRun, wiring: Wiring) -> None:
        self.graph, self._wiring = graph, wiring

    @property
    def memory(self) -> dict[str, Any]:
        """A dictionary of the task's own, which lasts as long as the run."""
        return self.graph.memories[self._wiring.slot]

    def fire(self, output: str) -> None:
        """Runs the chain on the execution `output` of this title to its end: the C#'s `sync`."""
        if link := self._wiring.outputs.get(output):
            self.graph.follow(link)
        else:
            self.graph.write_log(unbound(self._wiring.task.title, "output", output))

    def pull(self, input: str) -> Cell | None:
        """Works out the value at the `input` of this title, afresh each time: the C#'s `getValue`."""
        if link := self._wiring.inputs.get(input):
            return self.graph.follow(link)
        self.graph.write_log(unbound(self._wiring.task.title, "input", input))
        return None

    def require(self, input: str) -> Cell:
        """`pull`, for a handler whose C# uses the cell without checking it for null."""
        return self.not_null(self.pull(input), f"the input {input} gave no value")

    def not_null(self, cell: Cell | None, cause: str) -> Cell:
        if cell is None:
            raise NullReferenceException(f"{self._wiring.task.title}: {cause}")
        return cell

    def is_linked(self, output: str) -> bool:
        return output in self._wiring.outputs

    def result(self, value: Any) -> Cell:
        """Puts a value into the task's one cell. Whoever still holds that cell sees the new value, as in the C#."""
        return self.graph.result(self._wiring, value)

    def constant(self, value: Any) -> Cell:
        """The task's one cell, which gets the value only once in a run. A change that a holder makes to it lasts."""
        cells, slot = self.graph.cells, self._wiring.slot
        if slot not in cells:
            cells[slot] = Cell.of(value)
        return cells[slot]

    def variable(self, name: str) -> Cell | None:
        """The cell of the variable with this `name`, or None. Of several with one name, it is the first."""
        index = self.graph.indexes.get(name)
        return None if index is None else self.graph.values[index]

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
    """The warning for a port with no link. The C# logs one at the end of every chain, so that one is routine."""
    return (RoutineLine if side == "output" else LogLine)("warning", f"{title}:: There is no {side} named {port}")
