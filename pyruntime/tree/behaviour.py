"""One running instance of a tree, with the calls of the `Behaviour` component."""

from collections.abc import Mapping
from typing import Any

from pyruntime.running import too_many_calls
from pyruntime.tree.model import RUNNING, Node, State
from pyruntime.tree.shape import Shape
from pyruntime.tree.state import TaskRun
from pyruntime.vars.component import Component, bad_dt
from pyruntime.vars.variables import VariableTable


class Behaviour(Component):
    """Made by `Plan.create`. A `listener` also hears `"start"` and `"end"`, each with a `Node`."""

    def __init__(self, table: VariableTable, root: Node, shapes: Mapping[Node, Shape], **options: Any) -> None:
        super().__init__(table, **options)
        if shapes[root].size > self.max_calls:  # The C# sets up each of them, reached or not.
            raise too_many_calls(self.max_calls)
        self.shapes = shapes
        self.running: dict[int, Node] = {}
        """The nodes that have started and not ended, by their place in pre-order."""
        self.busy: TaskRun | None = None
        """The root's `first_busy`, kept until a node starts or ends."""
        self.started = self.paused = False
        self.frame = 0
        self._root = TaskRun(self, root)

    def update(self, dt: float) -> State | None:
        """One frame. Gives the root's result, or None if paused or in the first frame, which only starts the tree.

        Raises the `DotNetException` that the C# would.
        """
        rounder = self.rounder
        try:
            rounder[0] = dt
        except (TypeError, OverflowError):
            raise bad_dt(dt) from None
        state = self._drive(rounder[0])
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

    def _drive(self, dt: float) -> State | None:
        """The part of a frame that comes before the triggers' coroutines."""
        if not self.started:
            self._root.enter()
            self.started = True
        elif not self.paused:
            busy = self.busy = self.busy or self._root.first_busy()
            state = busy.step(dt)
            return state if state is RUNNING else busy.hand_up(state)
        return None

    def __repr__(self) -> str:
        return f"<Behaviour in {'/'.join(self.active) or 'no node'}, {self.variables}>"
