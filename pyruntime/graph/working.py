"""Our own tasks, which do what the package's If, Div, ForEach, SetVar and Random only promise.

Each has a C# twin, which `unity-bridge install` puts into a project. An input that is unlinked or of the wrong type
reads as false, 0 or no elements, and an unlinked execution output is passed over without a warning.
"""

import operator
from collections.abc import Callable
from typing import Any

from pyruntime.dotnet import INT32_RANGE, divide, float32
from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.vars import Cell, Operation, ValueType

BOOL, INTEGER, FLOAT, OTHER = ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT, ValueType.OTHER

COMPARISONS: dict[Operation, tuple[str, Callable[[Any, Any], bool]]] = {
    Operation.IS: ("==", operator.eq),
    Operation.IS_NOT: ("!=", operator.ne),
    Operation.IS_GREATER: (">", operator.gt),
    Operation.IS_GREATER_OR_EQUAL: (">=", operator.ge),
    Operation.IS_LESS: ("<", operator.lt),
    Operation.IS_LESS_OR_EQUAL: ("<=", operator.le),
}
FAMILIES = {INTEGER: "number", FLOAT: "number", BOOL: "Bool", ValueType.STRING: "text", OTHER: "text"}
"""Values can be compared with, and assigned to, others of their family."""


class WorkingTask(Task, abstract=True):
    """A task that a Unity project has only once it has been installed there."""


class Branch(WorkingTask, guid="8b290135d210e296bc49f33c2ef44311", csharp="UnityBridge.Tasks.Branch"):
    """Runs OnTrue or OnFalse, depending on Condition, and then Finished."""

    ports = (
        In("Sync", order=0),
        In("Condition", BOOL),
        Out("OnTrue", order=0),
        Out("OnFalse"),
        Out("Finished", order=2),
    )
    as_step = "Branch on {Condition}"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        if _truth(run.pull("Condition")):
            _fire(run, "OnTrue")
        else:
            _fire(run, "OnFalse")
        _fire(run, "Finished")


class Sequence(WorkingTask, guid="4e19b5f45093c5a1baaff14782b1629a", csharp="UnityBridge.Tasks.Sequence"):
    """Runs its outputs one after another, from First to Finished."""

    ports = (
        In("Sync", order=0),
        Out("First", order=0),
        Out("Second", order=1),
        Out("Third", order=2),
        Out("Fourth", order=3),
        Out("Finished", order=4),
    )
    as_step = "Sequence"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        _fire(run, "First")
        _fire(run, "Second")
        _fire(run, "Third")
        _fire(run, "Fourth")
        _fire(run, "Finished")


SEQUENCE_ARMS = ("First", "Second", "Third", "Fourth")


class Loop(WorkingTask, guid="6ae6a78dea573dc8f9f600321ea8f922", csharp="UnityBridge.Tasks.Loop"):
    """Runs Tick once for each item of a list, and then Finished."""

    ports = (
        In("Sync", order=0),
        In("Array", ValueType.ARRAY),
        Out("Tick", order=0),
        Out("Value", OTHER),
        Out("Finished", order=2),
    )
    as_step, as_value = "Loop over {Array}", "item"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        array = run.pull("Array")
        for item in (array.items if array and array.type == ValueType.ARRAY else None) or ():
            run.memory["item"] = item
            _fire(run, "Tick")
        _fire(run, "Finished")

    @computes("Value")
    def item(self, run: TaskRun) -> Cell | None:
        return run.memory.get("item")


class Divide(WorkingTask, guid="a53d65bd45ab08b6e5182ddb6afb691d", csharp="UnityBridge.Tasks.Divide"):
    """Gives A / B, as a Float."""

    ports = (In("A", FLOAT, 0), In("B", FLOAT, 1), Out("Result", FLOAT, 0))
    as_value, precedence = "{A} / {B}", 6

    @handles("Result")
    def result(self, run: TaskRun) -> float:
        return divide(_number(run.pull("A")), _number(run.pull("B")))


class Compare(WorkingTask, guid="8df55c2537cc14b303b48a0cf225f6ba", csharp="UnityBridge.Tasks.Compare"):
    """Tells whether A is equal to, greater than or less than B.

    Numbers take all six operations; Bools and text take Is and IsNot. Anything else is false.
    """

    ports = (In("A", OTHER, 0), In("B", OTHER, 1), Out("Result", BOOL, 0))
    as_value, precedence = "{A} {symbol!s} {B}", 4

    operation: Operation

    @property
    def symbol(self) -> str:
        return COMPARISONS[self.operation][0] if self.operation in COMPARISONS else self.operation.label

    @handles("Result")
    def result(self, run: TaskRun) -> bool:
        (family, a), (other_family, b) = _comparable(run.pull("A")), _comparable(run.pull("B"))
        return can_compare(family, self.operation, other_family) and COMPARISONS[self.operation][1](a, b)


