"""What the explorers of the four Unity systems share: variables, conditions, frame times and users' classes."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import is_
from typing import Any, ClassVar, TypeVar

from pyruntime.dotnet import float32, shortest
from pyruntime.running import BasePlan
from pyruntime.schema import Serialized, Stubs
from pyruntime.vars import Condition, Value, ValueType
from pyruntime.vars.component import Component, HookRun
from pyruntime.vars.conditions import Test, split
from pyruntime.vars.scenario import DEFAULT_DT
from pyruntime.vars.services import ServiceRun
from pyruntime.vars.variables import OFFSETS, Slots, VariableTable
from unity_bridge.assets.externals import Externals
from unity_bridge.structure.exploring.explorer import Explorer, Subject, constants_in
from unity_bridge.structure.exploring.settings import settings_of
from unity_bridge.structure.exploring.unknowns import (
    OPERATORS,
    FreeVariable,
    Interval,
    LazyTime,
    Rounder,
    pinned,
    term_of,
)
from unity_bridge.structure.exploring.values import Box, boxes_of
from unity_bridge.structure.exploring.world import Variable, World
from unity_bridge.structure.wording import class_name
from unity_bridge.systems.vars.boxes import is_sound
from unity_bridge.systems.vars.checks import is_predictable

ResultT = TypeVar("ResultT")

_ANYTHING = object()
"""Between two steps, the value of a fixed variable that the project's own code may have set."""
_FRAME = float32(DEFAULT_DT)
_LONGEST_DT = 9e37

_KnownBoxes = tuple[list[int], list[Any], list[Box] | None]
_NOT_KNOWN: _KnownBoxes = ([], [], None)


class LayerExplorer(Explorer):
    plan_class: ClassVar[type[BasePlan[Any, Any]]]

    def __init__(self, subject: Subject, world: World) -> None:
        super().__init__(subject, world)
        self.variables: dict[str, Value] = self.model.bound_variables()
        parts = [part for part in self.model.owned_objects() if part.can_be_stubbed]
        self.own = [part for part in parts if not is_predictable(part) and not part.external_ref]
        if subject.missing_scripts == "null":
            self.own = [part for part in self.own if not part.unknown]
        self.twinless = [part for part in self.own if part.unknown]
        self.stubbed, self.has_twins = set(map(class_name, self.twinless)), len(self.twinless) < len(self.own)
        hints = set() if world.is_proof else constants_in(*(part for part in self.own if not part.unknown))
        self.numbers |= {hint for hint in hints if not isinstance(hint, str)}
        for name, value in self.variables.items():
            if value.type in OFFSETS:
                world.constants[variable_of(value)] |= {value.value, *hints}
                if name not in subject.fixed:
                    self.initial[variable_of(value)] = value.value

    def variable_names(self) -> Collection[str]:
        return self.variables

    def _plan(self, stubs: Stubs, plan_class: type[BasePlan[Any, Any]] | None = None) -> BasePlan[Any, Any]:
        files, missing_scripts = Externals(self.model.path), self.subject.missing_scripts
        return (plan_class or self.plan_class)(
            self.model, stubs=stubs, missing_scripts=missing_scripts, other_files=files
        )

    def _stub_key(self, part: Serialized) -> str:
        """A name that picks only this object, or else its fileID."""
        return next((label for label in part.labels() if label and self._label_counts[label] == 1), id_key(part))

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(label for part in self.model.objects() for label in set(part.labels()))


