"""The arithmetic tasks. They read the float slot of any operand, so an Int reads as 0."""

import operator
from collections.abc import Callable
from typing import ClassVar

from pyruntime import dotnet
from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.schema import Vector2, Vector3
from pyruntime.vars import Cell, ValueType

FLOAT, OTHER = ValueType.FLOAT, ValueType.OTHER


class Arithmetic(Task, abstract=True):
    operands = ("A", "B")
    operation: ClassVar[Callable[[float, float], float]]
    null_operand: ClassVar[float]

    @computes("Result")
    def result(self, run: TaskRun) -> float:
        first, second = self.operands
        a, b = run.pull(first), run.pull(second)  # Both first: pulling B can change the cell that A returned.
        return type(self).operation(a.f_value if a else self.null_operand, b.f_value if b else self.null_operand)


class Add(Arithmetic, guid="27a2297c224334f47af5887ee1d74c03", csharp="Behaviours.Graph.Math.Add"):
    """Gives A + B. It takes Floats, and reads an Int as 0."""

    ports = (In("A", FLOAT, 1), In("B", FLOAT, 2), Out("Result", FLOAT, 0))
    operation, null_operand = operator.add, 0.0
    as_value, precedence = "{A} + {B}", 5


class Sub(Arithmetic, guid="1fe35abb007dac8418844d447bcad52d", csharp="Behaviours.Graph.Math.Sub"):
    """Gives A - B. It takes Floats, and reads an Int as 0."""

    ports = (In("A", FLOAT, 0), In("B", FLOAT, 1), Out("Result", FLOAT, 0))
    operation, null_operand = operator.sub, 0.0
    as_value, precedence = "{A} - {B}", 5


class Mul(Arithmetic, guid="2204568bf7c527a4db36aee29a9cadc9", csharp="Behaviours.Graph.Math.Mul"):
    """Gives A * B. It takes Floats, and reads an Int as 0."""

    ports = (In("A", FLOAT, 0), In("B", FLOAT, 1), Out("Result", FLOAT, 1))
    operation, null_operand = operator.mul, 1.0
    as_value, precedence = "{A} * {B}", 6


class Div(Arithmetic, guid="f3b1b50f9a2618b49aef8ddfc7af7b7b", csharp="Behaviours.Graph.Math.Div"):
    """Returns A + B, not A / B, because the C# task does."""

    ports = (In("A", FLOAT, 0), In("B", FLOAT, 1), Out("Sync", order=0), Out("Result", FLOAT, 0))
    operation, null_operand = operator.add, 1.0
    pitfall = "Div adds its operands"
    as_value = "Div({A}, {B})"


class Pow(Arithmetic, guid="812a1e7b25a9e84418e263adeae58cfc", csharp="Behaviours.Graph.Math.Pow", title="Mul"):
    """Gives A raised to Power. It takes Floats, and reads an Int as 0."""

    ports = (In("A", FLOAT, 1), In("Power", FLOAT, 2), Out("Result", FLOAT, 1))
    operands = ("A", "Power")
    operation, null_operand = dotnet.power, 1.0
    as_value = "Pow({A}, {Power})"


class Random(Task, guid="10e17b3293e219a43a343bd7f77f5b0d", csharp="Behaviours.Graph.Math.Random"):
    ports = (In("a", OTHER, 0), In("b", OTHER, 1), Out("result", OTHER, 0))
    pitfall = "Random gives no value: its port is `result`, but its handler is `Result`"
    as_value = "Random({a}, {b})"

    @handles("Result")
    def draw(self, run: TaskRun) -> Cell:
        a, b = run.pull("a"), run.pull("b")
        low, high = run.not_null(a, "the input a gave no value"), run.not_null(b, "the input b gave no value")
        cell: Cell = run.memory.setdefault("result", Cell.typed(OTHER))
        if low.type != high.type:
            return cell
        if low.type == FLOAT:
            return cell.hold(run.random.range_float(low.f_value, high.f_value))
        if low.type == ValueType.INTEGER:
            return cell.hold(run.random.range_int(low.i_value, high.i_value))
        if low.type in (ValueType.VECTOR2, ValueType.VECTOR3):
            if low.p_value is None or high.p_value is None:
                raise dotnet.NullReferenceException(f"{self.title}: a vector variable holds no vector")
            vector = Vector2 if low.type == ValueType.VECTOR2 else Vector3
            return cell.hold(vector(*map(run.random.range_float, low.p_value.astuple(), high.p_value.astuple())))
        return cell
