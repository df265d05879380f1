"""Conditions as Python expressions: `speed > 0`, `(seen | heard) & ~stunned`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

from pyruntime.errors import BridgeError
from pyruntime.schema import Serialized, links
from pyruntime.vars.cells import assignable
from pyruntime.vars.conditions import can_compare
from pyruntime.vars.model import CONSTANTS, Condition, ILayer, Operand, Operation, Value, ValueHandle, ValueType

_BRACKETS = "join conditions with & and |, each comparison in brackets: (speed > 0) & armed"


class _Comparison(NamedTuple):
    value: Value
    operation: Operation
    constant: Any


_Clauses = tuple[tuple[_Comparison, ...], ...]


class Expression:
    """Holds if one comparison of each clause does. Only one clause can have several, as the runtime has no brackets."""

    __array_ufunc__ = None  # Makes a NumPy number on the left of an operator hand over to this class.

    def __init__(self, clauses: _Clauses) -> None:
        if sum(len(clause) > 1 for clause in clauses) > 1:
            raise _inexpressible("(a | b) & (c | d)")
        self._clauses = clauses

    def clauses(self) -> _Clauses:
        return self._clauses

    def __and__(self, other: "Expression") -> "Expression":
        return Expression(self.clauses() + _expression(other).clauses())

    def __or__(self, other: "Expression") -> "Expression":
        left, right = self.clauses(), _expression(other).clauses()
        if len(left) > 1 or len(right) > 1:
            raise _inexpressible("(a & b) | c")
        return Expression((left[0] + right[0],))

    def __rand__(self, other: object) -> "Expression":
        return _expression(other)

    __ror__ = __rand__

    def __invert__(self) -> "Expression":
        raise BridgeError("only a Bool variable can be negated", help="write the opposite comparison")

    def __bool__(self) -> bool:
        raise BridgeError("`and`, `or`, `not` and `0 < x < 1` cannot make a condition", help=_BRACKETS)


class Var(ValueHandle, Expression):
    """A variable, to be compared with constants. A Bool is a condition by itself."""

    def clauses(self) -> _Clauses:
        return self._is(True).clauses()

    def __invert__(self) -> Expression:
        return self._is(False)

    def __eq__(self, constant: object) -> Expression:  # type: ignore[override]
        return self._compare(Operation.IS, constant)

    def __ne__(self, constant: object) -> Expression:  # type: ignore[override]
        return self._compare(Operation.IS_NOT, constant)

    def __gt__(self, constant: float) -> Expression:
        return self._compare(Operation.IS_GREATER, constant)

    def __ge__(self, constant: float) -> Expression:
        return self._compare(Operation.IS_GREATER_OR_EQUAL, constant)

    def __lt__(self, constant: float) -> Expression:
        return self._compare(Operation.IS_LESS, constant)

    def __le__(self, constant: float) -> Expression:
        return self._compare(Operation.IS_LESS_OR_EQUAL, constant)

    def _refuse_arithmetic(self, other: object = None) -> NoReturn:
        raise BridgeError(
            f"only graphs do arithmetic, so {self.name!r} can only be compared with a constant or set to one",
            help="work the value out in a state, task or action of your own",
        )

    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _refuse_arithmetic
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _refuse_arithmetic
    __neg__ = __abs__ = _refuse_arithmetic

    def __repr__(self) -> str:
        return f"<Var {self.name!r}>"

    def _is(self, constant: bool) -> Expression:
        if self.definition.type != ValueType.BOOL:
            raise BridgeError(f"{self.name!r} is not a Bool, so it must be compared with something", help=_BRACKETS)
        return self._compare(Operation.IS, constant)

    def _compare(self, operation: Operation, constant: object) -> Expression:
        if isinstance(constant, Expression):
            raise BridgeError(f"{self.name!r} can be compared only with a constant", help=_BRACKETS)
        if not can_compare(self.definition.type, operation):
            raise BridgeError(f"{operation.label} is always false for the {self.definition.type.label} {self.name!r}")
        comparison = _Comparison(
            self.definition, operation, assignable(self.name, self.definition.type, constant, "compare")
        )
        return Expression(((comparison,),))


class ConditionList(NamedTuple):
    conditions: Sequence[Condition | None]
    label: str
    """What the conditions guard, in a designer's words."""
    owner: Serialized
    steps: tuple[str | int, ...] = ("conditions",)
    """The way from the owner to the list."""


class AuthoredLayer(ILayer, abstract=True):
    """An asset whose variables can be declared and compared from Python."""

    def condition_lists(self) -> Iterable[ConditionList]:
        """Each list of conditions that the runtime binds when it builds."""
        return ()

    def var(self, name: str, value: bool | int | float | str | None = None, *, type: ValueType | None = None) -> Var:
        """Adds a variable or, given a name alone, finds one. The result can be used in conditions.

        Args:
            name: The variable's name.
            value: Its initial value: a bool, an int, a float or text.
            type: Its `ValueType`. By default it is that of the value.
        """
        return Var(self._found_or_declared(name, value, type), self)

    def conditions(self, when: Expression | None, name: str = "Condition") -> list[Condition | None]:
        """New `Condition` objects that together test what `when` says."""
        clauses = sorted(() if when is None else _expression(when).clauses(), key=len, reverse=True)
        made: list[Condition | None] = []
        for clause in clauses:
            for position, (value, operation, constant) in enumerate(clause):
                if value not in self.variables_named(value.name):
                    raise BridgeError(f"the variable {value.name!r} belongs to another asset")
                join = Operand.OR if position else Operand.AND
                slot = {CONSTANTS[value.type]: constant}
                made.append(Condition(name=name, value=value, operation=operation, next_operand=join, **slot))
        return made

    def discard(self, *detached: Serialized) -> None:
        """Destroys objects that are no longer listed, with what only they own."""
        seen = set(self.owned_objects())
        doomed, queue = [], list(detached)
        for entry in queue:
            if entry not in seen:
                seen.add(entry)
                doomed.append(entry)
                queue += [child for declared, child in links(entry) if not declared.back]
        self.destroy(*doomed)


def _expression(given: object) -> Expression:
    if not isinstance(given, Expression):
        raise BridgeError(f"expected a condition such as `speed > 0`, but got {given!r}", help=_BRACKETS)
    return given


def _inexpressible(shape: str) -> BridgeError:
    return BridgeError(
        f"the runtime cannot test {shape}: its conditions can only say (a | b | ...) & c & ...",
        help="make one transition or option for each side of the |",
    )
