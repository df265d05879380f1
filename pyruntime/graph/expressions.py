"""Formulas such as `hp - 12.5 * power`. One makes no nodes until it is used, and then makes its own for each use."""

from collections.abc import Callable, Mapping
from numbers import Real
from os import PathLike
from typing import Any, NoReturn

from pyruntime.errors import BridgeError, LimitError, did_you_mean
from pyruntime.graph import tasks, working
from pyruntime.graph.model import In, Node, Out, Output, Task
from pyruntime.schema import AssetRef, Vector2
from pyruntime.schema.kinds import EXTERNAL, Kind, from_numpy
from pyruntime.vars import Operation, ValueType
from pyruntime.vars.model import ValueHandle

BOOL, INTEGER, FLOAT, STRING = ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT, ValueType.STRING
UNKNOWN = ValueType.OTHER
"""A port of this type can carry anything."""

MAX_NODES = 1_000_000
ARRAYS: dict[ValueType, type[Task]] = {
    BOOL: tasks.BoolArray,
    INTEGER: tasks.IntArray,
    FLOAT: tasks.FloatArray,
    STRING: tasks.StringArray,
}
_CONSTANTS: dict[type, type[Task]] = {
    bool: tasks.Bool,
    int: tasks.Int,
    Real: tasks.Float,
    str: tasks.String,
    Vector2: tasks.Vector2Const,
}


_Method = Callable[["Expression", Any], "Expression"]


def _operator(task: type[Task], right: str = "B") -> tuple[_Method, _Method]:
    """The method for a binary operator that a task works out, and its reflection, such as `__radd__`."""

    def apply(a: Any, b: Any) -> "Expression":
        formula = Formula(task, {"A": a, right: b})
        formula.is_whole = task in (tasks.Add, tasks.Sub, tasks.Mul) and _is_whole(a) and _is_whole(b)
        return formula

    return apply, lambda b, a: apply(a, b)


def _comparison(operation: Operation) -> _Method:
    """The method for a comparison operator."""

    def compare(a: "Expression", other: Any) -> "Expression":
        b = converted(other, FLOAT) if a.value_type == FLOAT and _is_number(other) else expression(other)
        known = [working.FAMILIES.get(side.value_type) for side in (a, b) if side.value_type != UNKNOWN]
        if known and not working.can_compare(known[0], operation, known[-1]):
            raise BridgeError(
                f"cannot compare {a!r} and {b!r} with {working.COMPARISONS[operation][0]}",
                help="two numbers take ==, !=, <, <=, > and >=; two Bools or two texts take == and !=",
            )
        return Formula(working.Compare, {"operation": operation, "A": a, "B": b})

    return compare


class Expression:
    """A value that the graph works out afresh each time it is used."""

    value_type: ValueType
    size = 1
    is_whole = False
    """Whether it is a Float made only of whole numbers, added, subtracted and multiplied."""

    __add__, __radd__ = _operator(tasks.Add)
    __sub__, __rsub__ = _operator(tasks.Sub)
    __mul__, __rmul__ = _operator(tasks.Mul)
    __truediv__, __rtruediv__ = _operator(working.Divide)
    __pow__, __rpow__ = _operator(tasks.Pow, right="Power")
    __and__, __rand__ = _operator(working.And)
    __or__, __ror__ = _operator(working.Or)
    __eq__ = _comparison(Operation.IS)  # type: ignore[assignment]
    __ne__ = _comparison(Operation.IS_NOT)  # type: ignore[assignment]
    __gt__ = _comparison(Operation.IS_GREATER)
    __ge__ = _comparison(Operation.IS_GREATER_OR_EQUAL)
    __lt__ = _comparison(Operation.IS_LESS)
    __le__ = _comparison(Operation.IS_LESS_OR_EQUAL)
    __hash__ = object.__hash__
    __array_ufunc__ = None  # Makes a NumPy number on the left of an operator hand over to this class.

    def __neg__(self) -> "Expression":
        return self * -1

    def __invert__(self) -> "Expression":
        return Formula(working.Not, {"Value": self})

    def __bool__(self) -> NoReturn:
        raise BridgeError(
            "a graph expression has no value until the graph runs, so Python's if, and, or and not cannot test it",
            help="use graph.branch(condition, then, otherwise), and write &, | and ~, as in (0 < hp) & (hp < 50)",
        )

    def __format__(self, spec: str) -> str:
        return str(self)

    def __str__(self) -> NoReturn:
        raise BridgeError(
            "a graph expression has no value until the graph runs, so it cannot be put into text",
            help='log the text and the value in turn, as in graph.log("hp") >> graph.log(hp)',
        )


class Variable(ValueHandle, Expression):
    @property
    def value_type(self) -> ValueType:  # type: ignore[override]
        return STRING if self.definition.type == ValueType.OTHER else self.definition.type

    def __repr__(self) -> str:
        return f"the {self.definition.type.label} variable {self.definition.name!r}"


class Wire(Expression):
    """An output of a node that is already in the graph."""

    size = 0

    def __init__(self, output: Output, value_type: ValueType) -> None:
        self.output, self.value_type = output, value_type

    def __repr__(self) -> str:
        return f"the {self.value_type.label} output {self.output.title!r}"


