"""The variables of a running state machine, tree or dialog: `RuntimeValueCollection`."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

from pyruntime.dotnet import NullReferenceException, float_to_json
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import LogLine
from pyruntime.vars.cells import assignable
from pyruntime.vars.model import Value, ValueType

Slots = list[Any]
"""Four entries for each variable: its bool, int, float and string."""

Listener = Callable[[str, Any], None]

OFFSETS = {ValueType.BOOL: 0, ValueType.INTEGER: 1, ValueType.FLOAT: 2, ValueType.STRING: 3, ValueType.OTHER: 3}
SETTERS = ("set_bool", "set_int", "set_float", "set_string")
EMPTY_SLOTS = (False, 0, 0.0, None)

_TRIGGER_FRAMES = 4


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


class Variables:
    """One run's variables.

    The `set_*` methods are the C#'s: they write one slot whatever the type, and only warn of an unknown name.
    `variables["speed"] = 1` goes by the variable's type, and refuses a wrong name or value.
    """

    def __init__(self, table: VariableTable, listener: Listener | None = None) -> None:
        self.table = table
        self.slots: Slots = list(table.initial)
        self.listener = listener
        """Called with `("value", name)` where the C# raises `ValueChanged`."""
        self.log: list[LogLine] = []
        self.frame = -1
        """The number that new log lines get."""
        self.triggers: list[tuple[int, int]] = []
        """The slot and age of each trigger that is still counting, newest first."""
        self.rounder = array("f", [0])
        """Storing a number here and reading it back is the fastest way to round it to float32."""
        self._bases = table.bases

    def set_bool(self, name: str, value: bool) -> None:
        self._set(name, 0, value if value is True or value is False else assignable(name, ValueType.BOOL, value))

    def set_int(self, name: str, value: int) -> None:
        fits = type(value) is int and -(2**31) <= value < 2**31
        self._set(name, 1, value if fits else assignable(name, ValueType.INTEGER, value))

    def set_float(self, name: str, value: float) -> None:
        rounder = self.rounder
        rounder[0] = value if type(value) is float else assignable(name, ValueType.FLOAT, value)
        self._set(name, 2, rounder[0])

    def set_string(self, name: str, value: str) -> None:
        self._set(name, 3, value if type(value) is str else assignable(name, ValueType.STRING, value))

    def set_trigger(self, name: str) -> None:
        """Makes the bool true for four updates. Nothing consumes it, and `ValueChanged` is not raised."""
        if name in self._bases:
            self.slots[self._bases[name]] = True
            self.triggers.insert(0, (self._bases[name], 0))
        else:
            self._warn(name)

    def end_frame(self) -> None:
        """What the triggers' coroutines do after an update. The oldest writes last, so it can blank a newer one."""
        for slot, age in self.triggers:
            if age:
                self.slots[slot] = age + 1 < _TRIGGER_FRAMES
        self.triggers = [(slot, age + 1) for slot, age in self.triggers if age + 1 < _TRIGGER_FRAMES]

    @property
    def variables(self) -> dict[str, Any]:
        return self.table.read(self.slots)

    def __getitem__(self, name: str) -> Any:
        return self.table.get(self.slots, name)

    def __setitem__(self, name: str, value: Any) -> None:
        value_type = type_named(name, self.table.types)
        checked = assignable(name, value_type, value)
        self._set(name, OFFSETS[value_type], checked)

    def _set(self, name: str, offset: int, value: Any) -> None:
        try:
            self.slots[self._bases[name] + offset] = value
        except KeyError:
            self._warn(name)
            return
        if self.listener:
            self.listener("value", name)

    def _warn(self, name: str) -> None:
        self.log.append(LogLine("warning", f"Runtime data has no value named '{name}'", self.frame))


def type_named(name: str, types: dict[str, ValueType]) -> ValueType:
    if name not in types:
        raise BridgeError(f"there is no variable {name!r}; {did_you_mean(str(name), types)}")
    return types[name]


def values_to_json(values: dict[str, Any]) -> dict[str, Any]:
    return {name: float_to_json(value) if type(value) is float else value for name, value in values.items()}
