"""The values of the variables for which each option is eligible, whatever the game sets."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Any

from pyruntime.dialog import Dialog
from pyruntime.vars import Condition, Operation, ValueType
from pyruntime.vars.conditions import can_compare, split
from unity_bridge.structure.rules import analysis
from unity_bridge.systems.vars.condition_rules import Conditions

Box = dict[str, int]
"""For some variables, the parts of their axes that are allowed, one bit each. The other variables are free."""

_MAX_COMPARISONS = 300_000


class _Axis:
    """A variable's values, cut at each constant that it is compared with. Odd bits are constants, even bits gaps."""

    def __init__(self, value_type: ValueType, constants: set[Any]) -> None:
        points = sorted({False, True} if value_type == ValueType.BOOL else constants)
        self._places = {point: 2 * number + 1 for number, point in enumerate(points)}
        self.whole = 0b1010 if value_type == ValueType.BOOL else (2 << 2 * len(points)) - 1
        if value_type == ValueType.INTEGER:
            self.whole &= ~reduce(or_, (2 << self._places[at] for at in points if at + 1 in self._places), 0)

    def allowed(self, operation: Operation, constant: Any) -> int:
        same = 1 << self._places[constant]
        below, above = same - 1, -(same << 1)
        return self.whole & (same, ~same, above, above | same, below, below | same)[operation]


@analysis
class Regions:
    def __init__(self, dialog: Dialog, found: Conditions) -> None:
        self._variables = found.variables
        constants: dict[str, set[Any]] = {}
        for condition, name, _ in found.uses:
            if self._is_sound(condition):
                constants.setdefault(name, set()).add(condition.constant)
        self._axes = {name: _Axis(found.variables[name].type, points) for name, points in constants.items()}
        self.boxes = [self._boxes(option.conditions) for option in dialog.options]
        """None for an option whose conditions are broken, which other rules report."""

    @cached_property
    def shadowed(self) -> list[tuple[int, list[int]]]:
        """Each option that is never eligible without one before it, and those. Gives up on a very large dialog."""
        found: list[tuple[int, list[int]]] = []
        earlier: list[tuple[int, Box]] = []
        reach: Box | None = None  # The smallest box around the earlier options. Most options lie outside it.
        comparisons = 0
        for number, boxes in enumerate(self.boxes):
            left = boxes or []
            culprits: dict[int, None] = {}
            may_be_covered = reach is not None and any(_overlap(box, reach) for box in left)
            for other, cover in earlier if may_be_covered else ():
                if not left:
                    break
                comparisons += len(left)
                if comparisons > _MAX_COMPARISONS:
                    return found
                if any(_overlap(box, cover) for box in left):
                    left = [rest for box in left for rest in self._without(box, cover)]
                    culprits[other] = None
            if boxes and not left:
                found.append((number, list(culprits)))
                continue
            for box in boxes or ():
                earlier.append((number, box))
                reach = box if reach is None else {name: box[name] | reach[name] for name in box.keys() & reach.keys()}
        return found

    def _is_sound(self, condition: Condition | None) -> bool:
        if condition is None or condition.value is None or condition.value.unknown:
            return False
        variable = self._variables.get(condition.value.name)
        is_bound = variable is not None and variable.type == condition.value.type
        is_number = condition.constant == condition.constant  # NaN has no place on an axis.
        return is_bound and is_number and can_compare(condition.value.type, condition.operation)

    def _boxes(self, conditions: Sequence[Condition | None]) -> list[Box] | None:
        if not all(map(self._is_sound, conditions)):
            return None
        any_of, all_of, _ = split(conditions)
        common = reduce(self._narrowed, all_of, Box())
        boxes = [self._narrowed(common, condition) for condition in any_of] or [common]
        return [box for box in boxes if all(box.values())]

    def _narrowed(self, box: Box, condition: Condition) -> Box:
        assert condition.value
        name = condition.value.name
        return box | {name: box.get(name, -1) & self._axes[name].allowed(condition.operation, condition.constant)}

    def _without(self, box: Box, cover: Box) -> Iterator[Box]:
        if not _overlap(box, cover):
            yield box
            return
        for name, covered in cover.items():
            allowed = box.get(name, self._axes[name].whole)
            if allowed & ~covered:
                yield box | {name: allowed & ~covered}
            box = box | {name: allowed & covered}


def _overlap(box: Box, other: Box) -> bool:
    if len(box) > len(other):  # What is left of a box grows by a variable with each option before it.
        box, other = other, box
    return all(allowed & other.get(name, -1) for name, allowed in box.items())
