"""The nodes that come with behavior3js. As there, a setting is read once, on construction.

What `open` stores can be absent, if a subclass overrides it or two nodes share an id. JavaScript then has NaN.
"""

from math import nan
from typing import Any, ClassVar

from pyruntime.behavior3.errors import LoadError
from pyruntime.behavior3.javascript import is_truthy, to_number
from pyruntime.behavior3.nodes import Action, BaseNode, Composite, Decorator
from pyruntime.behavior3.status import ERROR, FAILURE, RUNNING, SUCCESS, Status
from pyruntime.behavior3.tick import Tick


class Sequence(Composite):
    """Gives the first status that is not SUCCESS. Every tick starts at the first child."""

    def tick(self, tick: Tick) -> Status:
        for child in self.children:
            if (status := child.execute(tick)) is not SUCCESS:
                return status
        return SUCCESS


class Priority(Composite):
    """Gives the first status that is not FAILURE. Every tick starts at the first child."""

    def tick(self, tick: Tick) -> Status:
        for child in self.children:
            if (status := child.execute(tick)) is not FAILURE:
                return status
        return FAILURE


class _Resuming(Composite):
    goes_on_after: ClassVar[Status]

    def open(self, tick: Tick) -> None:
        tick.node_memory[self.id]["runningChild"] = 0

    def tick(self, tick: Tick) -> Status:
        memory, children, onward = tick.node_memory[self.id], self.children, self.goes_on_after
        for at in range(memory.get("runningChild", len(children)), len(children)):
            if (status := children[at].execute(tick)) is not onward:
                if status is RUNNING:
                    memory["runningChild"] = at
                return status
        return onward


class MemSequence(_Resuming):
    """A `Sequence` that starts at the child that last gave RUNNING."""

    goes_on_after = SUCCESS


class MemPriority(_Resuming):
    """A `Priority` that starts at the child that last gave RUNNING."""

    goes_on_after = FAILURE


class Inverter(Decorator):
    """Turns its child's SUCCESS into FAILURE, and FAILURE into SUCCESS."""

    def tick(self, tick: Tick) -> Status:
        if self.child is None:
            return ERROR
        status = self.child.execute(tick)
        return FAILURE if status is SUCCESS else SUCCESS if status is FAILURE else status


class _Counting(Decorator):
    property_keys: ClassVar = {"max_loop": "maxLoop"}

    def __init__(self, /, child: BaseNode | None = None, max_loop: float | None = None, **settings: Any) -> None:
        """`max_loop` is the limit on the completions of the `child`. `settings` are as for `BaseNode`."""
        super().__init__(child, **_without_none(maxLoop=max_loop) | settings)
        self.max_loop = to_number(self.properties.get("maxLoop"))

    def open(self, tick: Tick) -> None:
        tick.node_memory[self.id]["i"] = 0


class Limiter(_Counting):
    """Never limits, as in behavior3js: each completion closes it, and `open` then zeroes the count."""

    title = "Limit <maxLoop> Activations"

    def __init__(self, /, child: BaseNode | None = None, max_loop: float | None = None, **settings: Any) -> None:
        """`max_loop` is required, though it never limits the `child`. `settings` are as for `BaseNode`."""
        super().__init__(child, max_loop, **settings)
        _require(self, "maxLoop", "Limiter")

    def tick(self, tick: Tick) -> Status:
        if self.child is None:
            return ERROR
        memory = tick.node_memory[self.id]
        if not (done := memory.get("i", nan)) < self.max_loop:
            return FAILURE
        if (status := self.child.execute(tick)) in (SUCCESS, FAILURE):
            memory["i"] = done + 1
        return status


class Repeating(_Counting):
    """Visits the child again within one tick, up to `maxLoop` times. A negative `maxLoop` is no bound."""

    properties = {"maxLoop": -1}  # noqa: RUF012
    repeats_after: ClassVar[tuple[Status, ...]]
    without_a_visit: ClassVar[Status] = ERROR

    def tick(self, tick: Tick) -> Status:
        if self.child is None:
            return ERROR
        memory, status = tick.node_memory[self.id], self.without_a_visit
        done = memory.get("i", nan)
        while self.max_loop < 0 or done < self.max_loop:
            if (status := self.child.execute(tick)) not in self.repeats_after:
                break
            done += 1
        memory["i"] = done
        return status


