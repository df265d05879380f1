"""A running state machine, tree or dialog, and the part of it that a user's hook sees."""

from array import array
from collections.abc import Hashable, Iterable
from operator import is_
from typing import Any, ClassVar

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError
from pyruntime.randomness import RandomSource
from pyruntime.running import Agent, AgentOptions, Level, LogLine
from pyruntime.running.agent import TraceT
from pyruntime.vars.cells import assignable
from pyruntime.vars.model import ValueType
from pyruntime.vars.variables import OFFSETS, Slots, VariableTable, type_named

_TRIGGER_FRAMES = 4

NO_SUCH_VARIABLE = "Runtime data has no value named"


class Component(Agent[TraceT]):
    """An agent with the package's variables.

    The `set_*` methods are the C#'s: they write one slot whatever the type, and only warn of an unknown name.
    `agent["speed"] = 1` goes by the variable's type, and refuses a wrong name or value.
    """

    def __init__(self, table: VariableTable, trace: TraceT | None, options: AgentOptions) -> None:
        super().__init__(trace, **options)
        self.table, self._bases = table, table.bases
        self.slots: Slots = list(table.initial)
        self.started = self.paused = False
        self.triggers: tuple[tuple[int, int], ...] = ()
        """The slot and age of each trigger that is still counting, newest first."""
        self.rounder = array("f", [0])
        """Storing a number here and reading it back rounds it to float32, faster than a call would."""
        self._last_shared: tuple[Slots, dict[str, Any]] | None = None

    def set_bool(self, name: str, value: bool) -> None:
        """The C#'s `SetBool`: writes `value` to the bool slot of the variable `name`."""
        self._set(name, 0, value if value is True or value is False else assignable(name, ValueType.BOOL, value))

    def set_int(self, name: str, value: int) -> None:
        """The C#'s `SetInt`: writes `value` to the int slot of the variable `name`."""
        fits = type(value) is int and -(2**31) <= value < 2**31
        self._set(name, 1, value if fits else assignable(name, ValueType.INTEGER, value))

    def set_float(self, name: str, value: float) -> None:
        """The C#'s `SetFloat`: writes `value` to the float slot of the variable `name`."""
        rounder = self.rounder
        rounder[0] = value if type(value) is float else assignable(name, ValueType.FLOAT, value)
        self._set(name, 2, rounder[0])

    def set_string(self, name: str, value: str) -> None:
        """The C#'s `SetString`: writes `value` to the string slot of the variable `name`."""
        self._set(name, 3, value if type(value) is str else assignable(name, ValueType.STRING, value))

    def set_trigger(self, name: str) -> None:
        """Makes the Bool `name` true for four updates. Nothing consumes it, and `ValueChanged` is not raised."""
        if name in self._bases:
            self.slots[self._bases[name]] = True
            self.triggers = ((self._bases[name], 0), *self.triggers)
        else:
            self._warn(name)

    def end_frame(self) -> None:
        """What the triggers' coroutines do after an update. The oldest writes last, so it can blank a newer one."""
        for slot, age in self.triggers:
            if age:
                self.slots[slot] = age + 1 < _TRIGGER_FRAMES
        self.triggers = tuple([(slot, age + 1) for slot, age in self.triggers if age + 1 < _TRIGGER_FRAMES])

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
        if self.emit:
            self.emit(("value", name, value))

    def _warn(self, name: str) -> None:
        self.write_log(LogLine("warning", f"{NO_SUCH_VARIABLE} '{name}'", self.frame))

    def _shared_values(self) -> tuple[Slots, dict[str, Any]]:
        """A copy of the slots, and the variables by name. Frames share both until a variable is written."""
        if self._last_shared is None or not all(map(is_, self.slots, self._last_shared[0])):
            self._last_shared = self.slots.copy(), self.variables
        return self._last_shared

    def _runs(self) -> Iterable["HookRun"]:
        """The run state of each node, service or action so far. Those that are made later come last."""
        return ()

    def _save(self) -> tuple[Hashable, Any]:
        states, memories = [], {}
        for number, run in enumerate(self._runs()):
            if (state := run.save()) != run.INITIAL:
                states.append((number, state))
            if run._memory:
                memories[number] = run._memory
        return (tuple(self.slots), self.triggers, self.started, self.paused, tuple(states)), memories

    def _load(self, state: Any, memory: Any) -> None:
        self.slots[:], self.triggers, self.started, self.paused, saved = state
        states, memories = dict(saved), memory or {}
        for number, run in enumerate(self._runs()):
            run.load(states.get(number, run.INITIAL))
            run._memory = memories.get(number)


class HookRun:
    """One state, service, task or action in one instance. `run["speed"]` reads or sets a variable."""

    __slots__ = ("_memory", "component")

    INITIAL: ClassVar[Hashable] = None
    """What `save` gives before the first start."""

    component: Component[Any]
    _memory: dict[str, Any] | None

    @property
    def memory(self) -> dict[str, Any]:
        """A dictionary of its own, which lasts as long as the agent."""
        if self._memory is None:  # Most never ask, and there is one of these for each node of each instance.
            self._memory = {}
        return self._memory

    @property
    def blackboard(self) -> Blackboard:
        return self.component.blackboard

    @property
    def random(self) -> RandomSource:
        return self.component.random

    @property
    def host(self) -> Any:
        return self.component.host

    def log(self, message: str, level: Level = "log") -> None:
        """Adds `message` to the agent's log. The `level` is "log", "warning" or "error"."""
        self.component.write_log(LogLine(level, message, self.component.frame))

    def save(self) -> Hashable:
        """Its state for a checkpoint, apart from `memory`."""
        return None

    def load(self, state: Any) -> None:
        """Takes back what `save` gave."""

    def __getitem__(self, name: str) -> Any:
        return self.component[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.component[name] = value


def bad_dt(dt: object) -> BridgeError:
    return BridgeError(f"dt must be a number of seconds, not {dt!r}")
