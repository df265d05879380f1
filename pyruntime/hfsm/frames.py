"""What is kept of each frame of a run."""

from typing import Any, NamedTuple

from pyruntime.dotnet import float_to_json
from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.vars.scenario import Call
from pyruntime.vars.variables import Slots, values_to_json


class Check(NamedTuple):
    """One pass over a node's transitions, and what it saw."""

    ratio: float
    slots: Slots
    picked: CompiledTransition | None


class Frame(NamedTuple):
    """The machine at the end of a frame. The start is number -1."""

    number: int
    time: float
    dt: float
    active: tuple[CompiledNode, ...]
    """The root, then each group's current child."""
    values: dict[str, Any]
    events: tuple[tuple[str, Any], ...]
    fired: tuple[CompiledTransition, ...]
    checks: dict[tuple[CompiledNode, bool], Check]
    """The last check of each node, by whether it had finished."""
    paused: bool
    ratio: float
    elapsed: float | None
    timers: tuple[float, ...]
    running: tuple[CompiledNode, ...]
    color: tuple[float, ...] | None
    calls: tuple[Call, ...]
    """The scenario's inputs."""

    @property
    def titles(self) -> list[str]:
        """Of the active nodes below the root."""
        return [place.label for place in self.active[1:]]

    def to_dict(self) -> dict[str, Any]:
        snapshot: dict[str, Any] = {
            "active": [place.file_id for place in self.active],
            "values": values_to_json(self.values),
            "events": [[kind, subject if kind == "value" else subject.file_id] for kind, subject in self.events],
            "ratio": float_to_json(self.ratio),
        }
        if self.elapsed is not None:
            snapshot["elapsed"] = float_to_json(self.elapsed)
        if self.timers:
            snapshot["serviceTimers"] = [float_to_json(timer) for timer in self.timers]
        if self.running != self.active:
            snapshot["running"] = [place.file_id for place in self.running]
        if self.color:
            snapshot["color"] = [float_to_json(channel) for channel in self.color]
        return snapshot