class Formula(Expression):
    """A task that has yet to be placed, with its fields and its operands."""

    def __init__(self, task: type[Task], settings: Mapping[str, Any]) -> None:
        outputs = [port for port in task.ports if isinstance(port, Out) and not port.is_execution]
        if len(outputs) != 1:
            raise BridgeError(
                f"{task.__name__} has {len(outputs)} value outputs, and a formula needs exactly one",
                help="place it with graph.add, and use node.output(title)",
            )
        self.task, self.output, self.value_type = task, outputs[0].title, outputs[0].type
        self.fields, self.operands = split_settings(task, settings)
        self.size = 1 + sum(operand.size for operand in self.operands.values())
        if self.size > MAX_NODES:
            raise LimitError(
                f"this formula needs more than the limit of {MAX_NODES:,} nodes, as each use of a value gets its own",
                help="set a variable to the value that is used many times, and use that",
            )

    def __repr__(self) -> str:
        return f"the {self.value_type.label} {self.fields.get('value', f'result of {self.task.__name__}')!r}"


def split_settings(task: type[Task], settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Expression]]:
    """Tells a task's fields from its inputs, and checks both."""
    declared = task.fields()
    inputs = {port.title: port.type for port in task.ports if isinstance(port, In) and not port.is_execution}
    fields, operands = {}, {}
    for name, given in settings.items():
        is_field = name in declared and name not in _BUILDERS_OWN
        if name in inputs and isinstance(given, (Expression, Node, Output)):
            is_field = False  # A field often holds the value for when the input of that name is unlinked.
        if not is_field and name not in inputs:
            choices = did_you_mean(name, [*inputs, *(name for name in declared if name not in _BUILDERS_OWN)])
            raise BridgeError(f"{task.__name__} has no field or value input {name!r}; {choices}")
        try:
            if is_field:
                fields[name] = _field_value(declared[name].kind, given)
            else:
                operands[name] = converted(given, inputs[name])
        except BridgeError as error:
            raise BridgeError(f"{task.__name__}.{name}: {error.message}", help=error.help) from None
    return fields, operands


_BUILDERS_OWN = ("node", "inputs", "outputs", "nodes")


def _field_value(kind: Kind, given: Any) -> Any:
    if isinstance(given, Variable):
        return kind.check(given.definition if kind.holds_references else given.definition.name)
    return kind.check(AssetRef.at(given) if kind is EXTERNAL and isinstance(given, (str, PathLike)) else given)


def expression(value: Any) -> Expression:
    """A Python value as a constant of its own type, or a node or an output as the value that it gives."""
    if isinstance(value, Expression):
        return value
    value = from_numpy(value)
    for python_type, constant in _CONSTANTS.items():
        if isinstance(value, python_type):
            return Formula(constant, {"value": value})
    if isinstance(value, (list, tuple, range)):
        types = {expression(item).value_type for item in value}
        return array(value, types.pop() if len(types) == 1 else FLOAT)
    if isinstance(value, Node):
        outputs = value.task.value_outputs if value.task else []
        if len(outputs) != 1:
            titles = ", ".join(repr(port.title) for port in outputs) or "none"
            raise BridgeError(f"expected a node with one value output, but this has {titles}", help="use node.output")
        value = outputs[0]
    if isinstance(value, Output) and not value.is_execution:
        return Wire(value, carried_type(value))
    raise BridgeError(f"expected a bool, a number, text, a list, a variable or a value output, but got {value!r}")


def array(items: Any, element: ValueType) -> Formula:
    if element not in ARRAYS:
        raise BridgeError(f"an array holds bools, numbers or text, not {element.label} values")
    return Formula(ARRAYS[element], {"values": list(items)})


def carried_type(output: Output) -> ValueType:
    """The type of what an output gives. A variable's readers give the variable, whatever their port says."""
    task = output.task
    graph = task.node.graph if task and task.node else None
    reads_variable = isinstance(task, (tasks.Var, tasks.VarFloat)) and not output.is_execution
    if reads_variable and graph and (definition := graph.find_variable(vars(task)["value_id"])):
        return Variable(definition).value_type
    return output.type


def fits(given: ValueType, wanted: ValueType) -> bool:
    return given == wanted or (UNKNOWN in (given, wanted) and ValueType.NONE not in (given, wanted))


def converted(value: Any, wanted: ValueType) -> Expression:
    """`value` as an input of this type reads it. The package's tasks would read an Integer as the Float 0."""
    if wanted == FLOAT and _is_number(value):
        return Formula(tasks.Float, {"value": value})
    given = expression(value)
    if wanted == FLOAT and given.value_type in (INTEGER, UNKNOWN):
        return Formula(working.ToFloat, {"Value": given})
    if not fits(given.value_type, wanted):
        accepted = "Float or Integer" if wanted == FLOAT else wanted.label
        raise BridgeError(f"expected {accepted}, but got {given!r}")
    return given


def assigned(target: Variable, value: Any) -> Expression:
    """`value` as the formula to assign to a variable. Refuses one that does not fit."""
    if target.value_type not in working.FAMILIES:
        raise BridgeError(f"cannot set {target!r}: only Bool, Integer, Float and String variables hold a value")
    if target.value_type == ValueType.INTEGER and isinstance(value, Expression) and value.is_whole:
        return value
    try:
        return converted(value, target.value_type)
    except BridgeError as error:
        raise BridgeError(f"cannot set {target!r}: {error.message}", help=error.help) from None


def random_range(low: Any, high: Any) -> Expression:
    is_integer = all(expression(bound).value_type == INTEGER for bound in (low, high))
    bounds = [converted(bound, INTEGER if is_integer else FLOAT) for bound in (low, high)]
    formula = Formula(working.RandomRange, {"Min": bounds[0], "Max": bounds[1]})
    formula.value_type = INTEGER if is_integer else FLOAT
    return formula


def _is_number(value: Any) -> bool:
    return isinstance(value, (float, int, Real)) and not isinstance(value, bool)


def _is_whole(value: Any) -> bool:
    if _is_number(value):
        return bool(value % 1 == 0)
    given = expression(value)
    return given.is_whole or given.value_type == INTEGER
