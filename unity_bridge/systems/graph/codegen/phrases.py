"""Writes values as Python expressions. A short form is used only if the builder makes the same nodes from it."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.graph import Expression, Task, tasks, working
from pyruntime.graph.expressions import Formula, Wire, converted, expression, random_range
from pyruntime.graph.tasks.constants import Constant
from pyruntime.vars import ValueType
from unity_bridge.assets.codegen.source import Source, call

_COMPARISON, _UNARY, _POWER, _ATOM = 1, 6, 7, 8
_OPERATORS: dict[type[Task], tuple[str, int, Callable[[Any, Any], Any]]] = {
    working.Or: ("|", 2, operator.or_),
    working.And: ("&", 3, operator.and_),
    tasks.Add: ("+", 4, operator.add),
    tasks.Sub: ("-", 4, operator.sub),
    tasks.Mul: ("*", 5, operator.mul),
    working.Divide: ("/", 5, operator.truediv),
    tasks.Pow: ("**", _POWER, operator.pow),
}


class Phrase(NamedTuple):
    text: str
    value: Any
    """What the text evaluates to."""
    precedence: int = _ATOM
    unconverted: "Phrase | None" = None
    """For a ToFloat, its operand: where a Float is wanted, the builder adds the ToFloat by itself."""

    def within(self, precedence: int) -> str:
        return f"({self.text})" if self.precedence < precedence else self.text


def argument(phrase: Phrase, convert: Callable[[Any], Expression]) -> Phrase | None:
    """The shortest wording from which `convert` makes the phrase's own nodes, if there is one."""
    exact = expression(phrase.value)
    for wording in filter(None, (phrase.unconverted, phrase)):
        if _makes(exact, convert, wording.value):
            return wording
    return None


def input_argument(phrase: Phrase, wanted: ValueType) -> Phrase | None:
    return argument(phrase, lambda value: converted(value, wanted))


def formula_phrase(source: Source, cls: type[Task], fields: dict[str, Any], operands: dict[str, Phrase]) -> Phrase:
    exact = Formula(cls, fields | {title: operand.value for title, operand in operands.items()})
    if (short := _short_form(source, exact, list(operands.values()))) is not None:
        return short
    arguments = [source.name_of(cls), *settings(source, cls, fields, operands)]
    unconverted = operands.get("Value") if cls is working.ToFloat else None
    return Phrase(call("g.value", arguments), exact, unconverted=unconverted)


def settings(source: Source, cls: type[Task], fields: dict[str, Any], operands: dict[str, Phrase]) -> list[str]:
    """The keyword arguments for a task. A field that has its default is left out."""
    texts = {
        name: source.literal(value)
        for name, value in fields.items()
        if repr(value) != repr(cls.fields()[name].new_default())
    }
    return source.keywords(texts | {title: operand.text for title, operand in operands.items()})


def _short_form(source: Source, exact: Formula, operands: list[Phrase]) -> Phrase | None:
    cls = exact.task
    if issubclass(cls, Constant) and cls is not tasks.Vector2Const and cls.__module__ == Constant.__module__:
        (value,) = exact.fields.values()
        text = source.literal(value)
        return Phrase(text, value, _UNARY if text[0] == "-" else _ATOM) if _makes(exact, expression, value) else None
    if cls is working.Not and operands:
        operand = _as_expression(operands[0])
        return Phrase(f"~{operand.within(_UNARY)}", exact, _UNARY)
    if len(operands) != 2:
        return None
    a, b = operands
    if cls is working.RandomRange:
        a, b = (bound.unconverted or bound for bound in operands)
        made = _makes(exact, random_range, a.value, b.value)
        return Phrase(call("g.random", [a.text, b.text]), made[0]) if made else None
    if cls is working.Compare and exact.fields["operation"] in working.COMPARISONS:
        (symbol, apply), precedence = working.COMPARISONS[exact.fields["operation"]], _COMPARISON
    elif cls in _OPERATORS:
        symbol, precedence, apply = _OPERATORS[cls]
    else:
        return None
    if precedence == _COMPARISON or not isinstance(b.value, Expression):
        a = _as_expression(a)
    left = a.within(precedence + (precedence in (_COMPARISON, _POWER)))
    made = _makes(exact, apply, a.value, b.value)
    return Phrase(f"{left} {symbol} {b.within(precedence + 1)}", made[0], precedence) if made else None


def _as_expression(phrase: Phrase) -> Phrase:
    if isinstance(phrase.value, Expression):
        return phrase
    return Phrase(f"g.value({phrase.text})", expression(phrase.value))


def _makes(exact: Expression, make: Callable[..., Any], *values: Any) -> tuple[Expression] | None:
    """Returns `make(*values)` if it has the nodes of `exact`. It is in a tuple, as an expression has no truth value."""
    try:
        made = make(*values)
    except BridgeError:
        return None
    return (made,) if _is_same(made, exact) else None


def _is_same(one: Expression, other: Expression) -> bool:
    """Whether two expressions make the same nodes. They share their operands, so the recursion is shallow."""
    if isinstance(one, Formula) and isinstance(other, Formula) and one is not other:
        same_node = (one.task, repr(one.fields), [*one.operands]) == (other.task, repr(other.fields), [*other.operands])
        return same_node and all(map(_is_same, one.operands.values(), other.operands.values()))
    return one is other or (isinstance(one, Wire) and isinstance(other, Wire) and one.output is other.output)
