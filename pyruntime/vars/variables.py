"""Where a state machine, tree or dialog keeps its variables: `RuntimeValueCollection`."""

from collections.abc import Iterable, Mapping
from typing import Any

from pyruntime.dotnet import NullReferenceException, float_to_json
from pyruntime.errors import UnknownVariableError, not_found
from pyruntime.vars.model import Value, ValueType

Slots = list[Any]
"""Four entries for each variable: its bool, int, float and string."""


OFFSETS = {ValueType.BOOL: 0, ValueType.INTEGER: 1, ValueType.FLOAT: 2, ValueType.STRING: 3, ValueType.OTHER: 3}
SETTERS = ("set_bool", "set_int", "set_float", "set_string")
EMPTY_SLOTS = (False, 0, 0.0, None)


class VariableTable:
    """Where each variable is kept, and what it starts as. All the runs of a plan share one. The last namesake wins."""

    def __init__(self, values: Iterable[Value | None]) -> None:
        self.types: dict[str, ValueType] = {}
        self.bases: dict[str, int] = {}
        self.listed: list[tuple[str, ValueType, int]] = []
        """The name, type and first slot of every variable, hidden namesakes too."""
        slots: Slots = []
        for value in values:
            if value is None:
                raise NullReferenceException("the list of variables has a null entry")
            self.types[value.name], self.bases[value.name] = value.type, len(slots)
            self.listed.append((value.name, value.type, len(slots)))
            slots += EMPTY_SLOTS
            if value.type in OFFSETS:
                slots[self.bases[value.name] + OFFSETS[value.type]] = value.value
        self.initial = tuple(slots)
        self._own_slots = {name: self.slot(name, value_type) for name, value_type in self.types.items()}

    def slot(self, name: str, value_type: ValueType) -> int | None:
        """The index of a variable's slot for a type. None if there is no such variable, or no such slot."""
        return self.bases[name] + OFFSETS[value_type] if name in self.bases and value_type in OFFSETS else None

    def get(self, slots: Slots, name: str) -> Any:
        slot = self.slot(name, type_named(name, self.types))
        return None if slot is None else slots[slot]

    def read(self, slots: Slots) -> dict[str, Any]:
        """Each variable by name, from the slot of its own type."""
        return {name: None if slot is None else slots[slot] for name, slot in self._own_slots.items()}


def type_named(name: str, types: Mapping[str, ValueType]) -> ValueType:
    if name not in types:
        raise not_found("variable", name, types, UnknownVariableError)
    return types[name]


def values_to_json(values: dict[str, Any]) -> dict[str, Any]:
    return {name: float_to_json(value) if type(value) is float else value for name, value in values.items()}
