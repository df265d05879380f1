"""A tree's part in `explore`."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from pyruntime.schema import Serialized
from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    CheckProbability,
    Composite,
    IService,
    Plan,
    Random,
    State,
    Task,
    Timeout,
    Wait,
)
from pyruntime.tree.state import TaskRun
from pyruntime.vars import ValueType
from pyruntime.vars.variables import VariableTable
from unity_bridge.structure.exploring.world import Variable
from unity_bridge.systems.vars.exploring import AnyService, ComponentExplorer

_STATES = {"running": RUNNING, "success": SUCCESS, "failure": FAILED}
_RESULTS = tuple(_STATES)


class TreeExplorer(ComponentExplorer):
    plan_class = Plan

    def _stub(self, part: Serialized) -> Any:
        key, has_children = self._stub_key(part), isinstance(part, Composite) and part.nodes
        return None if has_children else lambda run: self._result(part.element_id, key, _RESULTS)

    def _replaced(self) -> Iterable[Serialized]:
        is_alone = len(self.world.sides) == 1
        return [*self.own, *(part for part in self.model.owned_objects() if type(part) is Random and is_alone)]

    def _stand_in(self, part: Serialized) -> Serialized:
        if type(part) is Random:
            return _AnyRandom()
        if isinstance(part, IService):
            return _AnyService(_explorer=self)
        return _AnyComposite(_explorer=self) if isinstance(part, Composite) else _AnyTask(_explorer=self)

    def _inputs(self, table: VariableTable) -> Iterable[tuple[int, Variable]]:
        yield from super()._inputs(table)
        if self.world.is_proof:  # CheckBool reads the bool of any variable, and the C#'s SetBool writes it.
            yield from ((base, Variable(name, ValueType.BOOL)) for name, base in table.bases.items())

    def _prepare(self) -> None:
        if len(self.world.sides) > 1:  # Only a draw between two chances tells them apart.
            self.numbers |= {part.probability for part in self.model.owned_objects() if type(part) is CheckProbability}
        if not self.world.is_proof or len(self.world.sides) > 1:
            self._remembers |= any(type(part) is Random for part in self.model.owned_objects())

    def _running(self) -> Iterator[TaskRun]:
        return (run for run in self.agent.runs if isinstance(run, TaskRun) and run.is_running)

    def _deadlines(self) -> Iterator[tuple[float, float]]:
        for run in self._running():
            yield from ((service.timer, service.period) for service in run.services)
            if isinstance(task := run.node.task, Wait):
                yield run.elapsed, task.time

    def settle(self) -> Hashable:
        key: list[Hashable] = [self._fixed_values(), *map(self._key, self._running())]
        for run in self.agent.runs:
            if isinstance(run, TaskRun) and type(task := run.node.task) is Random and run._memory:
                is_remembered = task.shuffle_results and (
                    self.world.is_proof or (self.world.effort and len(task.nodes) == 2)
                )
                key += [(run, run.memory.get("last"))] if is_remembered else []
        return tuple(key)

    def _key(self, run: TaskRun) -> Hashable:
        if self.world.is_proof:
            return run, run.index, self._timer(run, "elapsed"), self._services(run.services)
        is_over = isinstance(task := run.node.task, Wait) and run.elapsed >= task.time
        counts = [service.memory for service in run.services if type(service.service) is Timeout]
        return run, run.index, is_over, *(repr(max(0.0, each["limit"] - max(0.0, each["elapsed"]))) for each in counts)

    def _shows(self, kind: str, element: str) -> bool:
        """A composite shows only in what its children do, and in the root's result."""
        found = self.subject.structure.by_id.get(element)
        return found is not None and found.kind == "task" and not found.source.children

    def outcome(self) -> Hashable:
        return self._status


class _AnyRandom(Random, abstract=True):
    """A Random that does not remember its last child. That saves states, and restarts reach every child anyway."""

    def _choose(self, run: TaskRun, last: int | None) -> int:
        return run.random.range_int(0, len(self.nodes))


class _AnyTask(Task, abstract=True):
    _explorer: ComponentExplorer

    def start(self, run: TaskRun) -> None:
        self._explorer.run_own_code(self, "start")

    def update(self, run: TaskRun, dt: float) -> State:
        return self._explorer.own_result(self, "update", _STATES)

    def end(self, run: TaskRun) -> None:
        self._explorer.run_own_code(self, "end")


class _AnyComposite(_AnyTask, Composite, abstract=True):
    def start(self, run: TaskRun) -> None:
        super().start(run)
        self._explorer.may_run_all_below(run.node.element_id)

    def end(self, run: TaskRun) -> None:
        super().end(run)
        self._explorer.may_run_all_below(run.node.element_id)


class _AnyService(AnyService, IService, abstract=True):
    _results = _STATES
