"""What a run of a tree did, tick by tick."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.behavior3.nodes import BaseNode
from pyruntime.behavior3.status import Status
from pyruntime.behavior3.tick import Hook
from pyruntime.blackboard import Blackboard
from pyruntime.running import Thrown, Trace

Agent = int | str


class TickRecord(NamedTuple):
    """Nodes are given by id."""

    agent: Agent
    time_ms: float
    status: Status
    events: list[tuple[Hook, str]]
    results: list[tuple[str, Status]]
    """The status of each visit, in the order of the `exit` events."""
    open_nodes: list[str]
    node_count: int


class Behavior3Trace(Trace):
    def __init__(
        self,
        ticks: Sequence[TickRecord] = (),
        nodes: Mapping[str, BaseNode] | None = None,
        blackboards: Mapping[Agent, Blackboard] | None = None,
        error: Thrown | None = None,
    ) -> None:
        self.ticks, self.nodes, self.blackboards, self.error = ticks, nodes or {}, blackboards or {}, error
        self.load_error: str | None = None
        """The text with which behavior3js refuses the tree."""

    @property
    def statuses(self) -> list[Status]:
        return [tick.status for tick in self.ticks]

    @property
    def variables(self) -> dict[str, Any]:
        """The first agent's global scope."""
        return next((dict(blackboard.memory()) for blackboard in self.blackboards.values()), {})

    def to_dict(self) -> dict[str, Any]:
        ticks = [
            {
                "status": tick.status.name,
                "node_count": tick.node_count,
                "open_nodes": tick.open_nodes,
                "events": list(map(list, tick.events)),
            }
            for tick in self.ticks
        ]
        if self.load_error is not None:
            return {"load_error": self.load_error, "ticks": ticks}
        if self.error:
            return {"ticks": ticks, "error": {"type": self.error.type, "tick": self.error.frame}}
        return {"ticks": ticks}

    def __repr__(self) -> str:
        return (
            f"<Behavior3Trace {len(self.ticks)} ticks, {self.error or [status.name for status in self.statuses[-1:]]}>"
        )
