"""What a run of a tree did, tick by tick."""

from collections.abc import Hashable, Sequence
from typing import Any

from pyruntime.behavior3.document import TreeSpec
from pyruntime.behavior3.errors import BrokenLinkError, LoadError
from pyruntime.behavior3.nodes import BaseNode
from pyruntime.behavior3.status import Status
from pyruntime.behavior3.tick import Hook
from pyruntime.blackboard import Blackboard
from pyruntime.running import Frame, Thrown, Trace
from pyruntime.running.trace import triples

EVENT_KINDS: dict[Hook, str] = {"enter": "enter", "open": "start", "tick": "tick", "close": "end", "exit": "result"}
RESULTS: dict[Status | None, str | None] = {None: None, **{status: status.name.lower() for status in Status}}

_HOOKS = {kind: hook for hook, kind in EVENT_KINDS.items()}


class TickRecord(Frame):
    """`active` has the nodes that the tick left open."""

    __slots__ = ("agent", "node_count", "time_ms")

    agent: Hashable
    time_ms: float
    node_count: int

    @property
    def events(self) -> list[tuple[Hook, str]]:
        """Each hook, with the id of its node."""
        return [(hook, node.id) for hook, node in self.hooks()]

    def hooks(self) -> list[tuple[Hook, BaseNode]]:
        return [(_HOOKS[kind], node) for kind, node, _ in triples(self.emitted) if kind in _HOOKS]


class Behavior3Trace(Trace[TickRecord]):
    step_name = "tick"

    load_error: str | None = None
    """The text with which behavior3js refuses the tree."""

    def __init__(self, root: BaseNode | None, file_tree: TreeSpec | None) -> None:
        """`file_tree` is the tree of a document that was run. It is None for a `BehaviorTree`."""
        super().__init__({})
        self.ticks, self._root, self._file_tree = self.frames, root, file_tree
        self.blackboards: dict[Hashable, Blackboard] = {}

    @property
    def statuses(self) -> list[Status]:
        return [tick.status for tick in self.ticks]

    @property
    def status(self) -> Status | None:
        """What the root returned in the last tick."""
        return self.ticks[-1].status if self.ticks else None

    @property
    def variables(self) -> dict[str, Any]:
        """The first agent's global scope."""
        return next((dict(blackboard.memory()) for blackboard in self.blackboards.values()), {})

    def element_ids(self, subject: Any) -> Sequence[str | None]:
        if not isinstance(subject, BaseNode):
            return [None]
        own = [*subject.entered_through, subject.element_id] if self._file_tree else [subject.id]
        return [self._file_tree.element_id if self._file_tree else "tree 0", *own] if subject is self._root else own

    def end_with(self, thrown: Exception, phase: str, frame: int) -> None:
        super().end_with(thrown, phase, frame)
        if isinstance(thrown, LoadError):
            self.load_error = thrown.message
            self.error = Thrown("LoadError", phase, frame, f"{thrown.message}\n  help: {thrown.help}")
        elif isinstance(thrown, BrokenLinkError):
            self.error = Thrown("TypeError", phase, frame, thrown.message)

    def to_dict(self) -> dict[str, Any]:
        ticks = [
            {
                "status": tick.status.name,
                "node_count": tick.node_count,
                "open_nodes": [node.id for node in tick.active],
                "events": list(map(list, tick.events)),
            }
            for tick in self.ticks
        ]
        if self.load_error is not None:
            return {"load_error": self.load_error, "ticks": ticks}
        if self.error:
            return {"ticks": ticks, "error": {"type": self.error.type, "tick": self.error.frame}}
        return {"ticks": ticks}
