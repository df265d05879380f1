"""The tasks that reach outside the graph."""

from pyruntime.dotnet import ArgumentException
from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.schema import AssetRef
from pyruntime.vars import Cell, ValueType


class LogValue(Task, guid="a8b1731cc7eb3f74996d7d8b10ad903b", csharp="Behaviours.Graph.LogValue"):
    """Writes a value to the console."""

    ports = (In("Sync", order=0), In("Value", ValueType.OTHER), Out("Sync", order=0))
    as_step = "Log {Value}"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        cell = run.pull("Value")
        run.log("Value is NULL" if cell is None else f"Value : {cell.type.label} = {cell.text()}")
        run.fire("Sync")


class Spawn(Task, guid="254b38512d4160040a3a3e85ea2e590b", csharp="Behaviours.Graph.Unity.Spawn"):
    """Makes a copy of a prefab. Its `gameObject` output gives nothing, and `OnFailed` never fires."""

    ports = (In("Sync", order=0), Out("Sync", order=0), Out("OnFailed"), Out("gameObject", ValueType.OTHER, order=2))
    as_step = "Spawn {prefab}"
    as_value = "spawned {prefab}"

    prefab: AssetRef | None

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        if self.prefab is None:
            raise ArgumentException(f"{self.title}: there is no prefab to spawn")
        clone = run.memory["clone"] = Cell.typed(ValueType.OTHER)
        clone.p_value = run.host.instantiate(self.prefab)
        run.emit("spawn", self.prefab)
        run.fire("Sync")

    @computes("Value")  # As in the C#, this is not the name of the port.
    def clone(self, run: TaskRun) -> Cell | None:
        return run.memory.get("clone")
