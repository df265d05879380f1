"""Stands in for any state or service in a test. A machine has no failure, so that word finishes too."""

from typing import Any

from pyruntime.dotnet import float32
from pyruntime.hfsm.nodes import StateRun
from pyruntime.hfsm.states import FINISHED, RUNNING, IBaseState, IComposedState, IService, StateResponse
from pyruntime.running.stubs import Responder
from pyruntime.schema import Serialized
from pyruntime.vars.services import ServiceRun


def stub_for(original: Serialized, behaviour: Any) -> Serialized | None:
    if isinstance(original, IComposedState) and original.unknown:
        return IComposedState()  # A subclass can add no behaviour to a group.
    stub = StateStub if isinstance(original, IBaseState) else ServiceStub if isinstance(original, IService) else None
    return stub(_responder=Responder(behaviour, if_false="running")) if stub else None


class StateStub(IBaseState, abstract=True):
    """Unless it lasts some seconds, its ratio is 0 until it finishes, so no exit time passes before then."""

    _responder: Responder

    def start(self, run: StateRun) -> None:
        run.ratio = run.elapsed = 0.0

    def update(self, run: StateRun, dt: float) -> StateResponse:
        run.elapsed = float32(run.elapsed + dt)
        if self._responder.respond(run, run.memory, run.elapsed) != "running":
            run.ratio = 1.0
            return FINISHED
        if seconds := self._responder.seconds:
            run.ratio = max(0.0, float32(run.elapsed / seconds))
        return RUNNING


class ServiceStub(IService, abstract=True):
    _responder: Responder

    def tick(self, run: ServiceRun) -> StateResponse:
        return RUNNING if self._responder.respond(run, run.memory) == "running" else FINISHED
