"""Reads a scenario into the ticks to make."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pyruntime.behavior3.trace import Agent
from pyruntime.errors import BridgeError, LimitError
from pyruntime.running import Scenario, check_entry, check_scenario, error_location
from pyruntime.schema.kinds import from_numpy
from pyruntime.vars.scenario import MAX_FRAMES

DEFAULT_STEP_MS = 100
DEFAULT_TICKS = 100

# A recorded case is also a scenario, so its results are allowed, and ignored.
_KEYS = ("scenario", "tree", "set", "ticks", "step_ms", "load_error", "error")
_STEP_KEYS = ("agent", "time_ms", "set")
_KINDS: dict[str, tuple[Any, str]] = {
    "tree": (str, "the title or the id of a tree"),
    "set": (Mapping, "a mapping from keys to values"),
    "scenario": (list | tuple, "a list of ticks"),
    "ticks": (int, "a whole number"),
    "step_ms": (int | float, "a number"),
    "time_ms": (int | float, "a number"),
    "agent": (Agent, "a number or a name"),
}


class Step(NamedTuple):
    agent: Agent
    time_ms: float
    set: Mapping[str, Any]


class Inputs:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = check_scenario(scenario, _KEYS, "a Behavior3 scenario")
        self.tree: str | None = self._value(scenario, "tree", None)
        self.set: Mapping[str, Any] = self._value(scenario, "set", {})
        entries = self._value(scenario, "scenario", None)
        count = None if isinstance(scenario.get("ticks"), list) else self._value(scenario, "ticks", None)
        if entries is not None and count is not None:
            raise BridgeError("give a list of ticks in `scenario` or a number in `ticks`, not both")
        if count is not None and not 0 <= count <= MAX_FRAMES:
            raise LimitError(f"`ticks` must be from 0 to the limit of {MAX_FRAMES:,}")
        self.until_finished = entries is None and count is None
        """With no word on how long to run, the run ends when the root does."""
        if entries is None:
            entries = [{}] * (DEFAULT_TICKS if count is None else count)
        self.steps = list(self._steps(entries, self._value(scenario, "step_ms", DEFAULT_STEP_MS)))

    def _steps(self, entries: list[Any], step_ms: float) -> Iterator[Step]:
        time_ms = -step_ms
        for number, entry in enumerate(entries):
            at = ("scenario", number)
            check_entry(self._scenario, entry, _STEP_KEYS, f"tick {number} of the scenario", *at)
            time_ms = self._value(entry, "time_ms", time_ms + step_ms, *at)
            yield Step(self._value(entry, "agent", 0, *at), time_ms, self._value(entry, "set", {}, *at))

    def _value(self, mapping: Scenario, key: str, default: Any, *at: str | int) -> Any:
        if (value := from_numpy(mapping.get(key))) is None:
            return default
        kind, wanted = _KINDS[key]
        is_off_the_clock = key.endswith("_ms") and isinstance(value, kind) and not abs(value) < 1e300
        if not isinstance(value, kind) or isinstance(value, bool) or is_off_the_clock:
            with error_location(self._scenario, *at, key):
                raise BridgeError(f"`{key}` must be {wanted}, not {value!r}")
        return value
