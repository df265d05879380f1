"""Symbolic values for the runners to compute with. A comparison that could go either way forks the search."""

import math
import operator
from collections.abc import Callable, Hashable
from typing import Any

from pyruntime.dotnet import float32
from pyruntime.vars.model import Operation, ValueType
from unity_bridge.structure.exploring.values import NUMBER_TYPES, Box
from unity_bridge.structure.exploring.world import Variable, World

OPERATORS = dict(
    zip(Operation, (operator.eq, operator.ne, operator.gt, operator.ge, operator.lt, operator.le), strict=True)
)


def _comparison(operation: Operation) -> Callable[["FreeVariable", Any], bool]:
    return lambda self, other: self.compare(operation, other)


def _on_a_value(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *others: function(self.pinned(), *map(pinned, others))


class FreeVariable:
    """A variable that the game may have set to anything."""

    __slots__ = ("_axis", "_world", "variable")

    def __init__(self, world: World, variable: Variable) -> None:
        self._world, self.variable, self._axis = world, variable, world.axis(variable)

    def where(self, operation: Operation, constant: Any) -> Box:
        """Returns the values of the variable for which the comparison holds."""
        if not self._axis.is_split_at(constant):
            self._world.learn(self.variable, constant)
            self._world.doubt(f"{self.variable.name!r} is compared with ever more values")
        return {self.variable: self._axis.allowed(operation, constant) & self._world.wholes[self.variable]}

    def compare(self, operation: Operation, other: Any) -> bool:
        if isinstance(other, FreeVariable):
            self._world.learn(self.variable, value := other.pinned())
            return bool(OPERATORS[operation](self.pinned(), value))
        is_number, is_order = self.variable.type in NUMBER_TYPES, operation not in (Operation.IS, Operation.IS_NOT)
        if not (isinstance(other, int | float) if is_number else isinstance(other, str | None) and not is_order):
            return bool(OPERATORS[operation](self.pinned(), other))
        box = self.where(operation, other)
        return all(box.values()) and self._world.decide([box])

    def pinned(self) -> Any:
        """Picks one value, for code that does more than compare. Only for a Bool are all values tried."""
        if self.variable.type != ValueType.BOOL:
            self._world.doubt(f"{self.variable.name!r} is used in more than comparisons with constants")
        return self._world.pin(self.variable)

    __eq__, __ne__, __gt__, __ge__, __lt__, __le__ = map(_comparison, Operation)

    def __bool__(self) -> bool:
        return self.compare(Operation.IS_NOT, 0) if self.variable.type in NUMBER_TYPES else bool(self.pinned())

    def __getattr__(self, name: str) -> Any:
        return getattr(self.pinned(), name)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    _function = getattr(operator, f"__{_name}__")
    setattr(FreeVariable, f"__{_name}__", _on_a_value(_function))
    setattr(FreeVariable, f"__r{_name}__", _on_a_value(lambda right, left, function=_function: function(left, right)))
for _function in (abs, float, int, str, repr, format, len, hash, round, iter, math.floor, math.ceil, math.trunc):
    setattr(FreeVariable, f"__{_function.__name__}__", _on_a_value(_function))
for _name in ("neg", "pos", "index", "contains", "getitem"):
    setattr(FreeVariable, f"__{_name}__", _on_a_value(getattr(operator, _name)))


def pinned(value: Any) -> Any:
    return value.pinned() if isinstance(value, FreeVariable) else value


class Interval:
    """In a proof, a time or a draw of which only the bounds are known. Equal terms mean the same number."""

    def __init__(
        self, world: Callable[[], World], term: Hashable, low: float = 0.0, high: float = math.inf, nan: bool = False
    ) -> None:
        """`world` is a function so that a checkpoint, which copies this object, does not copy the world."""
        self._world, self.term, self.limits = world, term, (low, high, nan)

    @classmethod
    def anything(cls, world: Callable[[], World], term: Hashable) -> "Interval":
        return cls(world, term, -math.inf, math.inf, nan=True)

    @classmethod
    def around(cls, world: Callable[[], World], term: Hashable, *numbers: "Interval | float") -> "Interval":
        """Returns an interval that keeps only whether all the numbers are at least 0, to limit the states."""
        limits = [number.limits if isinstance(number, Interval) else (number, number, False) for number in numbers]
        is_positive = all(low >= 0 and not nan for low, _, nan in limits)
        return cls(world, term) if is_positive else cls.anything(world, term)

    def __add__(self, other: "Interval | float") -> "Interval":
        return Interval.around(self._world, ("+", self.term, term_of(other)), self, other)

    __radd__ = __add__

    def __sub__(self, earlier: "Interval | float") -> "Interval | float":
        """Subtracts an earlier reading of a clock, so the result is never negative."""
        if not isinstance(earlier, Interval):
            return Interval.anything(self._world, ("-", self.term, term_of(earlier)))
        return 0.0 if earlier.term == self.term else Interval(self._world, ("-", self.term, earlier.term))

    def __mul__(self, factor: float) -> "Interval":
        return Interval.anything(self._world, ("*", self.term, term_of(factor)))

    def __truediv__(self, divisor: float) -> "Interval":
        term, (low, _, nan) = ("/", self.term, term_of(divisor)), self.limits
        if nan or low < 0 or not math.isfinite(divisor):
            return Interval.anything(self._world, term)
        return Interval(self._world, term) if divisor > 0 else Interval(self._world, term, -math.inf, 0.0)

    def __ge__(self, other: "Interval | float") -> bool:
        return self._is_past(other, upwards=True, strictly=False)

    def __gt__(self, other: "Interval | float") -> bool:
        return self._is_past(other, upwards=True, strictly=True)

    def __le__(self, other: "Interval | float") -> bool:
        return self._is_past(other, upwards=False, strictly=False)

    def __lt__(self, other: "Interval | float") -> bool:
        return self._is_past(other, upwards=False, strictly=True)

    def _is_past(self, mark: "Interval | float", *, upwards: bool, strictly: bool) -> bool:
        world = self._world()
        if isinstance(mark, Interval):
            return world.pick_once((self.term, upwards, strictly, mark.term), (False, True))
        onward = math.inf if upwards else -math.inf
        if math.isnan(mark) or (strictly and mark == onward):
            return False
        low, high, nan = world.bounds.get(self.term, self.limits)
        first = math.nextafter(mark, onward) if strictly else mark
        last = math.nextafter(first, -onward)
        past = (max(low, first), high) if upwards else (low, min(high, first))
        short = (low, min(high, last)) if upwards else (max(low, last), high)
        can_be_past, can_be_short = past[0] <= past[1], nan or short[0] <= short[1]
        is_past = world.pick((False, True)) if can_be_past and can_be_short else can_be_past
        world.bounds[self.term] = (*past, False) if is_past else (*short, nan)
        return is_past


def term_of(number: Any) -> Hashable:
    """Returns a key that is equal for equal numbers, even for NaN."""
    return (number.term, number.limits) if isinstance(number, Interval) else repr(number)


class LazyTime:
    """A frame's time, which is picked only if a timer takes it."""

    def __init__(self, pick: Callable[[], float]) -> None:
        self._pick = pick

    def __radd__(self, timer: float) -> float:
        return timer + self._pick()


class Rounder:
    """Replaces an agent's `rounder`. It rounds real numbers to float32, and leaves symbolic ones as they are."""

    def __setitem__(self, index: int, number: Any) -> None:
        self._number = float32(number) if isinstance(number, int | float) else number

    def __getitem__(self, index: int) -> Any:
        return self._number
