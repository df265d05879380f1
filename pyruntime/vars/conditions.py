"""Compiles a list of conditions to one function of a run's slots."""

from collections.abc import Callable, Sequence
from typing import Any

from pyruntime.dotnet import NullReferenceException
from pyruntime.vars.model import Condition, Operand, Operation, ValueType
from pyruntime.vars.variables import EMPTY_SLOTS, OFFSETS, Slots, VariableTable

Test = Callable[[Slots], bool]

_COMPARISONS: dict[Operation, Callable[[int, Any], Test]] = {
    Operation.IS: lambda slot, constant: lambda slots: slots[slot] == constant,
    Operation.IS_NOT: lambda slot, constant: lambda slots: slots[slot] != constant,
    Operation.IS_GREATER: lambda slot, constant: lambda slots: slots[slot] > constant,
    Operation.IS_GREATER_OR_EQUAL: lambda slot, constant: lambda slots: slots[slot] >= constant,
    Operation.IS_LESS: lambda slot, constant: lambda slots: slots[slot] < constant,
    Operation.IS_LESS_OR_EQUAL: lambda slot, constant: lambda slots: slots[slot] <= constant,
}


def can_compare(value_type: ValueType, operation: Operation) -> bool:
    """Whether the C# has this comparison for the type. If not, the condition is always false."""
    if value_type in (ValueType.INTEGER, ValueType.FLOAT):
        return operation in _COMPARISONS
    return value_type in OFFSETS and operation in (Operation.IS, Operation.IS_NOT)


def compile_condition(condition: Condition | None, table: VariableTable) -> Test:
    """Binds by name. The function throws if the table lacks the name, as the C# does only once it compares."""
    if condition is None or condition.value is None:
        raise NullReferenceException("a condition has no variable" if condition else "a condition is null")
    name = condition.value.name

    def unlisted(slots: Slots) -> bool:
        raise NullReferenceException(f"a condition tests {name!r}, which is not in the list of variables")

    if name not in table.types:
        return unlisted
    value_type = table.types[name]
    if not can_compare(value_type, condition.operation):
        return lambda slots: False
    offset = OFFSETS[value_type]
    # The constant is picked by the type of the Value referred to, but compared by the type of its last namesake.
    constant = condition.constant if OFFSETS.get(condition.value.type) == offset else EMPTY_SLOTS[offset]
    return _COMPARISONS[condition.operation](table.bases[name] + offset, constant)


def compile_conditions(conditions: Sequence[Condition | None], table: VariableTable) -> Test:
    """Folds from the left, and stops at an And that gives false: `a And b Or c` is `a and b`."""
    tests = [compile_condition(condition, table) for condition in conditions]
    if len(tests) < 2:
        return tests[0] if tests else lambda slots: True
    joins = [condition.next_operand == Operand.AND for condition in conditions if condition]
    first, steps = tests[0], tuple(zip(joins[1:], tests[1:], strict=True))
    if len(steps) == 1:  # The usual case, without the loop. Both are still tested, since either may throw.
        second = tests[1]
        return (lambda slots: first(slots) & second(slots)) if joins[1] else lambda slots: first(slots) | second(slots)

    def fold(slots: Slots) -> bool:
        result = first(slots)
        for is_and, test in steps:
            if not is_and:
                result = test(slots) or result
            elif not (test(slots) and result):
                return False
        return result

    return fold


def split(conditions: Sequence[Condition | None]) -> tuple[list[Condition], list[Condition], list[Condition]]:
    """Sorts conditions into three lists: any of the first and all of the second must hold; the third is ignored."""
    any_of: list[Condition] = []
    all_of: list[Condition] = []
    ignored: list[Condition] = []
    for condition in filter(None, conditions):
        if any_of and condition.next_operand == Operand.AND:
            all_of.append(condition)
        else:
            (ignored if all_of else any_of).append(condition)
    return any_of, all_of, ignored
