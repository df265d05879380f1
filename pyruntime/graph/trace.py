"""What one run of a graph did."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple

from pyruntime.dotnet import StackOverflowException, float_to_json
from pyruntime.running import Frame, Trace
from pyruntime.vars import Cell


class Call(NamedTuple):
    """A handler was entered. Tasks are given by fileID, and `port` is the caller's."""

    kind: Literal["sync", "pull"]
    task: int
    method: str
    caller: int
    port: str
    link: str
    """The element id of that port."""


class GraphTrace(Trace[Frame]):
    values: Sequence[Cell] = ()
    """Every variable's cell, hidden namesakes too."""

    @property
    def stopped_in(self) -> Any:
        return self._last_open()

    @property
    def calls(self) -> list[Call]:
        return [value for value in self.all_emitted()[2::3] if type(value) is Call]

    def all_emitted(self) -> list[Any]:
        return list(chain(*(frame.emitted for frame in self.frames), self.emitted))

    @property
    def variables(self) -> dict[str, Any]:
        first = {cell.name: cell.value for cell in reversed(self.values)}
        return {cell.name: first[cell.name] for cell in self.values}

    @property
    def overflowed(self) -> bool:
        """A stack overflow kills the C# process, so nothing else about such a run is known."""
        return self.error is not None and self.error.type == StackOverflowException.__name__

    def to_dict(self) -> dict[str, Any]:
        error = self.error and {"type": self.error.type, "phase": self.error.phase}
        if self.overflowed:
            return {"log": None, "calls": None, "values": None, "error": error}
        return {
            "log": [{"level": line.level, "message": line.message} for line in self.log],
            "calls": [{"kind": call.kind, "task": call.task, "method": call.method} for call in self.calls],
            "values": [_slots(cell) for cell in self.values],
            "error": error,
        }


def _slots(cell: Cell) -> dict[str, Any]:
    return {
        "name": cell.name,
        "type": cell.type.label,
        "bool": cell.b_value,
        "int": cell.i_value,
        "float": float_to_json(cell.f_value),
        "string": cell.s_value,
    }
