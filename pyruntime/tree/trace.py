"""What one run of a tree did, and the instance that records it."""

from collections.abc import Mapping
from operator import is_
from typing import Any, NamedTuple

from pyruntime.running import Trace
from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.model import Node, State
from pyruntime.tree.shape import Shape
from pyruntime.vars.scenario import Call, perform
from pyruntime.vars.variables import VariableTable, values_to_json


class Frame(NamedTuple):
    """The tree just after an update. Nodes are given by fileID."""

    dt: float
    time: float
    status: State | None
    active: tuple[int, ...]
    values: dict[str, Any]
    events: tuple[tuple[str, int], ...]
    calls: tuple[Call, ...]
    """The scenario's inputs."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": None if self.status is None else self.status.label,
            "active": list(self.active),
            "values": values_to_json(self.values),
            "events": [list(event) for event in self.events],
        }


class TreeTrace(Trace):
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.nodes: dict[int, Node] = {}
        """Each node that started or ended."""
        self.labels: dict[int, str] = {}
        self.notes: list[str] = []

    @property
    def variables(self) -> dict[str, Any]:
        return dict(self.frames[-1].values) if self.frames else {}

    @property
    def status(self) -> State | None:
        return self.frames[-1].status if self.frames else None

    @property
    def active(self) -> list[str]:
        """The titles of the nodes that were active at the end, from the root down."""
        return self.titles(self.frames[-1]) if self.frames else []

    def titles(self, frame: Frame) -> list[str]:
        return [self.labels[file_id] for file_id in frame.active]

    def to_dict(self) -> dict[str, Any]:
        return {
            "frames": [frame.to_dict() for frame in self.frames],
            "log": [{"level": line.level, "message": line.message} for line in self.log],
            "error": self.error and {"type": self.error.type, "frame": self.error.frame},
        }

    def __repr__(self) -> str:
        return f"<TreeTrace {len(self.frames)} frames, {self.error or self.active}>"


class Recorder(Behaviour):
    """Made by `Plan.record`. Each update adds a frame to `trace`. Frames share whatever did not change."""

    def __init__(self, table: VariableTable, root: Node, shapes: Mapping[Node, Shape], **options: Any) -> None:
        super().__init__(table, root, shapes, **options)
        self.trace = TreeTrace()
        self.trace.log, self.trace.draws = self.log, self.random.draws
        self._onward, self.listener = self.listener, self._hear
        self._events: list[tuple[str, int]] = []
        self._calls: tuple[Call, ...] = ()
        self._time = 0.0
        self._active: tuple[int, ...] = ()
        self._seen_slots, self._values = self.slots.copy(), self.variables

    def perform(self, calls: tuple[Call, ...]) -> None:
        self._calls += calls
        perform(self, calls)

    def _drive(self, dt: float) -> State | None:
        self._time += dt if self.started else 0.0
        status = super()._drive(dt)
        if self._events:
            self._active = tuple([node.file_id or 0 for node in self.active_nodes()])
        if not all(map(is_, self.slots, self._seen_slots)):
            self._seen_slots, self._values = self.slots.copy(), self.variables
        frame = Frame(dt, self._time, status, self._active, self._values, tuple(self._events), self._calls)
        self.trace.frames.append(frame)
        self._events, self._calls = [], ()
        return status

    def _hear(self, kind: str, subject: Any) -> None:
        if kind != "value":
            self._events.append((kind, subject.file_id))
            if subject.file_id not in self.trace.labels:
                self.trace.nodes[subject.file_id], self.trace.labels[subject.file_id] = subject, subject.label
        if self._onward:
            self._onward(kind, subject)
