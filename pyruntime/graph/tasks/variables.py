"""The tasks that read and write the graph's variables."""

from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.vars import Cell, ValueType


class VariableTask(Task, abstract=True):
    value_id: str

    def identity(self) -> str:
        return self.value_id


class Var(VariableTask, guid="8e18ee040c40be94bbcd3789f2a4da87", csharp="Behaviours.Graph.Var"):
    """Gives the value of a variable."""

    ports = (Out("value", ValueType.OTHER),)
    as_value = "{value_id!s}"

    @computes("value")
    def read(self, run: TaskRun) -> Cell | None:
        return run.variable(self.value_id)


class VarFloat(VariableTask, guid="0080cebd5ef18934b8c2ce1f5fd72fc2", csharp="Behaviours.Graph.VarFloat"):
    """Gives or sets the value of a Float variable.

    Set writes the float slot, whatever the types of the value and the variable.
    """

    ports = (In("Set", order=0), In("Value", ValueType.FLOAT), Out("Sync", order=0), Out("Value", ValueType.FLOAT))
    as_step = "Set {value_id!s} = {Value}"
    as_value = "{value_id!s}"

    @computes("Value")
    def read(self, run: TaskRun) -> Cell | None:
        return run.variable(self.value_id)

    @handles("Set")
    def write(self, run: TaskRun) -> None:
        value = run.require("Value")
        variable = run.not_null(run.variable(self.value_id), f"there is no variable {self.value_id!r}")
        variable.f_value = value.f_value
        run.fire("Sync")


class SetVar(VariableTask, guid="80c0d99bf776b4540a3181c67a42e612", csharp="Behaviours.Graph.SetVar", title="Set Var"):
    ports = (In("Sync", order=0), In("value", ValueType.OTHER), Out("Sync", order=0))
    pitfall = "SetVar writes no variable, and the chain stops before it"
    as_step = "SetVar {value_id!s} = {value}"

    @handles("Set")
    def write(self, run: TaskRun) -> None:
        run.pull("value")
        run.fire("Sync")
