"""Stands in for any task or service in a test."""

from typing import Any

from pyruntime.running.stubs import Responder
from pyruntime.schema import Serialized
from pyruntime.tree.model import STATES, Composite, IService, State, Task
from pyruntime.tree.state import TaskRun
from pyruntime.vars.services import ServiceRun


def stub_for(original: Serialized, behaviour: Any) -> Serialized | None:
    """With no behaviour a composite hands on to its first child. With one, the stub stands for its whole branch."""
    if isinstance(original, Composite) and original.nodes and behaviour is None:
        return Composite()
    if isinstance(original, Task):
        return TaskStub(_responder=Responder(behaviour))
    return ServiceStub(_responder=Responder(behaviour)) if isinstance(original, IService) else None


class TaskStub(Task, abstract=True):
    _responder: Responder

    def start(self, run: TaskRun) -> None:
        run.elapsed = 0.0

    def update(self, run: TaskRun, dt: float) -> State:
        return STATES[self._responder.respond(run, run.memory, run.add_time(dt))]


class ServiceStub(IService, abstract=True):
    _responder: Responder

    def tick(self, run: ServiceRun) -> State:
        return STATES[self._responder.respond(run, run.memory)]
