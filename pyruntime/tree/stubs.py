"""Stand in for any task or service in a test.

The behaviour is None, to keep running; a state, its name or a bool; a list of those, one for each update or tick, whose
last entry repeats; a number of seconds after which a task succeeds; or a function of the run.
"""

from collections.abc import Callable
from typing import Any, Self

from pyruntime.dotnet import float32
from pyruntime.tree.model import RUNNING, SUCCESS, IService, State, Task, as_state
from pyruntime.tree.state import ServiceRun, TaskRun


class _Stub:
    _answer: Callable[[Any], State]

    @classmethod
    def of(cls, behaviour: Any) -> Self:
        stub = cls()
        if callable(behaviour):
            stub._answer = lambda run: RUNNING if (result := behaviour(run)) is None else result
        elif type(behaviour) in (int, float):
            seconds = float32(behaviour)
            stub._answer = lambda run: SUCCESS if isinstance(run, TaskRun) and run.elapsed >= seconds else RUNNING
        else:
            stub._answer = _in_turn(behaviour)
        return stub


class TaskStub(_Stub, Task, abstract=True):
    def start(self, run: TaskRun) -> None:
        run.elapsed = 0.0

    def update(self, run: TaskRun, dt: float) -> State:
        run.elapsed = float32(run.elapsed + dt)
        return self._answer(run)


class ServiceStub(_Stub, IService, abstract=True):
    def tick(self, run: ServiceRun) -> State:
        return self._answer(run)


def _in_turn(behaviour: Any) -> Callable[[TaskRun | ServiceRun], State]:
    given = behaviour if isinstance(behaviour, list | tuple) and behaviour else [behaviour]
    states = [RUNNING if result is None else as_state(result, "a stub") for result in given]

    def answer(run: TaskRun | ServiceRun) -> State:
        turn: int = min(run.memory.get("turn", -1) + 1, len(states) - 1)
        run.memory["turn"] = turn
        return states[turn]

    return answer
