"""What a running state machine, tree or dialog owns, and the part of it that a user's hook sees."""

from typing import Any

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError
from pyruntime.randomness import RandomSource
from pyruntime.running import MAX_CALLS, Level, LogLine
from pyruntime.vars.variables import Listener, Variables, VariableTable


class Component(Variables):
    """One agent's variables, memory, log and random source. The `host` is whatever stands for the game."""

    def __init__(
        self,
        table: VariableTable,
        *,
        seed: int | None = None,
        random: RandomSource | None = None,
        host: Any = None,
        blackboard: Blackboard | None = None,
        max_calls: int = MAX_CALLS,
        listener: Listener | None = None,
    ) -> None:
        super().__init__(table, listener)
        self.random = random or RandomSource(seed)
        self.host = host
        self.blackboard = blackboard or Blackboard()
        self.max_calls = self.calls_left = max_calls


class HookRun:
    """One state, service, task or action in one instance. `run["speed"]` reads or sets a variable."""

    __slots__ = ("_memory", "component")

    component: Component
    _memory: dict[str, Any]

    @property
    def memory(self) -> dict[str, Any]:
        """Its own, for as long as the instance lasts."""
        try:
            return self._memory
        except AttributeError:  # Most never ask, and there is one of these for each node of each instance.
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
        self.component.log.append(LogLine(level, message, self.component.frame))

    def __getitem__(self, name: str) -> Any:
        return self.component[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.component[name] = value


def bad_dt(dt: object) -> BridgeError:
    return BridgeError(f"dt must be a number of seconds, not {dt!r}")
