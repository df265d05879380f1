"""The Graph Window's list of variables."""

from typing import Any

from pyruntime.graph.expressions import Variable
from pyruntime.vars import ILayer, ValueType


class VariableEditor(ILayer, abstract=True):
    variable_key, first_namesake_wins = "valueId", True

    def var(self, name: str, value: Any = None, *, type: ValueType | None = None) -> Variable:
        """Adds a variable, of the value's type unless `type` says otherwise. With a name alone, finds one."""
        return Variable(self._found_or_declared(name, value, type), self)
