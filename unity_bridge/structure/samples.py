"""Random models, made from what classes declare. Each system's generator builds on this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import Any, ClassVar, NamedTuple

from pyruntime.schema import Asset, Field, Script, Serialized, kinds
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.schema.scripts import is_built_in

Classes = Mapping[type[Any], Script]
Cut = Callable[[], object]
"""Makes a sample smaller, in place."""

VARIABLES = {"flag": kinds.BOOL, "count": kinds.INT, "speed": kinds.FLOAT, "label": kinds.STRING}

_MAX_COUNT = 1000
_USERS_WEIGHT = 4  # A user's own class is the likeliest to differ.
_AWKWARD: dict[kinds.Kind, list[Any]] = {
    kinds.BOOL: [False, True],
    kinds.INT: [2**31 - 1, -(2**31), 16777217, 100, 1000],
    kinds.FLOAT: [-0.0, 1e-45, 1e-5, 16777216.0, 1234567.5, 3e9, -3e9, 3.4028235e38, math.inf, -math.inf, math.nan],
    kinds.STRING: ["", " ", "Speed", "007", "true", "1.5", "a: b", "{0}", "two\nlines", "é😀"],
}
_LIKE: dict[kinds.Kind, kinds.Kind] = {kinds.LONG: kinds.INT, kinds.DOUBLE: kinds.FLOAT}


class Sample(NamedTuple):
    model: Asset
    scenario: dict[str, Any]


class Generator(ABC):
    """Makes one sample from the classes given. The same classes and random source give the same sample."""

    noun: ClassVar[str]
    """What messages call the model."""
    structural: ClassVar[tuple[type[Serialized], ...]] = ()
    """The classes, such as nodes and ports, whose fields shrinking leaves alone."""
    plain: ClassVar[Mapping[kinds.Kind, list[Any]]]
    """The usual values. They are few, so that operands are often equal."""
    max_calls: ClassVar[int] = 50_000
    """The limit for one step of a run. A random loop count can be two billion."""
    wild_floats: ClassVar[float]
    """The fraction of floats that are drawn from a wide range instead."""

    def __init__(self, classes: Classes, random: Random) -> None:
        self.classes, self.random = classes, random
        # Each sample has its favourites. That finds more than an even mix, where rare pairs of classes never meet.
        self.weights = {
            cls: (1 if is_built_in(cls) else _USERS_WEIGHT) * random.choice((1, 1, 1, 8)) for cls in classes
        }

    @staticmethod
    @abstractmethod
    def can_use(cls: type[Serialized]) -> bool: ...

    @abstractmethod
    def build(self) -> Sample | None:
        """Gives None if nothing that runs can be made of these classes."""

    @staticmethod
    def shortcuts(model: Any) -> Iterator[Cut]:
        """Yields ways to shrink a model that no edit can make, such as bypassing a node."""
        return iter(())

    @staticmethod
    def lay_out(model: Any) -> None:
        """Positions the nodes readably, for a system in which neither the builder nor a save does."""
        return

    def sample(self) -> Sample | None:
        """What `build` gives, with plain numbers as fileIDs, which is much quicker than a save's hashes."""
        sample = self.build()
        for file_id, entry in enumerate(sample.model.objects() if sample else (), MAIN_FILE_ID):
            entry.file_id = file_id
        return sample

    def settings(self, cls: type[Serialized], fields: Iterable[Field]) -> dict[str, Any]:
        """The class's script, and values for most of these fields."""
        chosen = (field for field in fields if not self.chance(0.1 if field.default is None else 0.3))
        values = {field.name: self.setting(field) for field in chosen}
        if not is_built_in(cls):  # Such a number is often a count to loop over, or a cost that would overflow.
            values = {
                name: value for name, value in values.items() if type(value) is not int or abs(value) <= _MAX_COUNT
            }
        return {"script": self.classes[cls], **values}

    def setting(self, field: Field) -> Any:
        return self.value(field.kind)

    def value(self, kind: kinds.Kind) -> Any:
        """Returns a random value, which is sometimes an edge case on which C# and Python tend to differ."""
        random, kind = self.random, _LIKE.get(kind, kind)
        match kind:
            case kinds.ListOf():
                return [self.value(kind.item) for _ in range(random.choice((0, 1, 2, 3, 3, 4)))]
            case kinds.Inline():
                return kind.struct(**{name: self.setting(field) for name, field in kind.struct.fields().items()})
            case kinds.EnumOf():
                return random.choice(list(kind.enum))
            case kinds.FLOAT if self.chance(self.wild_floats):
                return random.uniform(-1, 1) * 10 ** random.randint(0, 4)
        if kind not in _AWKWARD:
            return kind.default()
        return random.choice((_AWKWARD if self.chance(0.15) else self.plain)[kind])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
