"""The serialized classes of Behaviour Vars."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError, not_found
from pyruntime.schema import Asset, Record, Serialized
from pyruntime.schema.kinds import from_numpy
from pyruntime.schema.records import with_structs


class ValueType(CSharpEnum):
    BOOL = 0
    INTEGER = 1
    FLOAT = 2
    STRING = 3
    OTHER = 4
    ARRAY = 5
    VECTOR2 = 100
    VECTOR3 = 101
    MIN_MAX_2D = 150
    MIN_MAX_3D = 151
    PREFAB = 200
    NONE = 1000


class Operation(CSharpEnum):
    IS = 0
    IS_NOT = 1
    IS_GREATER = 2
    IS_GREATER_OR_EQUAL = 3
    IS_LESS = 4
    IS_LESS_OR_EQUAL = 5


class Operand(CSharpEnum):
    AND = 0
    OR = 1


SLOTS = {
    ValueType.BOOL: "b_value",
    ValueType.INTEGER: "i_value",
    ValueType.FLOAT: "f_value",
    ValueType.STRING: "s_value",
    ValueType.OTHER: "s_value",
}
"""The slot that each type uses. The other types have none that is saved."""

CONSTANTS = {value_type: slot.replace("value", "constant") for value_type, slot in SLOTS.items()}

_TYPES = {bool: ValueType.BOOL, int: ValueType.INTEGER, float: ValueType.FLOAT, str: ValueType.STRING}


def type_of(value: object) -> ValueType:
    value = from_numpy(value)
    for python_type, value_type in _TYPES.items():
        if isinstance(value, python_type):
            return value_type
    raise BridgeError(f"expected a bool, an int, a float or text, but got {value!r}")


class Value(Serialized, guid="40c38da47c4dc494b8856fe34772b9c4", csharp="Behaviours.Value", hidden=True):
    """A variable, called by its `name`. The slots are independent: nothing converts between them."""

    type: ValueType
    b_value: bool
    i_value: int
    f_value: float
    s_value: str

    rename_count: ClassVar[int] = 0
    """Goes up whenever any variable is given a name, which makes every `_NameIndex` out of date."""

    if not TYPE_CHECKING:  # Type checkers would take any attribute for valid.

        def __setattr__(self, name, value):
            if name == "name":
                Value.rename_count += 1
            super().__setattr__(name, value)

    @classmethod
    def of(cls, name: str, value: bool | int | float | str) -> Self:
        value_type = type_of(value)
        return cls(name=name, type=value_type, **{SLOTS[value_type]: value})

    @property
    def value(self) -> Any:
        """The slot that the type selects, or None if it selects none."""
        return getattr(self, SLOTS[self.type]) if self.type in SLOTS else None

    @value.setter
    def value(self, value: Any) -> None:
        if self.type not in SLOTS:
            raise BridgeError(f"the variable {self.name!r} has the type {self.type.label}, which holds no value")
        setattr(self, SLOTS[self.type], value)


class ValueHandle:
    """What `var` gives: a variable, to be used in formulas or conditions. It has all the attributes of its `Value`."""

    definition: Value
    _layer: "ILayer | None"

    def __init__(self, definition: Value, layer: "ILayer | None" = None) -> None:
        vars(self).update(definition=definition, _layer=layer)

    if TYPE_CHECKING:
        name: str
        type: ValueType
        value: Any
        """The initial value."""
    else:  # Type checkers would take any attribute for valid.

        def __getattr__(self, name):
            return getattr(self.definition, name) if name != "definition" else object.__getattribute__(self, name)

        def __setattr__(self, name, value):
            if name == "name" and self._layer:
                self._layer.rename_var(self, value)
            else:
                setattr(self.definition, name, value)


class Condition(Serialized, guid="0d0402d785b88d849a82a99b906bd61b", csharp="Behaviours.Condition", hidden=True):
    """Compares a variable with a constant. Despite its name, `next_operand` joins it to the conditions before it."""

    value: Value | None
    operation: Operation
    b_constant: bool
    i_constant: int
    f_constant: float
    s_constant: str
    next_operand: Operand

    @property
    def constant(self) -> Any:
        """The slot that the variable's type selects, or None if it selects none."""
        return getattr(self, CONSTANTS[self.value.type]) if self.value and self.value.type in CONSTANTS else None


class _NameIndex(dict[str, list[int]]):
    """The positions in a list of the variables that have each name."""

    def __init__(self, values: list[Value | None]) -> None:
        self.values_seen, self.length, self.rename_count = values, len(values), Value.rename_count
        for position, value in enumerate(values):
            if value:
                self.setdefault(value.name, []).append(position)

    def is_current(self, name: str, values: list[Value | None]) -> bool:
        """Whether the index is still right about this name. The list and its variables can be edited directly."""
        if values is not self.values_seen or (self.length, self.rename_count) != (len(values), Value.rename_count):
            return False
        return all((value := values[position]) and value.name == name for position in self.get(name, ()))


