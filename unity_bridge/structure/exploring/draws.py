"""Random draws as choices."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from pyruntime.dotnet import float32
from pyruntime.randomness import RandomSource
from pyruntime.vars.model import ValueType
from unity_bridge.structure.exploring.unknowns import Interval, term_of
from unity_bridge.structure.exploring.values import Axis
from unity_bridge.structure.exploring.world import ImpossibleError

if TYPE_CHECKING:
    from unity_bridge.structure.exploring.explorer import Explorer

_MOST_WHOLE_NUMBERS = 128


class ChosenDraws(RandomSource):
    """A random source that tries both ends of a range, and numbers around the asset's own constants.

    When two versions of an asset are compared, both get the same draws.
    """

    def __init__(self, explorer: "Explorer") -> None:
        super().__init__(0, record=True)
        self._explorer = explorer
        self.asked: list[Hashable] = []
        """The ranges of this step's draws. In a seeded game, a changed range shifts all later draws."""
        self._rejected: list[float] = []
        self._last_at: Any = None

    def forget(self) -> None:
        self.draws.clear()
        self.asked.clear()
        self._last_at = None

    def value(self) -> Any:
        return self._span(0.0, 1.0) if self._explorer.world.is_proof else super().value()

    def range_float(self, low: float, high: float) -> Any:
        return self._span(low, high) if self._explorer.world.is_proof else super().range_float(low, high)

    def _span(self, low: float, high: float) -> Interval:
        explorer = self._explorer
        self.asked.append(repr((low, high)))
        term = explorer.pick_key("draw", term_of(low), term_of(high))
        return (
            Interval(explorer.get_world, term, low, high)
            if low <= high
            else Interval.anything(explorer.get_world, term)
        )

    def _next(self, kind: str, low: float, high: float) -> float:
        explorer = self._explorer
        self.asked.append(repr((kind, low, high)))
        options = self._options(kind, low, high)
        # A runner that draws again with nothing in between has rejected the last number, and would do so for ever.
        at = len(explorer.emitted), kind, low, high
        if at != self._last_at or kind != "range_int" or (explorer.has_twins and not explorer.world.is_proof):
            self._rejected = []
        if not (options := [number for number in options if number not in self._rejected]):
            raise ImpossibleError
        drawn = explorer.world.pick_once(explorer.pick_key("draw", kind, term_of(low), term_of(high)), options)
        self._rejected.append(drawn)
        self._last_at = at
        return drawn

    def _options(self, kind: str, low: float, high: float) -> Sequence[float]:
        if low == high or not math.isfinite(high - low):
            return [low]
        constants = {number for side in self._explorer.world.sides for number in side.numbers}
        if kind == "range_int":
            numbers = range(int(low), int(high), 1 if low < high else -1)
            if len(numbers) <= _MOST_WHOLE_NUMBERS or self._explorer.world.is_proof:
                return numbers
            marks = Axis(ValueType.INTEGER, constants).values
            return [*dict.fromkeys([numbers[0], numbers[-1], *(mark for mark in marks if mark in numbers)])]
        marks = Axis(ValueType.FLOAT, constants).values if constants else []
        inside = [mark for mark in marks if min(low, high) < mark < max(low, high)]
        return [*dict.fromkeys(map(float32, (low, high, *inside)))]
