"""When the services of a state machine's or a tree's node tick."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from pyruntime.dotnet import divide, float32
from pyruntime.vars.component import Component

ResultT = TypeVar("ResultT")


class Timed(Protocol):
    """One service in one instance. It ticks when `timer` reaches `period`."""

    service: Any
    period: float
    timer: float


def period_of(ticks_per_second: int) -> float:
    return float32(divide(1.0, float32(ticks_per_second)))


def serve(
    component: Component, runs: Sequence[Timed], dt: float, running: ResultT, as_result: Callable[[Any, Any], ResultT]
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
