"""The constants. Each makes its cell once in a run."""

from typing import Any

from pyruntime.graph.handlers import computes
from pyruntime.graph.model import Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.schema import Vector2
from pyruntime.vars import Cell, ValueType


class Constant(Task, abstract=True):
    as_value = "{value}"

    def constant(self) -> Any:
        return vars(self)["value"]

    @computes("Value")
    def read(self, run: TaskRun) -> Cell:
        return run.constant(self.constant())


class ArrayConstant(Constant, abstract=True):
    ports = (Out("Value", ValueType.ARRAY),)
    as_value = "{values}"

    def constant(self) -> Any:
        return vars(self)["values"]


class Bool(Constant, guid="801efa7ad393ace41a46aa4f27f73dce", csharp="Behaviours.Graph.Const.Primitive.Bool"):
    """A constant: true or false."""

    ports = (Out("Value", ValueType.BOOL),)

    value: bool


class Int(Constant, guid="54e442d096c9bd04c8dd7c758052ff5b", csharp="Behaviours.Graph.Const.Primitive.Int"):
    """A constant whole number."""

    ports = (Out("Value", ValueType.INTEGER),)

    value: int


class Float(Constant, guid="01aad67c1e8b7ca41b79d783a9fc3b9b", csharp="Behaviours.Graph.Const.Primitive.Float"):
    """A constant number, which may have a fraction."""

    ports = (Out("Value", ValueType.FLOAT),)

    value: float


class String(Constant, guid="87cddc872f769764aa491d5b67cef2fd", csharp="Behaviours.Graph.Const.Primitive.String"):
    """A constant text."""

    ports = (Out("Value", ValueType.STRING),)

    value: str


class Vector2Const(
    Constant,
    guid="50d9b4e855c31134098014bc17edf548",
    csharp="Behaviours.Graph.Const.Primitive.Vector2Const",
    title="Vector2",
):
    """A constant pair of numbers, x and y."""

    ports = (Out("Value", ValueType.VECTOR2),)

    value: Vector2


class BoolArray(
    ArrayConstant, guid="0a49075931b35ea4d8d50fcec3672e38", csharp="Behaviours.Graph.Const.Array.BoolArray"
):
    """A constant list of Bools."""

    values: list[bool]


class IntArray(ArrayConstant, guid="3252950122567d04d9e9683f9ed3aa3f", csharp="Behaviours.Graph.Const.Array.IntArray"):
    """A constant list of whole numbers."""

    values: list[int]


class FloatArray(
    ArrayConstant, guid="4bd578947b861dd43bcfea7e9c3f81e2", csharp="Behaviours.Graph.Const.Array.FloatArray"
):
    """A constant list of Floats."""

    values: list[float]


class StringArray(
    ArrayConstant, guid="b49ce08a026b4b1408a86c26bff4192b", csharp="Behaviours.Graph.Const.Array.StringArray"
):
    """A constant list of texts."""

    values: list[str]
