"""Stand in for any state or service in a test.

The behaviour is None or `"running"`, `"finished"`, a number of seconds after which a state finishes, or a function of
the run that returns `RUNNING` or `FINISHED`.
"""

from collections.abc import Callable
from typing import Any

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError
from pyruntime.hfsm.nodes import ServiceRun, StateRun
from pyruntime.hfsm.states import FINISHED, RUNNING, IBaseState, IService, ITimedState, StateResponse

_Respond = Callable[[Any], StateResponse]


class StateStub(IBaseState, abstract=True):
    """Its ratio is 0 until it finishes, so no exit time passes before then."""

    _respond: _Respond

    @classmethod
    def of(cls, behaviour: Any) -> IBaseState:
        if _is_seconds(behaviour):
            return _TimedStub.lasting(behaviour)
        stub = cls()
        stub._respond = _responder(behaviour)
        return stub

    def start(self, run: StateRun) -> None:
        run.ratio = run.elapsed = 0.0

    def update(self, run: StateRun, dt: float) -> StateResponse:
        run.elapsed = float32(run.elapsed + dt)
        response = self._respond(run)
        if response is FINISHED:
            run.ratio = 1.0
        return response


class _TimedStub(IBaseState, abstract=True):
    """Holds a timed state without being one, since a stub takes over the fields that it shares with the original."""

    _timer: ITimedState

    @classmethod
    def lasting(cls, seconds: float) -> IBaseState:
        stub = cls()
        stub._timer = ITimedState(duration=seconds)
        return stub

    def start(self, run: StateRun) -> None:
        self._timer.start(run)

    def update(self, run: StateRun, dt: float) -> StateResponse:
        return self._timer.update(run, dt)


class ServiceStub(IService, abstract=True):
    """Seconds are for states: given those, it keeps running."""

    _respond: _Respond

    @classmethod
    def of(cls, behaviour: Any) -> IService:
        stub = cls()
        stub._respond = _responder(None if _is_seconds(behaviour) else behaviour)
        return stub

    def tick(self, run: ServiceRun) -> StateResponse:
        return self._respond(run)


def _is_seconds(behaviour: Any) -> bool:
    return type(behaviour) in (int, float) and behaviour > 0


def _responder(behaviour: Any) -> _Respond:
    if callable(behaviour):
        return lambda run: behaviour(run) or RUNNING
    try:
        named = behaviour.lower() if isinstance(behaviour, str) else behaviour
        response = RUNNING if behaviour is None else StateResponse(named)
    except ValueError:
        raise BridgeError(
            f"a state or service cannot be stubbed with {behaviour!r}",
            help="use 'running', 'finished', a positive number of seconds, or a function of the run",
        ) from None
    return lambda run: response