class And(WorkingTask, guid="11252013ab97d22c57e11a0fb5f28d14", csharp="UnityBridge.Tasks.And"):
    """Tells whether A and B are both true. It reads B only if A is true."""

    ports = (In("A", BOOL, 0), In("B", BOOL, 1), Out("Result", BOOL, 0))
    as_value, precedence = "{A} and {B}", 2

    @handles("Result")
    def result(self, run: TaskRun) -> bool:
        return _truth(run.pull("A")) and _truth(run.pull("B"))


class Or(WorkingTask, guid="d7628a495686f77ab80241d7e5ba5948", csharp="UnityBridge.Tasks.Or"):
    """Tells whether A or B is true. It reads B only if A is false."""

    ports = And.ports
    as_value, precedence = "{A} or {B}", 1

    @handles("Result")
    def result(self, run: TaskRun) -> bool:
        return _truth(run.pull("A")) or _truth(run.pull("B"))


class Not(WorkingTask, guid="2e5f52eedbeb047fdb9d7ed808f5f6b0", csharp="UnityBridge.Tasks.Not"):
    """Turns true into false, and false into true."""

    ports = (In("Value", BOOL, 0), Out("Result", BOOL, 0))
    as_value, precedence = "not {Value}", 3

    @handles("Result")
    def result(self, run: TaskRun) -> bool:
        return not _truth(run.pull("Value"))


class ToFloat(WorkingTask, guid="8070cf131188bf332c14c9751d5873b7", csharp="UnityBridge.Tasks.ToFloat"):
    """Turns an Int into a Float, which Add, Sub, Mul and Pow need."""

    ports = (In("Value", OTHER, 0), Out("Result", FLOAT, 0))
    as_value = "float({Value})"

    @handles("Result")
    def result(self, run: TaskRun) -> float:
        return _number(run.pull("Value"))


class SetVariable(
    VariableTask, WorkingTask, guid="3016931fde69c1e8fa54ed87ac7dadb9", csharp="UnityBridge.Tasks.SetVariable"
):
    """Sets a variable of any type.

    The variable keeps its type. A value that does not fit leaves it as it was, with a warning.
    """

    ports = (In("Sync", order=0), In("Value", OTHER), Out("Sync", order=0))
    as_step = "Set {value_id!s} = {Value}"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        value, variable = run.pull("Value"), run.variable(self.value_id)
        if variable is None:
            run.log(f"{self.title}:: There is no variable named {self.value_id}", "warning")
        elif value is None or not _assign(variable, value):
            run.log(f"{self.title}:: The value does not fit the variable {self.value_id}", "warning")
        _fire(run, "Sync")


class RandomRange(WorkingTask, guid="ff5862f0afda838bb6c84568102716b1", csharp="UnityBridge.Tasks.RandomRange"):
    """Gives a random number: from Min to below Max for two Integers, and otherwise a Float from Min to Max."""

    ports = (In("Min", OTHER, 0), In("Max", OTHER, 1), Out("Result", OTHER, 0))
    as_value = "RandomRange({Min}, {Max})"

    @handles("Result")
    def result(self, run: TaskRun) -> int | float:
        low, high = _exact(run.pull("Min")), _exact(run.pull("Max"))
        if isinstance(low, int) and isinstance(high, int):
            return run.random.range_int(low, high)
        return run.random.range_float(float32(low), float32(high))


def can_compare(family: str | None, operation: Operation, other_family: str | None) -> bool:
    allowed = COMPARISONS if family == "number" else (Operation.IS, Operation.IS_NOT)
    return family is not None and family == other_family and operation in allowed


def _fire(run: TaskRun, output: str) -> None:
    if run.is_linked(output):
        run.fire(output)


def _truth(cell: Cell | None) -> bool:
    return cell is not None and cell.type == BOOL and bool(cell.b_value)


def _exact(cell: Cell | None) -> float:
    return cell.value if cell and cell.type in (INTEGER, FLOAT) else 0.0


def _number(cell: Cell | None) -> float:
    return float32(_exact(cell))


def _comparable(cell: Cell | None) -> tuple[str | None, Any]:
    return (FAMILIES.get(cell.type), cell.value) if cell else (None, None)


def _assign(variable: Cell, value: Cell) -> bool:
    family = FAMILIES.get(variable.type)
    if family is None or family != FAMILIES.get(value.type):
        return False
    if variable.type == INTEGER:
        number = value.value
        if not INT32_RANGE.start <= number < INT32_RANGE.stop:
            return False
        variable.i_value = int(number)
    elif variable.type == FLOAT:
        variable.f_value = _number(value)
    elif variable.type == BOOL:
        variable.b_value = value.b_value
    else:
        variable.s_value = value.s_value
    return True
