"""What random state machines, trees and dialogs share: variables, conditions, and the inputs of a scenario."""

import math
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, ClassVar

from pyruntime.dotnet import float_to_json
from pyruntime.schema import Field, Serialized, kinds
from pyruntime.vars import Condition, ILayer, Operand, Operation, Value, ValueType
from pyruntime.vars.model import CONSTANTS
from unity_bridge.structure.samples import VARIABLES, Classes, Generator

_VARIABLES = {**VARIABLES, "armed": kinds.BOOL}
_FLAGS = ("flag", "armed")
_TICK_RATES = (1, 2, 3, 4, 4, 7, 10, 10, 60, 0, -1, 2**31 - 1)


class LayerGenerator(Generator):
    plain: ClassVar[dict[kinds.Kind, list[Any]]] = {
        kinds.BOOL: [False, True],
        kinds.INT: [0, 1, 2, -1],
        kinds.FLOAT: [0.0, 0.1, 0.25, 0.25, 0.3, 0.5, 0.5, 1.0],  # Most are times, and a run lasts a few seconds.
        kinds.STRING: list(_VARIABLES),
    }
    wild_floats = 0.04
    rare: ClassVar[tuple[type[Serialized], ...]] = ()
    """The base classes, which do little by themselves."""

    def __init__(self, classes: Classes, random: Random) -> None:
        super().__init__(classes, random)
        self._is_faulty = self.chance(0.2)
        self.values: list[Value] = [Value.of(name, self.value(kind)) for name, kind in _VARIABLES.items()]
        if self.chance(0.15):  # One of any type. Under a name that is taken, the later variable hides it.
            name = random.choice(("thing", "thing", *_FLAGS))
            self.values.insert(0, Value(name=name, type=random.choice([ValueType.OTHER] * 6 + list(ValueType))))

    def fault(self) -> bool:
        """Whether to make a mistake here that the editor allows. Most samples have none."""
        return self._is_faulty and self.chance(0.1)

    def choices(self, base: type[Serialized], but: tuple[type[Serialized], ...] = ()) -> list[type[Any]]:
        return [cls for cls in self.classes if issubclass(cls, base) and not issubclass(cls, but)]

    def part(self, classes: Sequence[type[Any]]) -> Any:
        """A state, service, task or action of one of the classes, or None if there are none."""
        if not classes:
            return None
        (cls,) = self.random.choices(classes, [0.3 if cls in self.rare else self.weights[cls] for cls in classes])
        return cls(**self.settings(cls, cls.settings()))

    def services(self, classes: Sequence[type[Any]]) -> list[Any]:
        return [self.part(classes) for _ in range(self.random.choice((0, 0, 0, 0, 0, 1, 1, 2)) if classes else 0)]

    def setting(self, field: Field) -> Any:
        if field.name == "ticks_per_second":
            return self.random.choice(_TICK_RATES)
        return super().setting(field)

    def settings(self, cls: type[Serialized], fields: Iterable[Field]) -> dict[str, Any]:
        """Also fills in a variable's name, since a class that takes one seldom runs without it."""
        settings = super().settings(cls, fields)
        for field in cls.settings():
            if field.key == ILayer.variable_key and field.kind is kinds.STRING:
                settings[field.name] = "unknown" if self.fault() else self.random.choice((*_VARIABLES, *_FLAGS))
        return settings

    def value(self, kind: kinds.Kind) -> Any:
        if isinstance(kind, kinds.Reference) and kind.target in (Value, Condition):
            return self.random.choice(self.values) if kind.target is Value else self.condition()
        return super().value(kind)

    def conditions(self, *counts: int) -> list[Condition | None]:
        return [self.condition() for _ in range(self.random.choice(counts))]

    def condition(self) -> Condition:
        """It always has a variable: without one, the package's editor and player builds throw different errors."""
        value = Value(name="unknown") if self.fault() and self.chance(0.3) else self.random.choice(self.values)
        is_ordered = value.type in (ValueType.INTEGER, ValueType.FLOAT) or self.chance(0.1)
        slot = CONSTANTS.get(value.type, "b_constant")
        return Condition(
            name="Condition",
            value=value,
            operation=self.random.randrange(len(Operation) if is_ordered else 2),
            next_operand=self.random.choice(list(Operand)),
            **{slot: self.value(Condition.fields()[slot].kind)},
        )

    def sets(self, count: int) -> dict[str, Any]:
        """Returns random values to set. They are finite, as a recording would store any others as text."""
        values = {name: self.value(_VARIABLES[name]) for name in self.random.sample(list(_VARIABLES), count)}
        return {name: value for name, value in values.items() if type(value) is not float or math.isfinite(value)}

    def frames(self, *own_calls: Any) -> list[dict[str, Any]]:
        """The steps of a state machine's or a tree's scenario, one a frame."""
        random, steps, is_paused = self.random, [], False
        usual_dt = random.choice((0.1, 0.1, 0.125, 0.25, 0.25, 0.05, 1 / 60))
        for _ in range(random.randint(20, 60)):
            step: dict[str, Any] = {"set": self.sets(2)} if self.chance(0.35) else {}
            if self.chance(0.08):
                step["trigger"] = [random.choice(_FLAGS)]
            if self.chance(0.4 if is_paused else 0.06):
                call = random.choice(["pause", "restart", *own_calls, *["resume"] * (9 if is_paused else 1)])
                step["call"], is_paused = [call], call == "pause" or (is_paused and call in own_calls)
            elif self.chance(0.04):
                step["call"] = [["set_float", "speed", float_to_json(kinds.FLOAT.check(self.value(kinds.FLOAT)))]]
            steps.append(step | {"dt": random.choice((0, 0, 1e-5, 0.5, 1, 1000)) if self.chance(0.15) else usual_dt})
        return steps