class ILayer(Asset, guid="17d59b4cae683e84aac1a41a91170cc9", csharp="Behaviours.ILayer"):
    """An asset with variables. A concrete class, despite its name. No runtime reads `enabled`."""

    enabled: bool
    values: list[Value | None]

    variable_key: ClassVar[str] = "varName"
    """The key under which the system's tasks name a variable."""
    first_namesake_wins: ClassVar[bool] = False

    _names = _NameIndex([])

    def __init__(self, name: str = "", **values: Any) -> None:
        """An empty asset with this `name`. `values` are its serialized fields."""
        if not isinstance(name, str):
            kind = type(self).__name__.lower()
            raise BridgeError(f"a {kind}'s name must be text, not {name!r}", help="to read a file, use ub.load")
        super().__init__(name=name, **values)

    def bound_variables(self) -> dict[str, Value]:
        """The variable that a run finds under each name."""
        listed = [value for value in self.values if value]
        first = {value.name: value for value in reversed(listed)} if self.first_namesake_wins else {}
        return {value.name: value for value in listed} | first

    def find_variable(self, name: str) -> Value | None:
        """The variable that a run finds under this name, if any."""
        found = self.variables_named(name)
        return found[0 if self.first_namesake_wins else -1] if found else None

    def rename_var(self, variable: ValueHandle | Value | str, name: str) -> None:
        """Gives a `variable`, or the one of that name, a new `name`. All that uses it follows."""
        definition = self._definition(variable)
        if not isinstance(name, str) or self.find_variable(name) not in (None, definition):
            raise BridgeError(f"cannot rename {definition.name!r} to {name!r}: the name is taken, or is not text")
        for user in self._users(definition):
            if isinstance(user, Condition):
                user.value = definition  # It binds by name, and may have referred to a namesake.
            else:
                user.set_saved_text(self.variable_key, name)
        definition.name = name

    def remove_var(self, variable: ValueHandle | Value | str) -> None:
        """Removes a `variable`, or the one of that name. Refuses if anything still uses it."""
        definition = self._definition(variable)
        if users := self._users(definition):
            names = ", ".join(dict.fromkeys(type(user).__name__ for user in users))
            raise BridgeError(f"the variable {definition.name!r} is still used by {names}", help="remove those first")
        self.destroy(definition)

    def destroy(self, *doomed: Serialized | ValueHandle) -> None:
        super().destroy(*(entry.definition if isinstance(entry, ValueHandle) else entry for entry in doomed))

    def variable(self, name: str) -> Value:
        """The first variable with this name."""
        if found := self.variables_named(name):
            return found[0]
        raise not_found("variable", name, (value.name for value in self.values if value)).at(self.path)

    def variables_named(self, name: str) -> list[Value]:
        """Every variable with this name, found without a search."""
        if not self._names.is_current(name, self.values):
            self._names = _NameIndex(self.values)
        return [value for position in self._names.get(name, ()) if (value := self.values[position])]

    def _definition(self, variable: ValueHandle | Value | str) -> Value:
        given = variable.definition if isinstance(variable, ValueHandle) else variable
        if not isinstance(given, Value | str):
            raise BridgeError(f"expected a variable or its name, but got {variable!r}")
        name = given if isinstance(given, str) else given.name
        found = self.find_variable(name) or self.variable(name)
        if given not in (name, found):
            raise BridgeError(f"{variable!r} is not this asset's variable", help=f"use var({name!r})")
        return found

    def _users(self, definition: Value) -> list[Record]:
        def name_in(record: Record) -> str | None:
            if isinstance(record, Condition):
                return record.value.name if record.value else None
            return record.saved_text(self.variable_key)

        records = (record for entry in self.owned_objects() for record in with_structs(entry))
        return [record for record in records if name_in(record) == definition.name]

    def _found_or_declared(self, name: str, value: Any, value_type: ValueType | None) -> Value:
        """With a value or a type, adds a variable under a name that none has yet."""
        if not isinstance(name, str):
            raise BridgeError(f"a variable's name must be text, not {name!r}")
        if value is None and value_type is None:
            return self._definition(name)
        if self.variables_named(name):
            raise BridgeError(
                f"there is already a variable {name!r}",
                help=f"get it with var({name!r}), or change it with var({name!r}).value = ...",
            )
        declared = Value(type=type_of(value) if value_type is None else value_type)
        vars(declared)["name"] = name  # Nothing lists it yet, so no index goes out of date.
        if value is not None:
            declared.value = value
        self._names[name] = [len(self.values)]
        self._names.length += 1
        self.values.append(declared)
        return declared
