"""When the services of a state machine's or a tree's node tick."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyruntime.dotnet import divide, float32
from pyruntime.vars.component import Component, HookRun

ResultT = TypeVar("ResultT")


class ServiceRun(HookRun):
    """One service in one instance: `RuntimeServiceData`. It ticks when `timer` reaches `period`."""

    __slots__ = ("node", "period", "service", "timer")

    INITIAL = 0.0

    def __init__(self, component: Component[Any], node: Any, service: Any, period: float) -> None:
        self.component, self.node, self._memory = component, node, None
        self.service, self.period, self.timer = service, period, 0.0

    @property
    def title(self) -> str:
        return str(self.node.label)

    def save(self) -> float:
        return self.timer

    def load(self, state: float) -> None:
        self.timer = state


def period_of(ticks_per_second: int) -> float:
    return float32(divide(1.0, float32(ticks_per_second)))


def tick_services(
    component: Component[Any],
    runs: Sequence[ServiceRun],
    dt: float,
    running: ResultT,
    as_result: Callable[[Any, Any], ResultT],
) -> ResultT:
    """Advances the timers in order. The first result other than `running` stops that, so later timers miss this frame.

    `as_result` makes a result of a service and what its tick returned, or refuses it.
    """
    rounder = component.rounder
    for run in runs:
        rounder[0] = run.timer + dt
        run.timer = rounder[0]
        if run.timer >= run.period:
            run.timer = 0.0
            returned = run.service.tick(run)
            if returned is not running and (result := as_result(run.service, returned)) is not running:
                return result
    return running
