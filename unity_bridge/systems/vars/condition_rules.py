"""Conditions, which state machines and dialogs share, and the variables that they bind to."""

from collections.abc import Iterator
from typing import NamedTuple

from pyruntime.vars import Condition, Operation, Value, ValueType
from pyruntime.vars.authoring import AuthoredLayer
from pyruntime.vars.conditions import can_compare, split
from unity_bridge.structure.rules import Finding, Severity, analysis, at, rule
from unity_bridge.systems.vars.checks import add_or_pick, null_entry, null_indexes


class VariableUse(NamedTuple):
    condition: Condition
    name: str
    label: str


@analysis
class Conditions:
    def __init__(self, layer: AuthoredLayer) -> None:
        self.lists = list(layer.condition_lists())
        self.variables: dict[str, Value] = {value.name: value for value in layer.values if value and not value.unknown}
        """The variable that each name binds to."""
        self.complete = not any(value and value.unknown for value in layer.values)
        self.uses = [
            VariableUse(condition, condition.value.name, listed.label)
            for listed in self.lists
            for condition in listed.conditions
            if condition and condition.value and not condition.value.unknown
        ]

    def is_always_false(self, condition: Condition) -> bool:
        variable = condition.value and self.variables.get(condition.value.name)
        return variable is not None and not can_compare(variable.type, condition.operation)


@rule("VAR010", "null-condition", Severity.ERROR)
def null_condition(found: Conditions) -> Iterator[Finding]:
    """A list of conditions has a null entry, so building the asset throws `NullReferenceException`."""
    for conditions, label, owner, steps in found.lists:
        for index in null_indexes(conditions):
            yield null_entry(at(owner, *steps, index), f"{label} has a null condition")


@rule("VAR011", "condition-without-variable", Severity.ERROR)
def condition_without_variable(found: Conditions) -> Iterator[Finding]:
    """A condition has no variable, so building the asset throws `NullReferenceException`.

    The editor adds conditions this way, and leaves them so when their variable is deleted. It throws even if the
    condition could never be reached.
    """
    for listed in found.lists:
        for condition in listed.conditions:
            if condition and condition.value is None and not condition.unknown:
                message = f"a condition of {listed.label} has no variable"
                yield Finding(at(condition, "value"), message, "choose a variable, or delete the condition")


@rule("VAR012", "condition-on-unlisted-variable", Severity.ERROR)
def condition_on_unlisted_variable(found: Conditions) -> Iterator[Finding]:
    """A condition names a variable that the asset does not list, so testing it throws `NullReferenceException`.

    Conditions bind by name. The asset builds, and runs until the condition is first compared.
    """
    for condition, name, label in found.uses:
        if name not in found.variables and found.complete:
            yield Finding(
                at(condition, "value"),
                f"{label} tests {name!r}, which is not in the list of variables",
                add_or_pick(name, found.variables),
            )


@rule("VAR013", "always-false-condition", Severity.WARNING)
def always_false_condition(found: Conditions) -> Iterator[Finding]:
    """A condition is false whatever its variable holds.

    Only Integer and Float variables can be ordered. Bool, String and Other variables have Is and IsNot, and the other
    types match nothing, not even with IsNot.
    """
    for condition, name, label in found.uses:
        if found.is_always_false(condition):
            value_type = found.variables[name].type
            yield Finding(
                at(condition, "operation"),
                f"in {label}, {condition.operation.label} is always false for the {value_type.label} {name!r}",
                "use Is or IsNot" if can_compare(value_type, Operation.IS) else "test a variable of another type",
            )


@rule("VAR014", "or-after-and", Severity.WARNING)
def or_after_and(found: Conditions) -> Iterator[Finding]:
    """An Or condition comes after an And condition, and so has no effect.

    Conditions fold from the left, and the first And that gives false ends the test. `a And b Or c` is `a and b`, while
    `a Or b And c` is `(a or b) and c`.
    """
    for listed in found.lists:
        for condition in split(listed.conditions)[2]:
            name = f" on {condition.value.name!r}" if condition.value else ""
            yield Finding(
                at(condition, "next_operand"),
                f"in {listed.label}, the Or{name} follows an And, so it has no effect",
                "put the Or conditions first, or give this one a transition or option of its own",
            )


@rule("VAR015", "shadowed-variable", Severity.WARNING)
def shadowed_variable(layer: AuthoredLayer, found: Conditions) -> Iterator[Finding]:
    """Two variables of a state machine, tree or dialog have one name, and only the last is used.

    If their types differ, a condition on the earlier one also loses its constant, and compares with zero or null.
    """
    for index, value in enumerate(layer.values):
        if value and not value.unknown and (winner := found.variables[value.name]) is not value:
            lost = "" if winner.type == value.type else f", of type {winner.type.label},"
            message = f"a later variable{lost} is also named {value.name!r}, so this one is never used"
            yield Finding(at(layer, "values", index), message, "rename or delete one of them")


@rule("VAR016", "exact-float-condition", Severity.NOTE)
def exact_float_condition(found: Conditions) -> Iterator[Finding]:
    """A condition tests a Float with Is or IsNot, which allow no rounding error."""
    for condition, name, label in found.uses:
        exact = condition.operation in (Operation.IS, Operation.IS_NOT)
        if exact and name in found.variables and found.variables[name].type == ValueType.FLOAT:
            message = f"{label} compares the Float {name!r} exactly"
            yield Finding(at(condition, "operation"), message, "use an ordering such as IsLessOrEqual")