class ComponentExplorer(LayerExplorer):
    """A variable's slot holds a `FreeVariable` during a step, so the runner's own comparisons are what branches."""

    def __init__(self, subject: Subject, world: World) -> None:
        super().__init__(subject, world)
        for listed in self.model.condition_lists():
            for condition in listed.conditions:
                if is_sound(condition, self.variables) and condition.value:
                    world.constants[variable_of(condition.value)].add(condition.constant)
        self._start: Any = None
        self._status: Hashable = None
        """What the last update returned."""
        self._remembers = self.has_twins if not world.is_proof else bool(self.own and subject.fixed)
        """Whether a run may act otherwise after a restart than a new one could."""
        self._known_boxes: dict[int, _KnownBoxes] = {}
        self._frees: dict[Variable, FreeVariable] = {}

    @abstractmethod
    def _stub(self, part: Serialized) -> Any:
        """Returns the stub for a class that has no Python twin, in a search for scenarios."""

    @abstractmethod
    def _stand_in(self, part: Serialized) -> Serialized:
        """Returns an object that can do anything that the project's class could, for a proof."""

    def _advance(self) -> None:
        """Makes the step, once the variables are in place. By default a step is one frame."""
        self.move.entry["run"], self._status = "1 frame", None
        # In a proof a restart is a step of its own, since the game may do more before the next update.
        if not (self._restart() and self.world.is_proof):
            self._status = self.agent.update(self._dt() if self.agent.started else 0.0)

    def _replaced(self) -> Iterable[Serialized]:
        """The objects that have a stand-in in a proof."""
        return self.own

    def _prepare(self) -> None:
        """Adapts a newly created agent to the search."""

    def _deadlines(self) -> Iterable[tuple[float, float]]:
        """Yields each running timer's value, with a value at which something happens."""
        return ()

    def step(self) -> None:
        if self.agent is None:
            self._begin()
        self._version, slots = 0, self.agent.slots
        for slot, variable in self._slots.items():
            if variable.name not in self.subject.fixed or slots[slot] is _ANYTHING:
                slots[slot] = self._free(variable)
        self._advance()
        self.move.written = {subject: value for kind, subject, value in self.emitted if kind == "value"}

    def save(self) -> Hashable:
        slots, before = self.agent.slots, self.agent.slots.copy()
        for slot, variable in self._slots.items():
            if variable.name not in self.subject.fixed or isinstance(slots[slot], FreeVariable):
                slots[slot] = _ANYTHING
        checkpoint = super().save()
        slots[:] = before
        return checkpoint

    def read(self, name: str) -> Any:
        value = VariableTable.get(self.agent.table, self.agent.slots, name)
        return pinned(value) if self.variables[name].type == ValueType.BOOL else value

    def run_own_code(self, part: Serialized, hook: str) -> None:
        """In a proof, notes a call of the project's own code, which may set any variable, even a fixed one."""
        self.own_calls.append((self.paired(part.element_id), hook, self._settings[part.element_id]))
        self._forget_variables()

    def own_result(self, part: Serialized, hook: str, results: Mapping[str, ResultT]) -> ResultT:
        """As `run_own_code`, for a hook that may return any of the results. They are keyed by a stub's words."""
        self.run_own_code(part, hook)
        return results[self._result(part.element_id, "", tuple(results))]

    def any_number(self, part: Serialized) -> Any:
        return Interval.anything(self.get_world, self.pick_key(self.paired(part.element_id), "number"))

    def _forget_variables(self) -> None:
        self._version += 1
        for slot, variable in self._slots.items():
            self.agent.slots[slot] = self._free(Variable(variable.name, variable.type, self._version))

    @cached_property
    def _settings(self) -> dict[str, Hashable]:
        return {part.element_id: settings_of(part) for part in self.own}

    def _begin(self) -> None:
        if self._start is None:
            if self.world.is_proof:
                ready_made: Any = type("Plan", (self.plan_class,), {"_stub_for": staticmethod(lambda _, made: made)})
                plan = self._plan({id_key(part): self._stand_in(part) for part in self._replaced()}, ready_made)
            else:
                plan = self._plan({id_key(part): self._stub(part) for part in self.twinless})
            agent = self.agent = self._create(plan)
            assert isinstance(agent, Component)
            self._slots = dict(self._inputs(agent.table))
            self._fixed_slots = [slot for slot, each in self._slots.items() if each.name in self.subject.fixed]
            vars(agent).update(rounder=Rounder(), table=_pinning(agent.table))
            self._prepare()
            self._start = agent.checkpoint()
        self.agent = self._start.agent
        self.agent.rewind(self._start)

    def _inputs(self, table: VariableTable) -> Iterable[tuple[int, Variable]]:
        for name, value in self.variables.items():
            if name in table.bases and value.type in OFFSETS:
                yield table.bases[name] + OFFSETS[value.type], variable_of(value)

    def _free(self, variable: Variable) -> FreeVariable:
        if variable not in self._frees:
            self._frees[variable] = FreeVariable(self.world, variable)
        return self._frees[variable]

    def _fixed_values(self) -> Hashable:
        values = map(self.agent.slots.__getitem__, self._fixed_slots)
        return tuple([None if isinstance(value, FreeVariable) else repr(value) for value in values])

    def _lazy(self, conditions: Sequence[Condition | None], test: Test) -> Test:
        """Forks once for the whole list, where the compiled test would fork at each condition."""
        if not conditions or not self._are_sound(conditions):
            return test
        return lambda slots: self.world.decide(self._boxes(conditions, slots))

    def _are_sound(self, conditions: Sequence[Condition | None]) -> bool:
        return all(is_sound(condition, self.variables) for condition in conditions)

    def _boxes(self, conditions: Sequence[Condition | None], slots: Slots) -> list[Box]:
        """Returns where the conditions hold. It is cached until a slot that they read changes."""
        read, values, boxes = self._known_boxes.get(id(conditions), _NOT_KNOWN)
        if boxes is not None and all(map(is_, map(slots.__getitem__, read), values)):
            return boxes
        read = []

        def where(condition: Condition) -> Box:
            assert condition.value
            read.append(slot := self.agent.table.slot(condition.value.name, condition.value.type))
            if isinstance(value := slots[slot], FreeVariable):
                return value.where(condition.operation, condition.constant)
            return {} if OPERATORS[condition.operation](value, condition.constant) else {None: 0}

        any_of, all_of, _ = split(conditions)
        boxes = boxes_of(list(map(where, any_of)), list(map(where, all_of)))
        self._known_boxes[id(conditions)] = read, [slots[slot] for slot in read], boxes
        return boxes

    def _restart(self) -> bool:
        """Tells whether the game restarts the agent in this step."""
        world = self.world
        matters = any(side._remembers for side in world.sides if isinstance(side, ComponentExplorer))
        is_tried = matters and self.agent.started and (world.is_proof or world.effort)
        if is_tried and world.pick_once("restart", (False, True)):
            self.move.entry["call"], self.move.is_restart = ["restart"], True
            self.agent.restart()
        return self.move.is_restart

    def _dt(self) -> Any:
        if self.world.is_proof:
            return Interval(self.get_world, "dt")
        return self._pick_dt() if self.has_twins else LazyTime(self._pick_dt)

    def _pick_dt(self) -> float:
        dt = self.world.pick_once("dt", self._times)
        if dt != _FRAME:
            self.move.entry["dt"], self.move.is_idle = shortest(dt), False
        return dt

    def _times(self) -> list[float]:
        """An ordinary frame, and a jump to each time at which something happens."""
        world, sides = self.world, [side for side in self.world.sides if isinstance(side, ComponentExplorer)]
        deadlines = [deadline for side in sides if side.agent for deadline in side._deadlines()]
        deadlines += [(0.0, seconds) for side in sides if side.has_twins for seconds in (1.0, *side.numbers)]
        digits = 3 if world.effort < 2 else 8
        jumps = {_jump(timer, mark, digits) for timer, mark in deadlines if timer < mark < _LONGEST_DT + timer}
        return [*dict.fromkeys([_FRAME, *sorted(jumps), *([0.0] if world.effort else [])])]

    def _timer(self, run: Any, name: str) -> Hashable:
        """In a proof, widens a timer that has run, and gives its part of the key."""
        if isinstance(number := getattr(run, name), Interval):
            setattr(run, name, number := self._widened(number))
        return term_of(number)

    def _services(self, runs: Iterable[ServiceRun]) -> Hashable:
        return tuple([(self._timer(run, "timer"), self._memory(run)) for run in runs])

    def _memory(self, run: HookRun) -> Hashable:
        """In a proof, widens the numbers in a built-in class's memory, and returns them as a key."""
        memory = run._memory or {}
        memory.update({key: self._widened(each) for key, each in memory.items() if isinstance(each, float | Interval)})
        return tuple([(key, term_of(each)) for key, each in memory.items()])


