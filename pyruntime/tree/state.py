"""The run state of one instance's nodes and services, and the order in which they start, update and end."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from pyruntime.dotnet import ArgumentOutOfRangeException
from pyruntime.tree.model import FAILED, RUNNING, SUCCESS, Composite, IService, Node, State, Task, as_state, class_name
from pyruntime.vars.component import HookRun
from pyruntime.vars.services import ServiceRun, period_of, tick_services

if TYPE_CHECKING:
    from pyruntime.tree.behaviour import Behaviour

_NO_TASK = Task()
RESULTS = {SUCCESS: "success", FAILED: "failure"}


class TaskRun(HookRun):
    """`RuntimeNodeData` and its `RuntimeTaskData`. It is made when its node is first reached.

    A composite has a current child, at `index`. Before its first start that is child 0, as in the C#.
    """

    __slots__ = ("_children", "_order", "_parent", "_relay", "elapsed", "index", "node", "services", "task")

    INITIAL = (0, 0.0)

    component: "Behaviour"

    def __init__(self, component: "Behaviour", node: Node, order: int = 0, parent: "TaskRun | None" = None) -> None:
        self.component, self.node, self._order, self._parent = component, node, order, parent
        task = self.task = node.task or _NO_TASK
        relays = type(task).update is Composite.update and not node.services
        self._relay = task if relays and isinstance(task, Composite) else None
        """The task, if it is a composite that does nothing in a frame in which its child is Running."""
        self.services = tuple(
            [ServiceRun(component, node, each, period_of(each.ticks_per_second)) for each in node.services if each]
        )
        self._children: dict[int, TaskRun] = {}
        self.index: int | None = 0
        self.elapsed, self._memory = 0.0, None
        component.runs += (self, *self.services)

    @property
    def is_running(self) -> bool:
        return self._order in self.component.running

    def save(self) -> Hashable:
        return self.index, self.elapsed

    def load(self, state: Any) -> None:
        self.index, self.elapsed = state

    def add_time(self, dt: float) -> float:
        """Adds `dt` to `elapsed`, rounded as the C# rounds a float, and gives the sum."""
        rounder = self.component.rounder
        rounder[0] = self.elapsed + dt
        self.elapsed = elapsed = rounder[0]
        return elapsed

    def update_child(self, dt: float) -> State:
        if (index := self.index) is None:
            return FAILED
        return (self._children.get(index) or self._reach(index)).step(dt)

    def switch(self, index: int | None, *, end_current: bool = True) -> None:
        """Ends the current child and starts another, which gets its first update in the next frame: `changeNode`."""
        if end_current and self.index is not None:
            (self._children.get(self.index) or self._reach(self.index)).leave()
        self.index = index
        if index is not None:
            (self._children.get(index) or self._reach(index)).enter()

    def advance(self) -> bool:
        """Switches to the next child, if there is one."""
        if self.index is None or self.index + 1 >= len(self.node.children):
            return False
        self.switch(self.index + 1)
        return True

    def enter(self) -> None:
        component = self.component
        component.spend_call()
        component.busy = None
        component.running[self._order] = self.node
        self.task.start(self)
        for run in self.services:
            run.service.on_service_started(run)
        if component.emit:
            component.emit(("start", self.node, None))

    def leave(self) -> None:
        component = self.component
        component.busy = None
        for run in self.services:
            run.service.on_service_ended(run)
        if component.emit:
            component.emit(("end", self.node, None))
        self.task.end(self)
        component.running.pop(self._order, None)

    def step(self, dt: float) -> State:
        state = self.task.update(self, dt)
        return state if state is RUNNING and not self.services else self.conclude(state, dt)

    def conclude(self, state: State, dt: float) -> State:
        """The rest of a step, after the task's update. There is none for a running task that has no services."""
        if type(state) is not State:
            state = as_state(state, f"{class_name(self.task)}.update")
        if self.services and state is RUNNING:
            state = tick_services(self.component, self.services, dt, RUNNING, _tick_state)
        if state is not RUNNING and self.component.emit:
            self.component.emit(("result", self.node, RESULTS.get(state, "error")))
        return state

    def first_busy(self) -> "TaskRun":
        """The first node from here down that does more than relay Running. Most frames need update no other."""
        run = self
        while run._relay and run.index is not None and (child := run._children.get(run.index)):
            run = child
        return run

    def hand_up(self, state: State) -> State:
        """What the root returns when this, the first busy node, gives a result."""
        run = self._parent
        while run and run._relay and state is not RUNNING:
            state = as_state(run._relay.child_finished(run, state), "child_finished")
            if state is not RUNNING and self.component.emit:
                self.component.emit(("result", run.node, RESULTS.get(state, "error")))
            run = run._parent
        return state

    def _reach(self, index: int) -> "TaskRun":
        nodes = self.node.children
        if not (0 <= index < len(nodes) and (node := nodes[index])):
            lack = f"no child {index}" if nodes else "no children"
            raise ArgumentOutOfRangeException(f"{self.node.label!r} is a composite with {lack}")
        order = self._order + self.component.shapes[self.node].offsets[index]
        child = self._children[index] = TaskRun(self.component, node, order, self)
        return child


def _tick_state(service: IService, returned: object) -> State:
    return as_state(returned, f"{class_name(service)}.tick")
