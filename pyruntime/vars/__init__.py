"""Behaviour Vars: the variables and conditions that every Unity system here shares."""

from pyruntime.vars.cells import Cell, assignable
from pyruntime.vars.model import Condition, ILayer, Operand, Operation, Value, ValueType

__all__ = ["Cell", "Condition", "ILayer", "Operand", "Operation", "Value", "ValueType", "assignable"]