class AnyService(Serialized, abstract=True):
    """In a proof, stands in for a service of the project's own. Each system combines it with its `IService`."""

    _explorer: ComponentExplorer
    _results: ClassVar[Mapping[str, Any]]

    def on_service_started(self, run: ServiceRun) -> None:
        self._explorer.run_own_code(self, "start")
        run.timer = self._explorer.any_number(self)

    def tick(self, run: ServiceRun) -> Any:
        run.timer = self._explorer.any_number(self)
        return self._explorer.own_result(self, "tick", self._results)

    def on_service_ended(self, run: ServiceRun) -> None:
        self._explorer.run_own_code(self, "end")


def variable_of(value: Value) -> Variable:
    return Variable(value.name, ValueType.STRING if value.type == ValueType.OTHER else value.type)


def id_key(part: Serialized) -> str:
    return f"&{part.file_id}"


def _jump(timer: float, mark: float, digits: int) -> float:
    """A round time that takes the timer to the mark, in float32."""
    dt = float32(round(mark - timer, digits))
    while float32(timer + dt) < mark:
        dt = float32(dt + max(10.0**-digits, abs(mark) * 2e-7, dt * 2e-7))
    return dt


def _pinning(table: VariableTable) -> VariableTable:
    """Returns a copy of the table through which a user's Python class reads plain values, not symbolic ones."""
    twin = copy(table)
    vars(twin)["get"] = lambda slots, name: pinned(table.get(slots, name))
    return twin
