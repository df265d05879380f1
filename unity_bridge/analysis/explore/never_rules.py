"""Reads the rules of `--never`: conditions that must not be true at the end of any step."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, did_you_mean, not_found
from pyruntime.vars import ValueType
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.exploring.explorer import constants_in

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
_WORDS = {"true": True, "false": False}
_SYNTAX = "write states, variables, comparisons, `and`, `or` and `not`, as in `Dead and hp > 0`"


class Moment(Mapping[str, Any]):
    """An agent at the end of a step, as a rule sees it. `moment["hp"]` reads a variable."""

    def __init__(self, active: Sequence[str], names: Collection[str], read: Callable[[str], Any]) -> None:
        self.active, self._names, self._read = list(active), names, read

    @property
    def variables(self) -> Mapping[str, Any]:
        return self

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise not_found("variable", name, self._names)
        return self._read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


Predicate = Callable[[Moment], object]


class UnknownNameError(BridgeError):
    """A rule names a state or variable that the asset lacks. In a folder, the rule may be for other assets."""


class NeverRule:
    """`test` says whether a moment breaks the rule. `constants` are the values worth trying for its variables."""

    def __init__(self, given: str | Predicate, structure: Structure, variables: Mapping[str, ValueType]) -> None:
        self._structure, self.variables = structure, variables
        if callable(given):
            self.text, self.test = getattr(given, "__name__", repr(given)), given
            self.constants = constants_in(given)
        elif isinstance(given, str):
            self.text, self.constants = given, set()
            self.test = self._parsed(given)
        else:
            raise BridgeError(f"a rule is text or a function, not {given!r}", help=_SYNTAX)

    def _parsed(self, text: str) -> Predicate:
        structure = self._structure
        places = [each for each in structure.elements if each.kind in ("state", "task", "node", "option")]
        paths = [structure.path(each).split("/") for each in places]
        self._states = {"/".join(path[at:]) for path in paths for at in range(len(path))}
        self._states |= {each.label for each in places}
        # A name with spaces, a slash or the like is hidden from Python's parser.
        odd = sorted((name for name in {*self._states, *self.variables} if name and not name.isidentifier()), key=len)
        odd = [name for name in reversed(odd) if name in text and not re.fullmatch(r"[\d.\W]+", name)]
        self._aliases = {f"_name_{number}_": name for number, name in enumerate(odd)}
        aliases = {name: alias for alias, name in self._aliases.items()} | {"=": "=="}  # An outline writes `hp = 0`.
        names = (rf"(?<!\w){re.escape(name)}(?!\w)" for name in odd)
        pattern = "|".join([r'"[^"]*"', r"'[^']*'", *names, r"[<>!=]?="])
        try:
            source = re.sub(pattern, lambda found: aliases.get(found[0], found[0]), text.strip())
            return self._truth(ast.parse(source, mode="eval").body)
        except (SyntaxError, ValueError, RecursionError):
            raise BridgeError(f"cannot read the rule {text!r}", help=_SYNTAX) from None

    def _truth(self, node: ast.expr) -> Predicate:
        match node:
            case ast.BoolOp(op=joint, values=parts):
                tests, join = list(map(self._truth, parts)), all if isinstance(joint, ast.And) else any
                return lambda moment: join(test(moment) for test in tests)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                test = self._truth(operand)
                return lambda moment: not test(moment)
            case ast.Constant(value=str(name)) if name in self.variables and name not in self._states:
                return self._value(ast.Name(name))[1]
            case ast.Constant(value=str(title)):
                return self._state(title)
            case ast.Compare(left=left, ops=operations, comparators=others):
                pairs = list(map(self._comparison, [left, *others], operations, others))
                return lambda moment: all(pair(moment) for pair in pairs)
        return self._value(node)[1]

    def _comparison(self, left: ast.expr, operation: ast.cmpop, right: ast.expr) -> Predicate:
        (left_type, first), (right_type, second) = self._value(left), self._value(right)
        if type(operation) not in _OPERATORS:
            raise SyntaxError
        is_order = not isinstance(operation, ast.Eq | ast.NotEq)
        if left_type is not right_type or (is_order and left_type is not float):
            raise BridgeError(f"the rule {self.text!r} compares what cannot be compared", help=_SYNTAX)
        return lambda moment: _OPERATORS[type(operation)](first(moment), second(moment))

    def _value(self, node: ast.expr) -> tuple[type, Callable[[Moment], Any]]:
        """The expression's type, as `bool`, `float` or `str`, and a function that evaluates it."""
        match node:
            case ast.Name(id=alias):
                name = self._aliases.get(alias, alias)
                if name in self.variables:
                    kinds = {ValueType.BOOL: bool, ValueType.INTEGER: float, ValueType.FLOAT: float}
                    return kinds.get(self.variables[name], str), lambda moment: moment[name]
                return bool, (lambda moment: _WORDS[name]) if name in _WORDS else self._state(name)
            case ast.Constant(value=bool() | int() | float() | str() as given):
                constant = float32(given) if isinstance(given, float) else given  # As a condition's is.
                self.constants.add(constant)
                return float if type(given) is int else type(given), lambda moment: constant
            case ast.UnaryOp(op=ast.USub() as operation, operand=operand):
                return self._arithmetic(operation, operand)
            case ast.BinOp(left=left, op=operation, right=right) if type(operation) in _OPERATORS:
                return self._arithmetic(operation, left, right)
            case ast.BinOp(left=ast.Name() | ast.BinOp(), op=ast.Div(), right=ast.Name()):
                return bool, self._state(ast.unparse(node).replace(" / ", "/"))
        raise SyntaxError

    def _arithmetic(self, operation: ast.AST, *operands: ast.expr) -> tuple[type, Callable[[Moment], Any]]:
        values = list(map(self._value, operands))
        if any(kind is not float for kind, _ in values):
            raise SyntaxError
        return float, lambda moment: _OPERATORS[type(operation)](*(value(moment) for _, value in values))

    def _state(self, path: str) -> Predicate:
        if path not in self._states:
            choices = did_you_mean(path, sorted({*self._states, *self.variables}))
            raise UnknownNameError(f"the rule {self.text!r} names {path!r}, which is no state or variable; {choices}")
        return lambda moment: path in moment.active or f"/{path}/" in f"/{'/'.join(moment.active)}/"
