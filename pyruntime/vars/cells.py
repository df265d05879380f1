"""A value at run time: `RuntimeValueData`."""

from typing import Any, Self

from pyruntime.dotnet import INT32_RANGE, NON_FINITE_TEXTS, float32, float_text
from pyruntime.errors import BridgeError
from pyruntime.schema import Vector2, Vector3
from pyruntime.schema.kinds import from_numpy
from pyruntime.vars.model import SLOTS, Value, ValueType, type_of

_BOOL, _INTEGER, _FLOAT = ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT
_MAX_LIST_NESTING = 3  # A list can hold itself.
_LIST_TEXT = "System.Collections.Generic.List`1[Behaviours.Runtime.RuntimeValueData]"


class Cell:
    """A mutable value with five independent slots. It is passed by reference, so a holder sees later changes."""

    # Runs make many cells, and defaults on the class make one several times cheaper than `__init__` would.
    name: str = ""
    type: ValueType = ValueType.BOOL
    b_value: bool = False
    i_value: int = 0
    f_value: float = 0.0
    s_value: str | None = None
    p_value: Any = None

    @classmethod
    def typed(cls, value_type: ValueType, value: Any = None, name: str = "") -> Self:
        """A cell with `value`, which is not checked, in the slot of its type."""
        cell = cls()
        cell.type, cell.name = value_type, name
        if value is not None:
            setattr(cell, SLOTS.get(value_type, "p_value"), value)
        return cell

    @classmethod
    def of(cls, value: Any) -> Self:
        return cls().hold(value)

    def hold(self, value: Any) -> Self:
        """Takes the type of a Python value, and the value into that slot. The other slots stay."""
        if type(value) is float:  # Most results are plain numbers and bools, which need no other check.
            self.type, self.f_value = _FLOAT, float32(value)
        elif type(value) is bool:
            self.type, self.b_value = _BOOL, value
        elif type(value) is int and value in INT32_RANGE:
            self.type, self.i_value = _INTEGER, value
        elif isinstance(value := from_numpy(value), (list, tuple)):
            self.type = ValueType.ARRAY
            self.p_value = [item if isinstance(item, Cell) else Cell.of(item) for item in value]
        elif isinstance(value, (Vector2, Vector3)):
            self.type = ValueType.VECTOR2 if isinstance(value, Vector2) else ValueType.VECTOR3
            self.p_value = type(value)(*value.astuple())
        else:
            self.type = type_of(value)
            setattr(self, SLOTS[self.type], Value.fields()[SLOTS[self.type]].kind.check(value))
        return self

    @property
    def value(self) -> Any:
        """The slot that the type selects. Assigning to it keeps the type."""
        return getattr(self, SLOTS.get(self.type, "p_value"))

    @value.setter
    def value(self, value: Any) -> None:
        checked = assignable(self.name, self.type, value)
        setattr(self, SLOTS[self.type], checked)

    @property
    def items(self) -> "list[Cell] | None":
        """The elements, if the cell holds a list, whatever its type."""
        return self.p_value if isinstance(self.p_value, list) else None

    def content(self, nesting: int = 0) -> tuple[ValueType, Any]:
        """The type and the value as they are now. A list's items are given so too, down to a few levels."""
        if self.type is _FLOAT:  # A traced run asks at every pull.
            return _FLOAT, self.f_value
        value = getattr(self, SLOTS.get(self.type, "p_value"))
        if isinstance(value, list):
            if nesting >= _MAX_LIST_NESTING:
                return self.type, None
            value = [item.content(nesting + 1) if isinstance(item, Cell) else None for item in value]
        return self.type, value

    def text(self) -> str:
        """The value as the C# logs it."""
        if self.type == _FLOAT:
            return float_text(self.f_value)
        if self.type == ValueType.ARRAY:
            return "" if self.p_value is None else _LIST_TEXT
        return "" if self.type not in SLOTS or self.value is None else str(self.value)

    def __repr__(self) -> str:
        return f"<Cell {self.type.label} {self.value!r}>"


def assignable(name: str, value_type: ValueType, value: Any, verb: str = "set") -> Any:
    """`value` as a variable of this type holds it. NaN and the infinities may be text, as they are in JSON."""
    if value_type not in SLOTS:
        raise BridgeError(f"the variable {name!r} has the type {value_type.label}, which cannot be set")
    if value_type == ValueType.FLOAT and isinstance(value, str) and value in NON_FINITE_TEXTS:
        return float(value)
    try:
        return Value.fields()[SLOTS[value_type]].kind.check(value)
    except BridgeError as error:
        raise BridgeError(f"cannot {verb} the {value_type.label} variable {name!r}: {error.message}") from None
