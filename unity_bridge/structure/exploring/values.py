"""Splits a variable's values at the constants that it is compared with, and solves conditions over the pieces."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from struct import pack, unpack
from typing import Any

from pyruntime.dotnet import INT32_RANGE, float32
from pyruntime.vars.model import Operation, ValueType

NUMBER_TYPES = (ValueType.INTEGER, ValueType.FLOAT)

Box = dict[Any, int]
"""A set of values of the variables: for each, a bit mask of its `Axis`. A variable that is left out can be anything."""
Clause = Sequence[Box]
"""Holds if any of its boxes does."""


class Axis:
    """A variable's values, split into pieces that no comparison with the constants can tell apart.

    `values` has one sample from each piece. In a mask of pieces, bit n stands for `values[n]`.
    """

    def __init__(self, value_type: ValueType, constants: Iterable[Any]) -> None:
        self._is_ordered = value_type in NUMBER_TYPES
        self.values: list[Any]
        self._constants: set[Any]
        if value_type == ValueType.BOOL:
            self._constants = {False, True}
            self.values = [False, True]
        elif self._is_ordered:
            self._constants = {each for each in constants if isinstance(each, int | float) and not math.isnan(each)}
            self.values = _one_of_each_piece(sorted(self._constants) or [0], value_type)
        else:
            self._constants = {each for each in constants if isinstance(each, str | None)}
            self.values = sorted(self._constants, key=repr)
            self.values.append(next(text for text in _other_texts() if text not in self._constants))
        self._count = len(self.values)
        self._places = {value: place for place, value in enumerate(self.values)}
        self.usual = (1 << self._count) - 1
        """The mask of all pieces except NaN."""
        if value_type == ValueType.FLOAT:
            self.values.append(math.nan)
        self.whole = (1 << len(self.values)) - 1

    def is_split_at(self, constant: Any) -> bool:
        return constant in self._constants or constant != constant

    def piece(self, value: Any) -> int:
        """The bit of one of `values`, or 0 for any other value."""
        if value != value:
            return self.whole & ~self.usual
        return 1 << self._places[value] if value in self._places else 0

    def allowed(self, operation: Operation, constant: Any) -> int:
        same = self.piece(constant) & self.usual
        if operation in (Operation.IS, Operation.IS_NOT):
            return same if operation == Operation.IS else self.whole & ~same
        if constant != constant:
            return 0
        below = (1 << bisect_left(self.values, constant, hi=self._count)) - 1
        above = self.usual & ~below & ~same
        return (above, above | same, below, below | same)[operation - Operation.IS_GREATER]

    def plainest(self, pieces: int) -> Any:
        """One of the values in these pieces: a number near 0, and NaN or null only if there is no other."""
        values = self.within(pieces & self.usual or pieces)
        return min(values, key=lambda value: abs(value) if self._is_ordered else value is None)

    def within(self, pieces: int) -> list[Any]:
        return [value for place, value in enumerate(self.values) if pieces >> place & 1]


def _other_texts() -> Iterator[str]:
    text = "other"
    while True:
        yield text
        text += "!"


def _one_of_each_piece(points: list[float], value_type: ValueType) -> list[Any]:
    """Returns the simplest value at each point and in each gap between them, if the type has one there."""
    finite = [point for point in points if math.isfinite(point)]
    candidates: Iterable[float]
    if value_type == ValueType.INTEGER:
        near = (math.floor(point) + offset for offset in (0, 1, -1) for point in (*finite, 0))
        candidates = (number for number in near if number in INT32_RANGE)
    else:
        plain = [*points, *(point + offset for offset in (1, -1) for point in finite), 0]
        plain += [(low + high) / 2 for low, high in pairwise(finite)]
        candidates = [*map(float32, plain), *(near for point in points for near in _neighbours(point))]
    pieces: dict[int, float] = {}
    for number in candidates:
        pieces.setdefault(bisect_left(points, number) + bisect_right(points, number), number)
    return sorted(pieces.values())


def _neighbours(number: float) -> list[float]:
    """The float32 on each side."""
    if not (number := float32(number)):
        return [2.0**-149, -(2.0**-149)]
    bits = unpack("I", pack("f", number))[0]
    return [near for step in (1, -1) if not math.isnan(near := unpack("f", pack("I", bits + step))[0])]


def overlap(box: Box, other: Box) -> bool:
    if len(box) > len(other):
        box, other = other, box
    for variable, allowed in box.items():  # noqa: SIM110 - a generator takes twice as long, and this is the hot spot
        if not allowed & other.get(variable, -1):
            return False
    return True


def narrowed(box: Box, other: Box) -> Box:
    return box | {variable: allowed & box.get(variable, -1) for variable, allowed in other.items()}


def boxes_of(any_of: Sequence[Box], all_of: Sequence[Box]) -> list[Box]:
    """Where any of the first and all of the second hold. None of the boxes is empty."""
    common: Box = {}
    for box in all_of:
        common = narrowed(common, box)
    return [box for box in [narrowed(common, box) for box in any_of] or [common] if all(box.values())]


def negation(boxes: Iterable[Box], wholes: Mapping[Any, int]) -> list[Clause]:
    return [
        [{variable: rest} for variable, allowed in box.items() if (rest := wholes[variable] & ~allowed)]
        for box in boxes
    ]


def contains(box: Box, inner: Box, wholes: Mapping[Any, int]) -> bool:
    for variable, allowed in box.items():  # noqa: SIM110 - as in `overlap`
        if inner.get(variable, wholes[variable]) & ~allowed:
            return False
    return True


def solve(
    box: Box,
    clauses: Sequence[Clause],
    wholes: Mapping[Any, int],
    check_budget: Callable[[], None] = lambda: None,
    wanted: Box | None = None,
) -> Box | None:
    """A part of the box in which all the clauses hold, or None. It leans towards the values that are `wanted`."""
    if not wanted and (quick := _first_fit(box, clauses)) is not None:
        return quick
    stack = [(box, clauses)]
    while stack:
        check_budget()
        box, clauses = stack.pop()
        undecided: list[Clause] = []
        for clause in clauses:
            possible = [each for each in clause if overlap(each, box)]
            if not possible:
                break
            if len(possible) == 1:
                box = narrowed(box, possible[0])
            elif not any(contains(each, box, wholes) for each in possible):
                undecided.append(possible)
        else:
            if not undecided:
                return box
            shortest = min(undecided, key=len)
            if wanted:
                shortest = sorted(shortest, key=lambda each: not overlap(each, wanted))
            stack += [(narrowed(box, each), undecided) for each in reversed(shortest) if overlap(each, box)]
    return None


def _first_fit(box: Box, clauses: Sequence[Clause]) -> Box | None:
    """Solves greedily, taking from each clause the first box that fits. That is enough for most cases."""
    box = box.copy()
    for clause in clauses:
        for each in clause:
            if overlap(each, box):
                for variable, allowed in each.items():
                    box[variable] = allowed & box.get(variable, -1)
                break
        else:
            return None
    return box
