"""Makes random graphs from what task classes declare: their ports and their fields."""

import math
from collections.abc import Mapping
from random import Random
from typing import Any

from pyruntime.graph import In, Out, Task
from pyruntime.graph.tasks import Composite, LogValue, Start
from pyruntime.schema import AssetRef, Field, Script, added_fields, kinds
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ValueType
from unity_bridge.conformance.sketch import START, Part, Sketch, Wire

_MAX_STEPS = 6
_MAX_PARTS = 24
_MAX_FORMULA_DEPTH = 3
_MAX_COUNT = 1000
_USERS_WEIGHT = 4  # A user's own task is the likeliest to differ.
_VARIABLES = {"flag": kinds.BOOL, "count": kinds.INT, "speed": kinds.FLOAT, "label": kinds.STRING}
_PREFAB = AssetRef("0123456789abcdef0123456789abcdef", 100100000)

# Few plain values, so that operands are often equal, and those where two languages tend to differ.
_PLAIN: dict[kinds.Kind, list[Any]] = {
    kinds.BOOL: [False, True, True],  # Whatever goes wrong reads as false already.
    kinds.INT: [0, 1, 2, 3, 5, 10, -1, -7],
    kinds.FLOAT: [0.0, 1.0, 2.0, 3.0, 0.5, 2.5, 10.0, 0.1, -1.0, -1.5],
    kinds.STRING: list(_VARIABLES),
}
_AWKWARD: dict[kinds.Kind, list[Any]] = {
    kinds.BOOL: [False, True],
    kinds.INT: [2**31 - 1, -(2**31), 16777217, 100, 1000],
    kinds.FLOAT: [-0.0, 1e-45, 1e-5, 16777216.0, 1234567.5, 3e9, -3e9, 3.4028235e38, math.inf, -math.inf, math.nan],
    kinds.STRING: ["", " ", "Speed", "007", "true", "1.5", "a: b", "{0}", "two\nlines", "é😀"],
}
_LIKE: dict[kinds.Kind, kinds.Kind] = {kinds.LONG: kinds.INT, kinds.DOUBLE: kinds.FLOAT}


def can_generate(task: type[Task]) -> bool:
    return bool(task.ports) and not task.unknown and not issubclass(task, (Start, Composite))


def generate(tasks: Mapping[type[Task], Script], random: Random) -> Sketch:
    return _Generator(tasks, random).sketch()


