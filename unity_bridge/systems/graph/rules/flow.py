"""Which handlers a run reaches, and what they are given, worked out without running anything."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from operator import ne
from typing import NamedTuple

from pyruntime.graph import In, Out, Output, Task, working
from pyruntime.graph.tasks import ForEach, LogValue, Random, SetVar, Spawn, Start, VarFloat
from pyruntime.graph.tasks.constants import ArrayConstant
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.schema.records import per_class
from pyruntime.vars import Value, ValueType
from pyruntime.vars.model import type_of
from pyruntime.vars.nodes import depth_first
from unity_bridge.structure.rules import Severity, analysis
from unity_bridge.systems.graph.rules.wiring import Call, GraphWiring
from unity_bridge.systems.graph.rules.wording import named


class PortUse(NamedTuple):
    """What a handler does with its ports: first all of `pulls`, then all of `fires`, and perhaps the others."""

    pulls: tuple[str, ...] = ()
    fires: tuple[str, ...] = ()
    may_pull: tuple[str, ...] = ()
    may_fire: tuple[str, ...] = ()
    needs_values: bool = False
    """Whether it throws if a pull gives null."""
    guessed: bool = False


class PulledValue(NamedTuple):
    """The type of value that a pull gives, or the reason why it gives null."""

    type: ValueType | None = None
    """None if it is not known."""
    null_because: str = ""


_SHORT_CIRCUIT = PortUse(("A",), may_pull=("B",))
# By method, so that a subclass is covered for as long as it does not override one.
_PORT_USES = {
    LogValue.sync: PortUse(("Value",), ("Sync",)),
    ForEach.sync: PortUse(("Array",), ("Tick",), needs_values=True),
    VarFloat.write: PortUse(("Value",), ("Sync",), needs_values=True),
    SetVar.write: PortUse(("value",), ("Sync",)),
    Spawn.sync: PortUse(fires=("Sync",)),
    Random.draw: PortUse(("a", "b"), needs_values=True),
    working.Branch.sync: PortUse(("Condition",), ("Finished",), may_fire=("OnTrue", "OnFalse")),
    working.Sequence.sync: PortUse(fires=(*working.SEQUENCE_ARMS, "Finished")),
    working.Loop.sync: PortUse(("Array",), ("Finished",), may_fire=("Tick",)),
    working.Divide.result: PortUse(("A", "B")),
    working.Compare.result: PortUse(("A", "B")),
    working.And.result: _SHORT_CIRCUIT,
    working.Or.result: _SHORT_CIRCUIT,
    working.Not.result: PortUse(("Value",)),
    working.ToFloat.result: PortUse(("Value",)),
    working.SetVariable.sync: PortUse(("Value",), ("Sync",)),
    working.RandomRange.result: PortUse(("Min", "Max")),
}
_STARTS = ""  # Start has no handler. This name stands for the graph firing it.


@per_class
def declared_use(cls: type[Task], name: str) -> PortUse | None:
    if name == _STARTS and issubclass(cls, Start):
        return PortUse(fires=("Sync",))
    handler = cls.handlers.get(name)
    return handler and (PortUse(cls.operands) if handler.computed else _PORT_USES.get(handler.method))


@per_class
def fired_outputs(cls: type[Task]) -> set[str] | None:
    """All the outputs that a class ever fires, if it has handlers and they are all known."""
    known = [declared_use(cls, name) for name in cls.handlers]
    fired = {title for does in known if does for title in does.fires + does.may_fire}
    return fired if known and None not in known else None


def port_use(call: Call) -> PortUse:
    task, name = call
    if known := declared_use(type(task), name):
        return known
    inputs = tuple(port.title for port in task.value_inputs)
    outputs = tuple(port.title for port in task.execution_outputs)
    if not task.is_step and not outputs:
        return PortUse(inputs, guessed=True)
    is_pulled = any(port.title == name for port in task.value_outputs)
    return PortUse(may_pull=inputs, may_fire=() if is_pulled else outputs, guessed=True)


@analysis
class GraphFlow:
    def __init__(self, wiring: GraphWiring) -> None:
        self.wiring = wiring
        self.variables: dict[str, Value] = {value.name: value for value in reversed(wiring.graph.values) if value}
        self.calls: dict[Call, PortUse] = {}
        """Every handler that some link leads to."""
        self.cycles: dict[Call, list[Call]] = {}
        """Handlers that always call each other, by the one that closes the circle."""
        self._early: set[tuple[Call, Call]] = set()
        self._depths: dict[Call, int] = {}
        self._perhaps: list[Call] = []
        self._stored: set[Task] = set()
        if wiring.start:
            depth_first([(wiring.start, _STARTS)], self._visit, self.calls)
            depth_first(self._perhaps, self._visit, self.calls)
        self.depth = max(self._depths.values(), default=0)
        self.reached = set(self.calls)
        self._entered = set(self._stored)
        depth_first((*wiring.fires.values(), *wiring.pulls.values()), self._visit, self.calls)

    def severity(self, call: Call) -> Severity:
        """How bad it is that a handler throws: an error if a run reaches it, and otherwise a warning."""
        return Severity.ERROR if call in self.reached else Severity.WARNING

    def pulled(self, call: Call, title: str) -> PulledValue:
        """What a handler gets when it pulls one of its inputs."""
        source = self.wiring.pulls.get((call[0], title))
        if source is None:
            return PulledValue(null_because="it has no working link")
        task, name = source
        remembers = name == "Value" and isinstance(task, (ForEach, Spawn))
        if remembers and call in self.reached and ((call, source) in self._early or task not in self._entered):
            return PulledValue(null_because=f"{named(task)} has not run yet")
        return self.given(source)

    def given(self, call: Call) -> PulledValue:
        task, name = call
        does = self.calls[call]
        if does.fires:
            return PulledValue(null_because=f"{name} of {named(task)} is not a value")
        if isinstance(task, VariableTask) and not does.guessed:
            variable = self.variables.get(task.value_id)
            return (
                PulledValue(variable.type)
                if variable
                else PulledValue(null_because=f"there is no variable {task.value_id!r}")
            )
        if isinstance(task, ForEach):
            return self.element(task)
        if isinstance(task, Spawn):
            return PulledValue(ValueType.OTHER)
        return PulledValue(
            _type_of_port(task.value_outputs, name) if does.guessed else _declared_type(type(task), name)
        )

    def element(self, loop: ForEach) -> PulledValue:
        source = self.wiring.pulls.get((loop, "Array"))
        if source and isinstance(source[0], ArrayConstant) and (items := source[0].constant()):
            return PulledValue(type_of(items[0]))
        return (
            PulledValue()
            if source and self.calls[source].guessed
            else PulledValue(null_because=f"{named(loop)} has no element")
        )

    def _visit(self, call: Call, path: dict[Call, None]) -> Iterator[Call]:
        """Follows a handler's calls as a run does. What is only perhaps called waits for a later walk."""
        depth = 0
        for callee in self._callees(call):
            if callee not in path:
                yield callee
                depth = max(depth, self._depths[callee])
            elif callee not in self.cycles:
                since = list(takewhile(partial(ne, callee), reversed(path)))
                self.cycles[callee] = [callee, *reversed(since)]
        self._depths[call] = depth + 1

    def _callees(self, call: Call) -> Iterator[Call]:
        task, pulls, fires = call[0], self.wiring.pulls, self.wiring.fires
        does = self.calls[call] = port_use(call)
        for title in does.pulls:
            if source := pulls.get((task, title)):
                if source[0] not in self._stored and not self._perhaps:
                    self._early.add((call, source))
                yield source
        if does.may_pull or does.may_fire:
            self._perhaps += [far for title in does.may_pull if (far := pulls.get((task, title)))]
            self._perhaps += [far for title in does.may_fire if (far := fires.get((task, title)))]
        for title in does.fires:
            self._stored.add(task)
            if target := fires.get((task, title)):
                yield target


@per_class
def _declared_type(cls: type[Task], name: str) -> ValueType | None:
    return _type_of_port([port for port in reversed(cls.ports) if not port.is_execution], name)


def _type_of_port(ports: Sequence[Output | In | Out], title: str) -> ValueType | None:
    return next((port.type for port in ports if port.title == title and port.type != ValueType.OTHER), None)