class Repeater(Repeating):
    """Repeats its child `maxLoop` times. With -1 there is no limit."""

    title = "Repeat <maxLoop>x"
    repeats_after = (SUCCESS, FAILURE)
    without_a_visit = SUCCESS


class RepeatUntilFailure(Repeating):
    """Repeats its child until it fails, at most `maxLoop` times. With -1 there is no limit."""

    title = "Repeat Until Failure"
    repeats_after = (SUCCESS,)


class RepeatUntilSuccess(Repeating):
    """Repeats its child until it succeeds, at most `maxLoop` times. With -1 there is no limit."""

    title = "Repeat Until Success"
    repeats_after = (FAILURE,)


class _Timed(BaseNode):
    def open(self, tick: Tick) -> None:
        tick.node_memory[self.id]["startTime"] = tick.now()

    def elapsed(self, tick: Tick) -> float:
        started: float = tick.node_memory[self.id].get("startTime", nan)
        return tick.now() - started


class MaxTime(_Timed, Decorator):
    """Always visits the child, but fails once more than `maxTime` milliseconds have passed since it opened."""

    title = "Max <maxTime>ms"
    property_keys: ClassVar = {"max_time": "maxTime"}

    def __init__(self, /, child: BaseNode | None = None, max_time: float | None = None, **settings: Any) -> None:
        """`max_time` is the milliseconds that the `child` may take. `settings` are as for `BaseNode`."""
        super().__init__(child, **_without_none(maxTime=max_time) | settings)
        _require(self, "maxTime", "MaxTime")
        self.max_time = to_number(self.properties["maxTime"])

    def tick(self, tick: Tick) -> Status:
        if self.child is None:
            return ERROR
        expired = self.elapsed(tick) > self.max_time
        status = self.child.execute(tick)
        return FAILURE if expired else status


class Wait(_Timed, Action):
    """Runs until more than `milliseconds` have passed, so a wait of 0 runs until the clock moves."""

    title = "Wait <milliseconds>ms"
    properties = {"milliseconds": 0}  # noqa: RUF012
    property_keys: ClassVar = {"milliseconds": "milliseconds"}

    def __init__(self, /, milliseconds: float | None = None, **settings: Any) -> None:
        """`milliseconds` is the time to wait; by default 0. `settings` are as for `BaseNode`."""
        super().__init__(**_without_none(milliseconds=milliseconds), **settings)
        self.milliseconds = to_number(self.properties["milliseconds"])

    def tick(self, tick: Tick) -> Status:
        return SUCCESS if self.elapsed(tick) > self.milliseconds else RUNNING


class Succeeder(Action):
    """Always gives SUCCESS."""

    def tick(self, tick: Tick) -> Status:
        return SUCCESS


class Failer(Action):
    """Always gives FAILURE."""

    def tick(self, tick: Tick) -> Status:
        return FAILURE


class Runner(Action):
    """Always gives RUNNING, so it never finishes."""

    def tick(self, tick: Tick) -> Status:
        return RUNNING


class Error(Action):
    """Always gives ERROR."""

    def tick(self, tick: Tick) -> Status:
        return ERROR


BUILT_IN: dict[str, type[BaseNode]] = {
    cls.name: cls
    for cls in (
        *(Sequence, Priority, MemSequence, MemPriority),
        *(Inverter, Limiter, MaxTime, Repeater, RepeatUntilFailure, RepeatUntilSuccess),
        *(Succeeder, Failer, Runner, Error, Wait),
    )
}


def _without_none(**settings: Any) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}


def _require(node: BaseNode, key: str, name: str) -> None:
    if not is_truthy(node.properties.get(key)):
        message = f"{key} parameter in {name} decorator is an obligatory parameter"
        raise LoadError(message, help=f"give {key} a value above 0")
