"""The run state of one instance's nodes and services, and the rules by which they start, update and end."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, ClassVar

from pyruntime.dotnet import divide
from pyruntime.errors import BridgeError
from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.hfsm.states import FINISHED, RUNNING, IService, StateResponse
from pyruntime.running import too_many_calls
from pyruntime.vars.component import HookRun
from pyruntime.vars.services import ServiceRun, tick_services

if TYPE_CHECKING:
    from pyruntime.hfsm.animator import Animator

_CALLS_PER_GROUP_START = 10  # About what its switch and first update come to.


class StateRun(HookRun):
    """A leaf: `RuntimeNodeData` and its `RuntimeStateData`. Exit times are compared with `ratio`."""

    __slots__ = ("compiled", "elapsed", "ratio", "running", "services")

    INITIAL: ClassVar[Hashable] = (0.0, 0.0, False)

    component: "Animator"

    def __init__(self, animator: "Animator", compiled: CompiledNode) -> None:
        self.component, self.compiled, self._memory = animator, compiled, None
        self.ratio = self.elapsed = 0.0
        self.running = False
        self.services = (
            [ServiceRun(animator, compiled, *entry) for entry in compiled.services] if compiled.services else ()
        )

    @property
    def title(self) -> str:
        return self.compiled.label

    def add_time(self, dt: float, duration: float) -> float:
        """Adds `dt` to `elapsed`, and gives `elapsed / duration`. Both are rounded as the C# rounds a float."""
        rounder = self.component.rounder
        rounder[0] = self.elapsed + dt
        self.elapsed = elapsed = rounder[0]
        rounder[0] = elapsed / duration if duration else divide(elapsed, duration)
        return rounder[0]

    def save(self) -> Hashable:
        return self.ratio, self.elapsed, self.running

    def load(self, state: Any) -> None:
        self.ratio, self.elapsed, self.running = state

    def enter(self) -> None:
        compiled = self.compiled
        self.running = True
        if self.component.emit:
            self.component.emit(("start", compiled, None))
        if compiled.state:
            compiled.state.start(self)
        for run in self.services:
            run.service.on_service_started(run)
            run.timer = run.period

    def leave(self) -> None:
        compiled = self.compiled
        for run in self.services:
            run.service.on_service_ended(run)
        if compiled.state:
            compiled.state.end(self)
        if self.component.emit:
            self.component.emit(("end", compiled, None))
        self.running = False

    def step(self, dt: float) -> bool:
        """Updates the node, and tells whether it has finished."""
        state = self.compiled.state
        if state and (response := state.update(self, dt)) is not RUNNING:
            if response is not FINISHED:
                raise _bad_response(state, "update", response)
            return True
        if not self.services:
            return False
        return tick_services(self.component, self.services, dt, RUNNING, _as_response) is FINISHED

    def pick(self, finished: bool) -> CompiledTransition | None:
        """The transition that the immediate or the on-finish pass takes."""
        slots, ratio = self.component.slots, self.ratio
        picked = None
        for test, threshold, edge in self.compiled.on_finish if finished else self.compiled.immediate:
            if (threshold is None or (ratio >= threshold) is not finished) and test(slots):
                picked = edge
                break
        if self.component.emit:
            self.component.note_check(self, finished, picked)
        return picked


class GroupRun(StateRun):
    """`RuntimeGroupData`. A group raises no C# events, and its ratio stays 0."""

    __slots__ = ("current",)

    INITIAL = (False, None)

    def __init__(self, animator: "Animator", compiled: CompiledNode) -> None:
        super().__init__(animator, compiled)
        self.current: StateRun | None = None

    def save(self) -> Hashable:
        return self.running, self.current

    def load(self, state: Any) -> None:
        self.running, self.current = state

    def enter(self) -> None:
        animator = self.component
        animator.calls_left -= _CALLS_PER_GROUP_START  # Nested groups that restart each other multiply.
        if animator.calls_left < 0:
            raise too_many_calls(animator.max_calls)
        if animator.emit:
            animator.emit(("enter", self.compiled, None))
        self.running = True
        for run in self.services:
            run.service.on_service_started(run)
        if self.compiled.default:
            self._switch(self.compiled.default)
            self.step(0.0)

    def leave(self) -> None:
        for run in self.services:
            run.service.on_service_ended(run)
        if self.current:
            self.current.leave()  # It stays current, so the next start ends it again.
        self.running = False

    def step(self, dt: float) -> bool:
        compiled, child = self.compiled, self.current
        if child is not None and child.compiled is compiled.exit:
            return self._switch(None)
        if (
            compiled.any is not None
            and compiled.any.edges
            and (edge := self.component.nodes[compiled.any.index].pick(False))
        ):
            return self._switch(edge.target)
        if child is None:
            return True
        if not child.compiled.edges:
            child.step(dt)
        elif (edge := child.pick(False)) or (child.step(dt) and (edge := child.pick(True))):
            return self._switch(edge.target)
        if not self.services:
            return False
        return tick_services(self.component, self.services, dt, RUNNING, _as_response) is FINISHED

    def _switch(self, target: CompiledNode | None) -> bool:
        """Makes `target` the current child, and tells whether that finishes the group."""
        if self.current:
            self.current.leave()
        if not target:
            self.current = None
            return True
        animator = self.component
        self.current = child = animator.nodes[target.index]
        child.enter()
        if animator.emit and target.raises_changed:
            animator.emit(("changed", target, None))
        return target is self.compiled.exit


def _as_response(service: IService, returned: object) -> StateResponse:
    if not isinstance(returned, StateResponse):
        raise _bad_response(service, "tick", returned)
    return returned


def _bad_response(owner: object, hook: str, response: object) -> BridgeError:
    return BridgeError(
        f"{type(owner).__name__}.{hook} returned {response!r}", help="return RUNNING or FINISHED, from pyruntime.hfsm"
    )
