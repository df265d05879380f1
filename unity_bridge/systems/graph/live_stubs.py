"""What the stub of a task sees of a graph that runs in the C#."""

from collections import defaultdict
from typing import Any

from pyruntime.graph import GraphTrace, Host, TaskRun
from pyruntime.graph.linking import Wiring
from pyruntime.graph.state import GraphRun, WatchedCell
from pyruntime.running import Agent, AgentOptions, LogLine
from pyruntime.schema import Vector2, Vector3
from pyruntime.vars import Cell
from pyruntime.vars.variables import OFFSETS, SETTERS
from unity_bridge.live.playback import cell_of
from unity_bridge.live.stubs import AskBack


class RemoteGraph(GraphRun):
    """Its variables are copies of the C#'s. A write to one goes there at once."""

    def __init__(self, trace: GraphTrace, options: AgentOptions, ask: AskBack) -> None:
        Agent.__init__(self, None, **options)
        self.recording, self.host, self.ask = trace, self.host or Host(), ask
        self.values, self.cells, self.memories = [], {}, defaultdict(dict)

    def show(self, variables: list[list[Any]]) -> None:
        """Updates the cells in place, since a stub may hold one."""
        self.values = self.values or [WatchedCell() for _ in variables]
        for cell, described in zip(self.values, variables, strict=True):
            vars(cell).update(vars(cell_of(described)), emit=self._send)
        self.indexes = {cell.name: index for index, cell in reversed(list(enumerate(self.values)))}

    def call(self, stub: Any, instance: int, port: str) -> list[Any] | None:
        """Runs a stub's handler, and gives its result as StubCall.cs takes it."""
        wiring = Wiring(stub, stub.handler(port), instance)
        result = wiring.method(stub, _RemoteTaskRun(self, wiring))
        return _slots(result if result is None or isinstance(result, Cell) else self.result(wiring, result))

    def write_log(self, line: LogLine) -> None:
        self.ask("log", line.level, line.message)

    def _send(self, event: tuple[str, Any, Any]) -> None:
        _, name, value = event
        self.ask(SETTERS[OFFSETS[self._variable(name).type]], name, value)


class _RemoteTaskRun(TaskRun):
    graph: RemoteGraph

    def fire(self, output: str) -> None:
        self.graph.ask("fire", output)

    def pull(self, input: str) -> Cell | None:
        described = self.graph.ask("pull", input)
        return cell_of(described) if described else None

    def is_linked(self, output: str) -> bool:
        return bool(self.graph.ask("is_linked", output))


def _slots(cell: Cell | None) -> list[Any] | None:
    if cell is None:
        return None
    held: Any = None if cell.items is None else [_slots(item) for item in cell.items]
    if isinstance(cell.p_value, Vector2 | Vector3):
        held = cell.p_value.astuple()
    return [int(cell.type), cell.b_value, cell.i_value, cell.f_value, cell.s_value, held]
