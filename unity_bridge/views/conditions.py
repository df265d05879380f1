"""How conditions are worded wherever a person reads them."""

from collections.abc import Sequence

from pyruntime.vars import Condition, Operation, ValueType
from pyruntime.vars.conditions import split
from unity_bridge.structure.wording import literal

_SIGNS = dict(zip(Operation, ("==", "!=", ">", ">=", "<", "<="), strict=True))


def condition_text(condition: Condition | None) -> str:
    """`speed > 0`, `armed` or `not armed`."""
    if condition is None or condition.value is None:
        return "(no variable)"
    name, operation = condition.value.name, condition.operation
    if condition.value.type == ValueType.BOOL and operation in (Operation.IS, Operation.IS_NOT):
        return name if condition.b_constant == (operation == Operation.IS) else f"not {name}"
    return f"{name} {_SIGNS.get(operation, f'(operation {operation.label})')} {literal(condition.constant)}"


def conditions_text(conditions: Sequence[Condition | None]) -> str:
    """What the runtime makes of the list: `(a or b) and c`. Empty for no conditions."""
    any_of, all_of, ignored = ([condition_text(condition) for condition in part] for part in split(conditions))
    if None in conditions:
        all_of.append("(a null entry)")
    first = f"({' or '.join(any_of)})" if len(any_of) > 1 and all_of else " or ".join(any_of)
    text = " and ".join(filter(None, [first, *all_of]))
    return f"{text} [no effect: or {' or '.join(ignored)}]" if ignored else text
