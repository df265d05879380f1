"""What is kept of each frame of a run."""

from typing import Any, NamedTuple

from pyruntime.dotnet import float_to_json
from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.running import Frame
from pyruntime.running.events import HEARD_KINDS
from pyruntime.vars.variables import Slots, values_to_json


class Check(NamedTuple):
    """One pass over a node's transitions, and what it saw."""

    ratio: float
    slots: Slots
    picked: CompiledTransition | None


class HfsmFrame(Frame):
    """The machine at the end of a frame. The start is number -1, and `active` leaves the root out."""

    __slots__ = ("chain", "checks", "color", "elapsed", "paused", "ratio", "running", "timers")

    chain: tuple[CompiledNode, ...]
    """The root, then each group's current child."""
    checks: dict[tuple[CompiledNode, bool], Check]
    """The last check of each node, by whether it had finished."""
    paused: bool
    ratio: float
    elapsed: float | None
    timers: tuple[float, ...]
    running: tuple[CompiledNode, ...]
    color: tuple[float, ...] | None

    @property
    def fired(self) -> list[CompiledTransition]:
        return [transition for _, transition in self.subjects("fire")]

    def to_dict(self) -> dict[str, Any]:
        events = self.subjects(*HEARD_KINDS)
        snapshot: dict[str, Any] = {
            "active": [node.file_id for node in self.chain],
            "values": values_to_json(self.values),
            "events": [[kind, subject if kind == "value" else subject.file_id] for kind, subject in events],
            "ratio": float_to_json(self.ratio),
        }
        if self.elapsed is not None:
            snapshot["elapsed"] = float_to_json(self.elapsed)
        if self.timers:
            snapshot["serviceTimers"] = [float_to_json(timer) for timer in self.timers]
        if self.running != self.chain:
            snapshot["running"] = [node.file_id for node in self.running]
        if self.color:
            snapshot["color"] = [float_to_json(channel) for channel in self.color]
        return snapshot
