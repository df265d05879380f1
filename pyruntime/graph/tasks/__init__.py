"""The package's 26 tasks, faults included. A class's `pitfall` says where the C# surprises."""

from pyruntime.graph.tasks.arithmetic import Add, Div, Mul, Pow, Random, Sub
from pyruntime.graph.tasks.constants import (
    Bool,
    BoolArray,
    Float,
    FloatArray,
    Int,
    IntArray,
    String,
    StringArray,
    Vector2Const,
)
from pyruntime.graph.tasks.effects import LogValue, Spawn
from pyruntime.graph.tasks.flow import Composite, Delay, End, ForEach, If, Start
from pyruntime.graph.tasks.variables import SetVar, Var, VarFloat

__all__ = [
    "Add", "Bool", "BoolArray", "Composite", "Delay", "Div", "End", "Float", "FloatArray", "ForEach", "If", "Int",
    "IntArray", "LogValue", "Mul", "Pow", "Random", "SetVar", "Spawn", "Start", "String", "StringArray", "Sub", "Var",
    "VarFloat", "Vector2Const",
]  # fmt: skip
