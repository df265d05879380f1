"""The Graph Window's list of variables."""

from typing import TYPE_CHECKING, Any

from pyruntime.errors import BridgeError
from pyruntime.graph.expressions import Variable
from pyruntime.graph.model import Task
from pyruntime.vars import ILayer, Value, ValueType


class VariableEditor(ILayer, abstract=True):
    if TYPE_CHECKING:
        _positions: dict[str, int]
        _indexed: int

    _positions, _indexed = {}, -1

    def var(self, name: str, value: Any = None, *, type: ValueType | None = None) -> Variable:
        """Adds a variable, of the value's type unless `type` says otherwise. With a name alone, finds one."""
        if not isinstance(name, str):
            raise BridgeError(f"a variable's name must be text, not {name!r}")
        if value is None and type is None:
            return Variable(self._definition(name))
        if self.find_variable(name):
            raise BridgeError(
                f"there is a variable {name!r} already",
                help=f"use it with graph.var({name!r}), or change it with graph.var({name!r}).value = ...",
            )
        definition = Value.of(name, value) if type is None else Value(name=name, type=type)
        if value is not None:
            definition.value = value
        self._positions[name] = len(self.values)
        self.values.append(definition)
        self._indexed += 1
        return Variable(definition)

    def rename_var(self, variable: Variable | str, name: str) -> None:
        """Renames a variable, in the tasks that use it too."""
        definition = self._definition(variable)
        if not isinstance(name, str) or self.find_variable(name) not in (None, definition):
            raise BridgeError(f"cannot rename {definition.name!r} to {name!r}: a name is text that no variable has")
        for task in self._users(definition):
            vars(task)["value_id"] = name
        definition.name, self._indexed = name, -1

    def remove_var(self, variable: Variable | str) -> None:
        definition = self._definition(variable)
        if users := self._users(definition):
            names = ", ".join(dict.fromkeys(task.class_name for task in users))
            raise BridgeError(f"the variable {definition.name!r} is still used by {names}", help="remove those first")
        self.destroy(definition)
        self._indexed = -1

    def find_variable(self, name: str) -> Value | None:
        """The first variable with this name, if any, without a search."""
        if self._indexed == len(self.values):
            if name not in self._positions:
                return None
            if (found := self.values[self._positions[name]]) and found.name == name:
                return found
        self._positions = {value.name: at for at, value in reversed(list(enumerate(self.values))) if value}
        self._indexed = len(self.values)
        return self.find_variable(name)

    def _definition(self, variable: Variable | str) -> Value:
        if not isinstance(variable, (Variable, str)):
            raise BridgeError(f"expected a variable or its name, but got {variable!r}")
        name = variable if isinstance(variable, str) else variable.definition.name
        found = self.find_variable(name) or self.variable(name)
        if isinstance(variable, Variable) and found is not variable.definition:
            raise BridgeError(f"{variable!r} is not this graph's", help=f"use graph.var({name!r})")
        return found

    def _users(self, definition: Value) -> list[Task]:
        tasks = (entry for entry in self.owned_objects() if isinstance(entry, Task))
        return [task for task in tasks if vars(task).get("value_id") == definition.name]
