"""A graph's part in `explore`. A graph starts once, so the search is over its inputs alone."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import dropwhile, pairwise
from typing import Any

from pyruntime.dotnet import DotNetException, float32, float_to_json
from pyruntime.graph import Input, Output, Plan, Task, TaskRun
from pyruntime.graph.tasks import Random, Var, VarFloat
from pyruntime.graph.tasks.constants import Constant
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.graph.working import Compare, RandomRange, SetVariable
from pyruntime.randomness import RandomSource
from pyruntime.running import Event
from pyruntime.trees import parents_from
from pyruntime.vars import ValueType
from pyruntime.vars.variables import OFFSETS
from unity_bridge.structure.exploring.explorer import MAX_CALLS, GameMove, Subject
from unity_bridge.structure.exploring.settings import settings_of
from unity_bridge.structure.exploring.unknowns import FreeVariable
from unity_bridge.structure.exploring.values import NUMBER_TYPES, Axis
from unity_bridge.structure.exploring.world import ImpossibleError, Variable, World
from unity_bridge.structure.targets import Target
from unity_bridge.systems.graph.top_level import root_composite, start_task
from unity_bridge.systems.vars.exploring import LayerExplorer, id_key, variable_of

_EMPTY_VALUES: dict[ValueType, Any] = {ValueType.ARRAY: [0], ValueType.VECTOR2: [0, 0], ValueType.VECTOR3: [0, 0, 0]}


class GraphExplorer(LayerExplorer):
    """In a proof, a Compare of computed numbers may give either answer."""

    plan_class = Plan

    def __init__(self, subject: Subject, world: World) -> None:
        super().__init__(subject, world)
        self._linked: Collection[Task] = parents_from(start_task(self.model), _leads_to)
        self._readers = {task.element_id: task.value_id for task in self._linked if isinstance(task, Var | VarFloat)}
        setters = [task for task in self._linked if isinstance(task, SetVariable | VarFloat)]
        entered = {far for task in self._linked for _, far in task.successors}
        self._written = {task.value_id for task in setters if task in entered}
        self._compares: list[Task] = [task for task in self._linked if type(task) is Compare]
        self._inputs = {variable.name: variable for variable in self.initial}
        self._texts = {each for each in _constants(self._linked) if isinstance(each, str)}
        self.numbers |= {each for each in _constants(self._linked) if type(each) in (int, float)}
        for compare in self._compares:
            feeding = parents_from(compare, _pulled)
            for name in {task.value_id for task in feeding if isinstance(task, VariableTask)} & self._inputs.keys():
                world.constants[self._inputs[name]] |= set(_constants(feeding))
        for name in self._written & self.variables.keys():
            world.constants[variable_of(self.variables[name])] |= {*self.numbers, *self._texts}
        self._samples: dict[tuple[int, Variable, str], dict[float, float]] = defaultdict(dict)

    def load(self, state: Any) -> None:
        super().load(None)
        self._has_started, self._events = state is not None, list[Event]()

    def save(self) -> Hashable:
        return True

    def settle(self) -> Hashable:
        return None

    def step(self) -> None:
        world = self.world
        self.move.entry["run"] = "1 frame"
        self._values = {name: self.initial[variable] for name, variable in self._inputs.items()}
        if self._has_started:
            raise ImpossibleError
        if world.is_proof and (reason := self._beyond_proof):
            self.move.unseen = [task.element_id for task in self._linked]
            if len(world.sides) > 1:
                world.doubt(reason)
            return
        self._pinned: dict[str, None] = {}
        for name in sorted(self._written & self._inputs.keys()) if len(world.sides) > 1 else ():
            self._pin(name)
        while True:  # A variable is given its values only once a run has read it.
            thrown = self._run()
            reads = (at for at, event in enumerate(self._events) if self._is_first_read(event))
            if not any(map(self._pin_read_at, reads)):
                break
        if not world.is_proof:
            self._aim()
        if thrown:
            raise thrown

    def _run(self) -> Exception | None:
        self._times_asked.clear()
        self.random.forget()
        self.move.results.clear()
        self.agent = self._compiled.record(self._values, random=_Draws(self), max_calls=MAX_CALLS)
        try:
            self.agent.start()
        except DotNetException as thrown:
            return thrown
        finally:
            self._events = self.agent.trace.events
        return None

    def _is_first_read(self, event: Event) -> bool:
        name = self._readers.get(event.element or "")
        return event.kind == "start" and name in self._branching and name not in self._pinned

    def _pin_read_at(self, at: int) -> bool:
        """Picks a value for the variable that an event read. Returns whether to run again with it."""
        name = self._readers[self._events[at].element or ""]
        if not self.world.is_proof and self.world.effort == 0:
            self.world.prune_if_seen(
                lambda: (name, tuple([each.element for each in self._events[:at] if each.kind == "start"]))
            )
        return self._pin(name)

    def _pin(self, name: str) -> bool:
        before, self._pinned[name] = self._values[name], None
        self._values[name] = self.world.pin(self._inputs[name], before)
        return repr(self._values[name]) != repr(before)

    @cached_property
    def _branching(self) -> Collection[str]:
        """The inputs whose values a search must try."""
        if not self.world.is_proof:
            return self._inputs
        plain = [task for compare in self._compares if compare not in self._computed for task in _pulled(compare)]
        compared = {task.value_id for task in plain if isinstance(task, VariableTask)}
        return {name for name, each in self._inputs.items() if each.type == ValueType.BOOL or name in compared}

    @cached_property
    def _computed(self) -> list[Task]:
        """The Compares whose answer does not follow from the piece of an axis that a variable is in."""
        return [
            each
            for each in self._compares
            if any(map(self._varies, parents_from(each, _pulled))) and not self._is_plain(each)
        ]

    def _varies(self, task: Task) -> bool:
        if isinstance(task, VariableTask):
            is_input = task.value_id in self._inputs and self._inputs[task.value_id].type != ValueType.BOOL
            return is_input or task.value_id in self._written
        return isinstance(task, Random | RandomRange)

    def _is_plain(self, compare: Task) -> bool:
        others = [task for task in _pulled(compare) if not isinstance(task, Constant)]
        return len(others) == 1 and isinstance(others[0], Var | VarFloat) and others[0].value_id not in self._written

    @cached_property
    def _beyond_proof(self) -> str | None:
        """The reason, if any, why a proof can only tell which tasks are linked to Start."""
        if any(task in self._linked for task in self.own):
            return "a task of the project's own decides what runs"
        read = [self.variables[name] for name in self._readers.values() if name in self.variables]
        if any(value.type not in OFFSETS and value.name not in self.subject.fixed for value in read):
            return "a variable holds what a scenario cannot set"
        if len(self.world.sides) > 1:
            plain = [compare for compare in self._compares if compare not in self._computed]
            if any(self._varies(far) for task in self._linked if task not in plain for far in _pulled(task)):
                return "the graph computes with numbers that can be anything"
        return None

    @cached_property
    def _compiled(self) -> Any:
        stubs: dict[str, Any] = {id_key(task): self._handlers(task) for task in self.twinless if isinstance(task, Task)}
        if self.world.is_proof:
            stubs |= {id_key(compare): partial(self._compare_anyhow, compare) for compare in self._computed}
        return self._plan(stubs)

    def _compare_anyhow(self, compare: Task, run: TaskRun) -> bool:
        run.pull("A")
        run.pull("B")
        return self.world.pick_once(self.pick_key(compare.element_id), (False, True))

    def _handlers(self, task: Task) -> dict[str, Any]:
        """A task without a twin pulls all its inputs, and then fires any one output or gives any value."""
        pulls = [port.title for port in task.value_inputs if port.output]
        ways = [[port.title] for port, _ in task.successors] or [[]]

        def handle(title: str, port: Output | None, run: TaskRun) -> Any:
            for pull in pulls:
                run.pull(pull)
            value = self.world.pick_once(
                (self.paired(task.element_id), title), self._values_for(port) if port else ways
            )
            script = {"give": float_to_json(value) if type(value) is float else value} if port else {"fire": value}
            self.move.results.append((self._stub_key(task), (title, {"pull": pulls, **script} if pulls else script)))
            for output in () if port else value:
                run.fire(output)
            return value if port else None

        handlers = {port.title: partial(handle, port.title, None) for port in task.inputs if port and port.is_execution}
        return handlers | {port.title: partial(handle, port.title, port) for port in task.value_outputs}

    def _values_for(self, port: Output) -> Sequence[Any]:
        if port.type not in OFFSETS:
            return [_EMPTY_VALUES.get(port.type)]
        value_type = ValueType.FLOAT if port.type == ValueType.OTHER else port.type
        values = Axis(value_type, {*self.numbers, *self._texts}).values
        return [value for value in values if not isinstance(value, float) or math.isfinite(value)]

    def stubs(self, moves: Sequence[GameMove]) -> dict[str, Any]:
        stubs: dict[str, Any] = {}
        for key, (title, script) in (each for move in moves for each in move.results):
            stubs.setdefault(key, {})[title] = script
        return stubs

    def _aim(self) -> None:
        """Learns where a variable would make the two sides of a Compare equal, from runs that differ only in it."""
        for compare, distance in self._distances():
            for name in self._pinned:
                if self._inputs[name].type in NUMBER_TYPES and math.isfinite(self._values[name]):
                    others = repr([each for each in self._values.items() if each[0] != name])
                    self._samples[compare, self._inputs[name], others][self._values[name]] = distance

    def finish(self) -> None:
        aimed: dict[tuple[int, Variable], tuple[tuple[bool, float], float]] = {}
        for (compare, variable, _), samples in self._samples.items():
            for (x, at_x), (y, at_y) in pairwise(sorted(samples.items())):
                if at_x != at_y and abs(root := x - at_x * (y - x) / (at_y - at_x)) < 1e38:
                    miss = at_x * at_y > 0, min(abs(at_x), abs(at_y))  # Best is a pair with the root between them.
                    aimed[compare, variable] = min((miss, root), aimed.get((compare, variable), (miss, root)))
        for (_, variable), (_, root) in aimed.items():
            self.world.learn(variable, float32(root))

    def _distances(self) -> Iterator[tuple[int, float]]:
        compares = {task.file_id for task in self._compares}
        operands: dict[int, dict[str, float]] = defaultdict(dict)
        for call, value in _pulls(self._events):
            if call.caller in compares and value and value[0] in NUMBER_TYPES:
                operands[call.caller][call.port] = value[1]
        for compare, pulled in operands.items():
            if len(pulled) == 2 and math.isfinite(distance := pulled["A"] - pulled["B"]):
                yield compare, distance

    def events(self) -> list[Event]:
        return self._events

    def active(self) -> list[str]:
        return []

    def read(self, name: str) -> Any:
        if self.world.is_proof and (self._beyond_proof or name in self._written):
            self.world.doubt(f"the graph computes {name!r}")
            return self.variables[name].value
        if name in self._inputs and not self._has_set(name):
            free = FreeVariable(self.world, self._inputs[name])
            return free.pinned() if free.variable.type == ValueType.BOOL else free
        return self.agent[name]

    def _has_set(self, name: str) -> bool:
        since_start = dropwhile(lambda event: event.kind != "start", self._events)
        return any(event.kind == "value" and event.value[0] == name for event in since_start)

    def acts(self, events: Iterable[Event]) -> Iterator[Hashable]:
        events, own = list(events), {task.file_id: task for task in self.own}
        yield from super().acts(event for event in events if event.kind != "value")
        yield from (("pull", call.port, repr(value)) for call, value in _pulls(events) if call.caller in own)

    def _shows(self, kind: str, element: str) -> bool:
        return kind == "spawn"

    def fingerprint(self) -> Hashable:
        """All that a run reads: the tasks that are linked to Start, without their ids and places."""
        numbers: dict[Task | None, int] = {task: number for number, task in enumerate(self._linked)}
        root = root_composite(self.model)
        members = {node.task for node in root.nodes if node} if root else set()
        if not members.issuperset(numbers) or any(entry.external_ref for entry in self.model.objects()):
            return None

        def wiring(port: Input | Output | None) -> Hashable:
            far = port and port.followed
            return port and (port.title, port.type, far and (far.title, far.type, numbers.get(far.task)))

        plan = self._compiled
        return (
            tuple(
                (task.title, settings_of(task), *map(wiring, (*task.inputs, None, *task.outputs)))
                for task in self._linked
            ),
            repr([value and (value.name, value.type, value.value) for value in self.model.values]),
            repr(plan._failure),
        )

    def outcome(self) -> Hashable:
        names = [side.variable_names() for side in self.world.sides]
        values = self.agent.variables if self.agent else {}
        written = {name for side in self.world.sides if isinstance(side, GraphExplorer) for name in side._written}
        return repr(
            [(name, values[name]) for name in sorted(written & values.keys()) if all(name in each for each in names)]
        )

    def why_unreachable(self, target: Target) -> str | None:
        if self.subject.structure.by_id[target.element].source.task not in self._linked:
            return "no link leads to it from Start"
        return "no values of the variables make it so" if target.outcome else "no run follows a link to it"


class _Draws(RandomSource):
    """In a proof any one number will do, as only a Compare can tell numbers apart."""

    def __init__(self, explorer: GraphExplorer) -> None:
        super().__init__(0, record=True)
        self._explorer, self.draws = explorer, explorer.random.draws

    def _next(self, kind: str, low: float, high: float) -> float:
        explorer = self._explorer
        if explorer.world.is_proof:
            return low
        explorer.emitted.append(("draw", None, None))
        return explorer.random._next(kind, low, high)


def _pulled(task: Task) -> list[Task]:
    return [far.task for port in task.inputs if port and (far := port.followed) and far.task]


def _leads_to(task: Task) -> list[Task]:
    return [*(far for _, far in task.successors), *_pulled(task)]


def _constants(tasks: Iterable[Task]) -> Iterator[Any]:
    for task in tasks:
        if isinstance(task, Constant):
            held = task.constant()
            yield from (
                each for each in (held if isinstance(held, list) else [held]) if isinstance(each, int | float | str)
            )


def _pulls(events: Iterable[Event]) -> Iterator[tuple[Any, Any]]:
    """Each call that pulled a value, with the type and the value that it got."""
    calls = []
    for _, kind, _, value in events:
        if kind == "start":
            calls.append(value)
        elif kind == "end" and calls and (call := calls.pop()) and call.kind == "pull":
            yield call, value
