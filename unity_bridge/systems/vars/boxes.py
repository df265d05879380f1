"""The values of the variables for which a list of conditions holds, whatever the game sets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeGuard

from pyruntime.vars import Condition, Value
from pyruntime.vars.conditions import can_compare, split
from unity_bridge.structure.exploring.values import Axis, Box, boxes_of


def is_sound(condition: Condition | None, variables: Mapping[str, Value]) -> TypeGuard[Condition]:
    """Whether the condition compares a listed variable in a valid way. Rules report those that do not."""
    if condition is None or condition.value is None or condition.value.unknown:
        return False
    variable = variables.get(condition.value.name)
    is_bound = variable is not None and variable.type == condition.value.type
    return is_bound and can_compare(condition.value.type, condition.operation)


class Boxes:
    def __init__(self, conditions: Iterable[Condition | None], variables: Mapping[str, Value]) -> None:
        self._variables = variables
        constants: dict[str, set[object]] = {}
        for condition in conditions:
            if is_sound(condition, variables) and condition.value:
                constants.setdefault(condition.value.name, set()).add(condition.constant)
        self.axes = {name: Axis(variables[name].type, points) for name, points in constants.items()}

    def of(self, conditions: Sequence[Condition | None]) -> list[Box] | None:
        """None if a condition is broken."""
        if not all(is_sound(condition, self._variables) for condition in conditions):
            return None
        any_of, all_of, _ = split(conditions)
        return boxes_of(list(map(self._box, any_of)), list(map(self._box, all_of)))

    def _box(self, condition: Condition) -> Box:
        assert condition.value
        name = condition.value.name
        return {name: self.axes[name].allowed(condition.operation, condition.constant)}


def are_contradictory(conditions: Sequence[Condition | None], variables: Mapping[str, Value]) -> bool:
    names = {condition.value.name for condition in conditions if condition and condition.value}
    return len(names) < len(conditions) and Boxes(conditions, variables).of(conditions) == []
