"""One running instance of a tree, with the calls of the `Behaviour` component."""

from collections.abc import Hashable, Mapping
from typing import Any

from pyruntime.running import AgentOptions, Frame, too_many_calls
from pyruntime.tree.model import RUNNING, Node, State
from pyruntime.tree.state import TaskRun
from pyruntime.tree.trace import TreeTrace
from pyruntime.vars.component import Component, HookRun, bad_dt
from pyruntime.vars.nodes import Shape
from pyruntime.vars.variables import VariableTable


class Behaviour(Component[TreeTrace]):
    """One running instance of a tree. `Plan.create` makes it."""

    def __init__(
        self,
        table: VariableTable,
        root: Node,
        shapes: Mapping[Node, Shape],
        trace: TreeTrace | None,
        options: AgentOptions,
    ) -> None:
        super().__init__(table, trace, options)
        if shapes[root].size > self.max_calls:  # The C# sets up each of them, reached or not.
            raise too_many_calls(self.max_calls)
        self.shapes = shapes
        self.running: dict[int, Node] = {}
        """The nodes that have started and not ended, by their place in pre-order."""
        self.busy: TaskRun | None = None
        """The root's `first_busy`, kept until a node starts or ends."""
        self.runs: list[HookRun] = []
        self._root = TaskRun(self, root)

    def update(self, dt: float) -> State | None:
        """One frame of `dt` seconds. Raises the `DotNetException` that the C# would.

        Returns the root's result, or None if paused or in the first frame, which only starts the tree.
        """
        rounder = self.rounder
        try:
            rounder[0] = dt
        except (TypeError, OverflowError):
            raise bad_dt(dt) from None
        state = None
        if not self.started:
            self._root.enter()
            self.started, dt = True, 0.0
        elif not self.paused:
            if (busy := self.busy) is None:
                busy = self.busy = self._root.first_busy()
            state = busy.task.update(busy, seconds := rounder[0])
            if state is not RUNNING or busy.services:
                state = busy.hand_up(busy.conclude(state, seconds))
        if self.recording:  # Before the triggers' coroutines.
            self._record_frame(self.recording, dt, state)
        if self.triggers:
            self.end_frame()
        self.frame += 1
        self.calls_left = self.max_calls
        return state

    def pause(self) -> None:
        """Ends the root, so all progress is lost. Variables keep their values, and triggers keep counting."""
        if not self.paused:
            self._root.leave()
            self.paused = True

    def resume(self) -> None:
        """Starts the tree from the beginning."""
        if self.paused:
            self._root.enter()
            self.paused = False

    def restart(self) -> None:
        """Ends the root and starts it again. Variables keep their values."""
        self.started, self.paused = True, False
        self._root.leave()
        self._root.enter()

    def active_nodes(self) -> list[Node]:
        """In pre-order. A finished node stays active until its parent ends it."""
        return [self.running[order] for order in sorted(self.running)]

    @property
    def active(self) -> list[str]:
        """The titles of the active nodes, from the root down. An untitled node goes by its task's class."""
        return [node.label for node in self.active_nodes()]

    def spend_call(self) -> None:
        self.calls_left -= 1
        if self.calls_left < 0:
            raise too_many_calls(self.max_calls)

    def record_unfinished(self, dt: float) -> None:
        self.time += dt if self.started else 0.0
        self._record(Frame(), self.active_nodes(), self.variables)
        self.trace.mark_unfinished()

    def _record_frame(self, trace: TreeTrace, dt: float, state: State | None) -> None:
        self.time += dt
        active = trace.frames[-1].active if trace.frames and not trace.emitted else self.active_nodes()
        self._record(Frame(), active, self._shared_values()[1], state)

    def _runs(self) -> list[HookRun]:
        return self.runs

    def _save(self) -> tuple[Hashable, Any]:
        state, memory = super()._save()
        return (state, frozenset(self.running.items())), memory

    def _load(self, state: Any, memory: Any) -> None:
        super()._load(state[0], memory)
        self.running, self.busy = dict(state[1]), None

    def __repr__(self) -> str:
        return f"<Behaviour in {'/'.join(self.active) or 'no node'}, {self.variables}>"
