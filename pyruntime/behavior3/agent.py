"""One blackboard and one clock, with the calls that the agents of the other systems have."""

from collections.abc import Hashable
from copy import copy
from operator import is_
from typing import Any

from pyruntime.behavior3.nodes import BaseNode
from pyruntime.behavior3.status import Status
from pyruntime.behavior3.tick import Hook
from pyruntime.behavior3.trace import EVENT_KINDS, RESULTS, Behavior3Trace, TickRecord
from pyruntime.behavior3.tree import BehaviorTree
from pyruntime.errors import not_found
from pyruntime.running import Agent, AgentOptions


class TreeAgent(Agent[Behavior3Trace]):
    """Made by `Plan.create`. Its variables are the blackboard's global scope, and its `host` is each tick's target."""

    name: Hashable = 0
    """What a scenario calls it."""

    def __init__(self, tree: BehaviorTree, trace: Behavior3Trace | None, options: AgentOptions) -> None:
        super().__init__(trace, **options)
        self.time_ms: float = 0
        self.tree = tree = copy(tree)
        tree.clock, tree.max_calls, tree.watcher = lambda: self.time_ms, self.max_calls, self.emit and self._watch
        if trace and not trace.blackboards:
            trace.blackboards[self.name] = self.blackboard

    def tick(self, time_ms: float) -> Status:
        """One tick, with the clock at `time_ms` milliseconds."""
        self.time_ms, self.started = time_ms, True
        status = self.tree.tick(self.host, self.blackboard)
        if trace := self.recording:
            frame, values = TickRecord(), self.blackboard.memory()
            frame.agent, frame.time_ms = self.name, time_ms
            frame.node_count = self.blackboard.get("nodeCount", self.tree.id)
            last = trace.frames[-1].values if trace.frames else {}
            is_unchanged = last.keys() == values.keys() and all(map(is_, last.values(), values.values()))
            self.time = (time_ms - (trace.frames[0].time_ms if trace.frames else time_ms)) / 1000
            self._record(frame, self._open_nodes(), last if is_unchanged else dict(values), status)
        self.frame += 1
        return status

    def update(self, dt: float) -> Status:
        """Moves the clock on by `dt` seconds, and ticks. As in a Unity tree, the time of the first is not used."""
        return self.tick(self.time_ms + dt * 1000 if self.started else 0)

    @property
    def variables(self) -> dict[str, Any]:
        return dict(self.blackboard.memory())

    @property
    def active(self) -> list[str]:
        """The titles of the open nodes, from the root down."""
        return [node.label for node in self._open_nodes()]

    def __getitem__(self, name: str) -> Any:
        if name not in (variables := self.blackboard.memory()):
            raise not_found("variable", name, map(str, variables))
        return variables[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.blackboard.set(name, value)
        if self.emit:
            self.emit(("value", str(name), value))

    def _open_nodes(self) -> list[BaseNode]:
        return list(self.blackboard.get("openNodes", self.tree.id))

    def _watch(self, hook: Hook, node: BaseNode, status: Status | None) -> None:
        assert self.emit
        self.emit((EVENT_KINDS[hook], node, RESULTS[status]))

    def _save(self) -> tuple[Hashable, Any]:
        return (self.started, self.time_ms), None

    def _load(self, state: Any, memory: Any) -> None:
        self.started, self.time_ms = state
