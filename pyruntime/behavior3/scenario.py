"""Reads a scenario into the ticks to make."""

from collections.abc import Container, Iterator, Mapping
from copy import deepcopy
from typing import Any

from pyruntime.behavior3.status import RUNNING
from pyruntime.behavior3.trace import Behavior3Trace
from pyruntime.errors import BridgeError, LimitError
from pyruntime.running import Agent, Scenario
from pyruntime.running.cues import Command, Cue, InputName, ScenarioReader, Where, frame_count
from pyruntime.running.limits import MAX_FRAMES
from pyruntime.running.scenario import error_location
from pyruntime.schema.kinds import from_numpy

DEFAULT_STEP_MS = 100
DEFAULT_TICKS = 100

_KINDS: dict[str, tuple[Any, str]] = {
    "tree": (str, "the title or the id of a tree"),
    "ticks": (int, "a whole number"),
    "step_ms": (int | float, "a number"),
    "time_ms": (int | float, "a number"),
    "agent": (int | str, "a number or a name"),
}


class TickReader(ScenarioReader):
    """Each mapping in `scenario` is a tick. With no word on how long to run, the run ends when the root does."""

    keys = ("tree", "ticks", "step_ms")
    step_keys = ("agent", "time_ms", "set", "run")

    def __init__(self, scenario: Scenario, foreign: Container[InputName] = ()) -> None:
        super().__init__(scenario, foreign, results=("load_error", "error"))
        self.tree = tree_of(scenario)
        count = None if isinstance(scenario.get("ticks"), list) else _value(scenario, "ticks")
        if self.entries is not None and count is not None:
            with self.at("ticks"):
                raise BridgeError("give a list of ticks in `scenario` or a number in `ticks`, not both")
        if count is not None and not 0 <= count <= MAX_FRAMES:
            with self.at("ticks"):
                raise LimitError(f"`ticks` must be from 0 to the limit of {MAX_FRAMES:,}")
        self._ends_with_root = self.entries is None and count is None
        self._step_ms = _value(scenario, "step_ms", DEFAULT_STEP_MS)
        self._time_ms = -self._step_ms
        default = [{"run": f"{DEFAULT_TICKS if count is None else count} ticks"}]
        self._cues = self.read_cues(default if self.entries is None else self.entries)

    def cues(self, agent: Agent[Behavior3Trace]) -> Iterator[Cue]:
        for cue in self._cues:
            yield cue
            if self._ends_with_root and agent.trace.status is not RUNNING:
                return

    def _steps(self, entry: Scenario, where: Where) -> list[Cue]:
        with self.at(*where, "agent"):
            agent = _checked(entry, "agent", 0)
        with self.at(*where, "time_ms"):
            given_ms = _checked(entry, "time_ms")
        cues: list[Cue] = []
        for _ in range(frame_count(entry["run"], self._step_ms / 1000) if "run" in entry else 1):
            self._time_ms = self._time_ms + self._step_ms if cues or given_ms is None else given_ms
            cues.append(Cue((), Command("tick", (self._time_ms,)), agent))
        return cues

    def _set(self, name: str, value: Any, *, is_before_start: bool) -> Command:
        return super()._set(name, deepcopy(value), is_before_start=is_before_start)


def tree_of(scenario: Scenario) -> str | None:
    """The title or the id of the tree that it is for."""
    tree: str | None = _value(scenario, "tree")
    return tree


def _value(scenario: Scenario, key: str, default: Any = None) -> Any:
    with error_location(scenario, key):
        return _checked(scenario, key, default)


def _checked(mapping: Mapping[str, Any], key: str, default: Any = None) -> Any:
    if (value := from_numpy(mapping.get(key))) is None:
        return default
    kind, wanted = _KINDS[key]
    is_off_the_clock = key.endswith("_ms") and isinstance(value, kind) and not abs(value) < 1e300
    if not isinstance(value, kind) or isinstance(value, bool) or is_off_the_clock:
        raise BridgeError(f"`{key}` must be {wanted}, not {value!r}")
    return value
