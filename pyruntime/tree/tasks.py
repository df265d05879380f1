"""The package's own tasks and services."""

from typing import TYPE_CHECKING

from pyruntime.dotnet import CSharpEnum, NullReferenceException
from pyruntime.tree.model import FAILED, RUNNING, SUCCESS, Composite, IService, State, Task, as_state
from pyruntime.vars.services import ServiceRun

if TYPE_CHECKING:
    from pyruntime.tree.state import TaskRun


class StopCondition(CSharpEnum):
    NEVER = 0
    SUCCESS = 1
    FAIL = 2
    ANY = 3


class Sequence(Composite, guid="58684fbabf9160146b1f56312120183f", csharp="Behaviours.BT.Sequence"):
    """Runs its children in turn, one a frame at most, until one does not succeed."""

    def child_finished(self, run: "TaskRun", result: State) -> State:
        return FAILED if result is not SUCCESS else RUNNING if run.advance() else SUCCESS


class Selector(Composite, guid="0383d43c44fe0be488394209fe23f3d7", csharp="Behaviours.BT.Selector"):
    """Runs its children in turn, one a frame at most, until one does not fail."""

    def child_finished(self, run: "TaskRun", result: State) -> State:
        return SUCCESS if result is not FAILED else RUNNING if run.advance() else FAILED


class Repeat(Composite, guid="e6273b726c7705d489abaf637bfbce48", csharp="Behaviours.BT.Repeat"):
    """Runs its child again and again, until it gives the result that `until` names."""

    until: StopCondition

    def child_finished(self, run: "TaskRun", result: State) -> State:
        if self.stops_on(result):
            return result
        run.switch(run.index)
        return RUNNING

    def stops_on(self, result: State) -> bool:
        return self.until is StopCondition.ANY or _STOPPING_RESULTS.get(self.until) is result


_STOPPING_RESULTS = {StopCondition.SUCCESS: SUCCESS, StopCondition.FAIL: FAILED}


class Invert(Composite, guid="d39a601aacee50d4380c45cf6e7b328b", csharp="Behaviours.BT.Invert"):
    """Succeeds if its child fails, and fails if it succeeds."""

    def child_finished(self, run: "TaskRun", result: State) -> State:
        return SUCCESS if result is FAILED else FAILED


class Convert(Composite, guid="cef007493cd555f47a8ad015684baef9", csharp="Behaviours.BT.Convert"):
    """Runs its child, and turns the result `from_state` into `to_state`."""

    from_state: State
    to_state: State

    def update(self, run: "TaskRun", dt: float) -> State:
        state = run.update_child(dt)
        return self.to_state if state == self.from_state else state


class Random(Composite, guid="c221eccba8c61684098daa5d1d024220", csharp="Behaviours.BT.Random"):
    """Runs one child, chosen on start. With `shuffle_results` it is never the same child twice running."""

    shuffle_results: bool = True

    def start(self, run: "TaskRun") -> None:
        run.index = run.memory["last"] = self._choose(run, run.memory.get("last"))
        run.switch(run.index)  # So the chosen child is ended before it starts, as in the C#.

    def _choose(self, run: "TaskRun", last: int | None) -> int:
        count = len(self.nodes)
        if self.shuffle_results and count in (1, 2):
            return 1 if count == 2 and last == 0 else 0
        while (choice := run.random.range_int(0, count)) == last and self.shuffle_results and count:
            run.component.spend_call()
        return choice


class Wait(Task, guid="3e47322fb27d2be49aff36f008867536", csharp="Behaviours.BT.Wait"):
    """Waits for `time` seconds, and then succeeds."""

    time: float = 1.0

    def start(self, run: "TaskRun") -> None:
        run.elapsed = 0.0

    def update(self, run: "TaskRun", dt: float) -> State:
        return SUCCESS if run.add_time(dt) >= self.time else RUNNING


class Fail(Task, guid="f49c4179ba2dc84419ff80eb7e213e4a", csharp="Behaviours.BT.Fail"):
    """Fails at once."""

    def update(self, run: "TaskRun", dt: float) -> State:
        return FAILED


class ICondition(Task, guid="b93b7f2c9f8c2da43962d1f676308961", csharp="Behaviours.BT.Conditions.ICondition"):
    """Succeeds. A subclass overrides `check`."""

    def update(self, run: "TaskRun", dt: float) -> State:
        result = self.check(run)
        return SUCCESS if result is True else FAILED if result is False else as_state(result, type(self).__name__)

    def check(self, run: "TaskRun") -> State | bool:
        """Called on each update. Returns a bool or a `State`."""
        return SUCCESS


class CheckBool(ICondition, guid="3a2ed17d07c472543b3848b4420380bf", csharp="Behaviours.BT.Conditions.CheckBool"):
    """Succeeds if a Bool variable has the given value, and otherwise fails.

    It reads the variable's bool slot, whatever its type.
    """

    var_name: str
    var_value: bool

    def check(self, run: "TaskRun") -> State | bool:
        tree = run.component
        if (slot := tree.table.bases.get(self.var_name)) is None:
            raise NullReferenceException(f"{run.node.label!r} checks {self.var_name!r}, and there is no such variable")
        return tree.slots[slot] == self.var_value  # type: ignore[no-any-return]


class CheckProbability(
    ICondition, guid="04d68d1fbaf15e242a250d50e5a31cdc", csharp="Behaviours.BT.Conditions.CheckProbability"
):
    """Succeeds at random, with a `probability` from 0 to 1."""

    probability: float

    def check(self, run: "TaskRun") -> State | bool:
        return self.probability >= run.random.value()


class Timeout(IService, guid="8b46eb45d7ae2884ab41eb75f50e4ba2", csharp="Behaviours.BT.Services.Timeout"):
    """Fails its node, whatever `timeout_result` says. It counts ticks, not time, so it can be late."""

    timeout_time_min: float = 1.0
    timeout_time_max: float = 1.0
    timeout_result: State = FAILED

    def on_service_started(self, run: ServiceRun) -> None:
        super().on_service_started(run)
        run.memory.update(elapsed=0.0, limit=run.random.range_float(self.timeout_time_min, self.timeout_time_max))

    def tick(self, run: ServiceRun) -> State:
        memory, rounder = run.memory, run.component.rounder
        rounder[0] = memory["elapsed"] + run.period
        elapsed = memory["elapsed"] = rounder[0]
        return FAILED if elapsed >= memory["limit"] else RUNNING