class _Generator:
    def __init__(self, tasks: Mapping[type[Task], Script], random: Random) -> None:
        self._scripts, self._random = tasks, random
        self._ports = {task: _Ports(task) for task in tasks}
        self._parts: dict[int, Part] = {}
        self._wires: list[Wire] = []
        self._ready: list[tuple[int, Out]] = []
        """The value outputs of finished parts. Linking only to these closes no cycle."""
        self._steps_left = random.randint(2, _MAX_STEPS)
        # Each graph has its favourites. That finds more than an even mix, where rare pairs of tasks never meet.
        self._weights = {
            task: (1 if is_built_in(task) else _USERS_WEIGHT) * random.choice((1, 1, 1, 8)) for task in tasks
        }

    def sketch(self) -> Sketch:
        variables = {name: self._value(kind) for name, kind in _VARIABLES.items()}
        self._continue(START, "Sync", [])
        return Sketch(variables, self._parts, tuple(self._wires))

    def _continue(self, source: int, output: str, in_scope: list[tuple[int, Out]]) -> None:
        """Hangs a step on an execution output. `in_scope` has the values of the steps that led here."""
        self._steps_left -= 1
        entries = [(task, port) for task in self._weights for port in self._ports[task].execution_inputs]
        if not entries:
            return
        is_last = self._steps_left <= 0 and LogValue in self._weights
        task, port = self._pick([(task, port) for task, port in entries if task is LogValue or not is_last])
        number = self._add(task, in_scope, 0)
        self._wires.append(Wire(source, output, number, port.title))
        exits = self._ports[task].execution_outputs if port.title in task.handlers else []
        own = [(number, port) for port in self._ports[task].value_outputs]
        for exit_port in self._random.sample(exits, len(exits)):
            # The arms of a branch or a loop get a step even when the others have used them all up.
            if (self._steps_left > 0 or (len(exits) > 1 and self._steps_left > -_MAX_STEPS)) and self._chance(0.85):
                self._continue(number, exit_port.title, in_scope + own)

    def _add(self, task: type[Task], in_scope: list[tuple[int, Out]], depth: int) -> int:
        number = len(self._parts) + 1
        own = added_fields(task, Task)
        fields = {field.name: self._value(field.kind) for field in own if not self._keeps_default(field)}
        if not is_built_in(task):  # Such a number is often a count, and nothing could stop a Python loop over it.
            fields = {name: value for name, value in fields.items() if type(value) is not int or value <= _MAX_COUNT}
        self._parts[number] = Part(task, self._scripts[task], fields)
        # Inputs that take any type mostly get the same one, as a comparison or a range needs.
        usual = self._random.choice((ValueType.FLOAT, ValueType.FLOAT, ValueType.INTEGER, ValueType.OTHER))
        for port in self._ports[task].value_inputs:
            wanted = usual if port.type == ValueType.OTHER and task is not LogValue else port.type
            if not self._chance(0.04) and (source := self._source(wanted, in_scope, depth + 1)):
                self._wires.append(Wire(source[0], source[1].title, number, port.title))
        self._ready += [(number, port) for port in self._ports[task].value_outputs]
        return number

    def _source(self, wanted: ValueType, in_scope: list[tuple[int, Out]], depth: int) -> tuple[int, Out] | None:
        mistyped = self._chance(0.08)

        def fits(port: Out) -> bool:
            return mistyped or port.type == wanted or ValueType.OTHER in (port.type, wanted)

        for known, chance in ((in_scope, 0.3), (self._ready, 0.15)):
            if (fitting := [entry for entry in known if fits(entry[1])]) and self._chance(chance):
                return self._random.choice(fitting)
        must_end = depth >= _MAX_FORMULA_DEPTH or len(self._parts) >= _MAX_PARTS
        with_steps = mistyped or self._chance(0.1)  # A step that has not run seldom has a value to give.
        makers = [
            (task, port)
            for task, ports in self._ports.items()
            if (with_steps or not ports.execution_inputs) and not (must_end and ports.value_inputs)
            for port in (ports.value_outputs + ports.execution_outputs if mistyped else ports.value_outputs)
            if fits(port)
        ]
        exact = [(task, port) for task, port in makers if port.type == wanted != ValueType.OTHER]
        if not makers:
            return None
        task, port = self._pick(exact if exact and not mistyped and self._chance(0.7) else makers)
        return self._add(task, in_scope, depth), port

    def _pick(self, choices: list[tuple[type[Task], Any]]) -> tuple[type[Task], Any]:
        # A port without a handler ends what could be learnt there, so it is tried only now and then.
        weights = [self._weights[task] * (1 if port.title in task.handlers else 0.1) for task, port in choices]
        return self._random.choices(choices, weights)[0]

    def _keeps_default(self, field: Field) -> bool:
        return self._chance(0.1 if field.default is None else 0.3)

    def _value(self, kind: kinds.Kind) -> Any:
        random, kind = self._random, _LIKE.get(kind, kind)
        match kind:
            case kinds.ListOf():
                return [self._value(kind.item) for _ in range(random.choice((0, 1, 2, 3, 3, 4)))]
            case kinds.Inline():
                return kind.struct(**{name: self._value(field.kind) for name, field in kind.struct.fields().items()})
            case kinds.EnumOf():
                return random.choice(list(kind.enum))
            case kinds.EXTERNAL:
                return _PREFAB
            case kinds.FLOAT if self._chance(0.25):
                return random.uniform(-1, 1) * 10 ** random.randint(0, 4)
        return random.choice((_AWKWARD if self._chance(0.15) else _PLAIN)[kind]) if kind in _PLAIN else kind.default()

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


class _Ports:
    """The ports that a task class declares, by direction and by what passes through them."""

    def __init__(self, task: type[Task]) -> None:
        execution = [port for port in task.ports if port.is_execution]
        values = [port for port in task.ports if not port.is_execution]
        self.execution_inputs = [port for port in execution if isinstance(port, In)]
        self.execution_outputs = [port for port in execution if isinstance(port, Out)]
        self.value_inputs = [port for port in values if isinstance(port, In)]
        self.value_outputs = [port for port in values if isinstance(port, Out)]
