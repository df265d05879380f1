"""Runs one of our own functions as far as it can be run ahead of time, and writes down the rest: partial evaluation.

A value is either the Python object itself, or a `Later` that stands for it. An operation on objects is carried out now,
and one on a `Later` becomes a statement. A function that uses more of Python than `_SYNTAX` lists is called instead.

The functions must change nothing except through a `Later`, and carry no local from one turn of a loop to the next.
One that returns from a loop must not bind a local in one arm of an `if` for use after it.
"""

import ast
import linecache
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from pyruntime import dotnet
from pyruntime.running.source import Source
from pyruntime.running.statements import Statement
from pyruntime.schema.scripts import is_built_in

Locals = dict[str, Any]

_OPERATORS: dict[type[ast.AST], tuple[Callable[[Any, Any], Any], str]] = {
    ast.Add: (operator.add, "+"),
    ast.Sub: (operator.sub, "-"),
    ast.Mult: (operator.mul, "*"),
    ast.Div: (operator.truediv, "/"),
    ast.Eq: (operator.eq, "=="),
    ast.NotEq: (operator.ne, "!="),
    ast.Lt: (operator.lt, "<"),
    ast.LtE: (operator.le, "<="),
    ast.Gt: (operator.gt, ">"),
    ast.GtE: (operator.ge, ">="),
    ast.Is: (operator.is_, "is"),
    ast.IsNot: (operator.is_not, "is not"),
    ast.In: (lambda item, items: item in items, "in"),
    ast.NotIn: (lambda item, items: item not in items, "not in"),
}
_SYMBOLS = dict(_OPERATORS.values())
_SYNTAX: tuple[Any, ...] = (
    *(ast.AnnAssign, ast.Assign, ast.Expr, ast.For, ast.If, ast.Raise, ast.Return),
    *(ast.Attribute, ast.BinOp, ast.BoolOp, ast.Call, ast.Compare, ast.Constant, ast.FormattedValue, ast.IfExp),
    *(ast.JoinedStr, ast.Name, ast.NamedExpr, ast.Subscript, ast.Tuple, ast.UnaryOp),
    *(ast.boolop, ast.expr_context, ast.Not, *_OPERATORS),
)
_GLOBALS, _RETURNS = "<globals>", "<returns>"
_LEFT_TO_THE_RUN = (ArithmeticError, LookupError, TypeError, ValueError)
"""What fails ahead of time is written down instead. It may be in an arm that no run takes."""


class Later:
    """A value that only a run has. Its `kind` is its class if that is certain; it is then not None."""

    def __init__(
        self, code: str, kind: type | None = None, known: Locals | None = None, kinds: Mapping[str, type] | None = None
    ) -> None:
        """`known` has the attributes that never change, and `kinds` the classes of others.

        A value with no `code` exists only as those attributes.
        """
        self.code, self.kind, self.known, self.kinds = code, kind, known or {}, kinds or {}


class Macro(partial[Any]):
    """A function that is called while writing, whatever its arguments."""


class NeverReturnsError(Exception):
    """What was just written always raises or breaks, so there is nothing to write after it."""


class Definition(NamedTuple):
    parameters: list[str]
    body: list[ast.stmt]
    has_loop: bool
    returns_from_loop: bool


@cache
def definition_of(function: FunctionType) -> Definition | None:
    """None if the function cannot be inlined: it is not ours, has no source, or has other syntax."""
    code = function.__code__
    if not is_built_in(function) or code.co_freevars:
        return None
    found = _functions_in(code.co_filename).get((code.co_name, code.co_firstlineno))
    nodes = [node for statement in found.body for node in ast.walk(statement)] if found else []
    if not found or not all(isinstance(node, _SYNTAX) for node in nodes):
        return None
    looped = {type(inner) for node in nodes if type(node) is ast.For for inner in ast.walk(node)}
    return Definition([each.arg for each in found.args.args], found.body, bool(looped), ast.Return in looped)


@cache
def _functions_in(filename: str) -> dict[tuple[str, int], ast.FunctionDef]:
    module = ast.parse("".join(linecache.getlines(filename)))
    members = [member for node in module.body for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
    functions = [member for member in members if isinstance(member, ast.FunctionDef)]
    return {(each.name, (each.decorator_list[0] if each.decorator_list else each).lineno): each for each in functions}


@cache
def _returns_or_binds(statement: ast.If) -> bool:
    nodes = (node for arm in (*statement.body, *statement.orelse) for node in ast.walk(arm))
    return any(type(node) is ast.Return or (type(node) is ast.Name and type(node.ctx) is ast.Store) for node in nodes)


def _is_known(value: Any) -> bool:
    return all(map(_is_known, value)) if type(value) is tuple else type(value) is not Later


def _is_partly_known(value: Any) -> bool:
    return type(value) is not Later or bool(value.known)


def _kind_of(value: Any) -> type | None:
    return value.kind if type(value) is Later else None if value is None else type(value)


class Inliner:
    """Writes the body of one function."""

    per_run: tuple[type, ...] = ()
    """The classes of which each run needs instances of its own. All their instances are true."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.body: list[Statement] = []
        self.preamble: dict[str, str] = {}
        """Locals that are set once, before the body."""
        self.nesting = 0

    def code(self, value: Any) -> str:
        if type(value) is Later:
            assert value.code, "a value that exists only as its attributes cannot be passed on"
            return value.code
        if _is_known(value):
            return self.source.constant(value)
        return f"({', '.join(map(self.code, value))}{',' if len(value) == 1 else ''})"

    def write(self, code: str) -> None:
        self.body.append(Statement(code))

    def local(self, code: str, kind: type | None = None, *, hint: str = "value", is_pure: bool = True) -> Later:
        name = self.source.name(hint)
        self.body.append(Statement(code, name, is_pure))
        return Later(name, kind)

    def inline(self, function: Any, *arguments: Any) -> Any:
        definition = definition_of(function)
        assert definition
        defaults = zip(reversed(definition.parameters), reversed(function.__defaults__ or ()), strict=False)
        given = zip(definition.parameters, arguments, strict=False)
        execute = self._execute_unrolled if definition.returns_from_loop else self._execute
        return execute(definition.body, dict([*defaults, *given, (_GLOBALS, function)]))

    def _execute_unrolled(self, statements: Sequence[ast.stmt], names: Locals) -> Any:
        """Writes each turn of a loop in a row. They go in a `while True`, so that a `break` can stand for `return`."""
        returns: list[tuple[list[Statement], Any]] = []
        with self.block("while True"):
            block = self.body
            self._execute([*statements, ast.Return(None)], names | {_RETURNS: returns})
        if len(returns) == 1 and returns[0][0] is block:
            self.body[-1:] = block
            return returns[0][1]
        result = self._merged(returns)
        for body, _ in returns:
            body.append(Statement("break"))
        return result

    def _unroll(self, name: str, iterable: ast.expr, body: list[ast.stmt], names: Locals) -> None:
        """The items must be known, or be a `range` whose end is."""
        match iterable:
            case ast.Call(ast.Name("range"), [first, last]):
                start = self._evaluate(first, names)
                for index in range(self._evaluate(last, names)):
                    turn = partial(self._execute, body, names | {name: index})
                    self._choose(self._call(operator.le, [start, index]), turn, lambda: None)
            case _:
                for item in self._evaluate(iterable, names):
                    self._execute(body, names | {name: item})

    def _execute(self, statements: Sequence[ast.stmt], names: Locals) -> Any:
        """Gives what the statements return."""
        pending = list(reversed(statements))
        while pending:
            match statement := pending.pop():
                case ast.Return(value) if _RETURNS in names:
                    result = value and self._evaluate(value, names)
                    names[_RETURNS].append((self.body, result))
                    raise NeverReturnsError
                case ast.Return(value):
                    return value and self._evaluate(value, names)
                case ast.Expr(value):
                    self._evaluate(value, names)
                case ast.Assign(targets, value):
                    result = self._evaluate(value, names)
                    for target in targets:
                        self._assign(target, result, names)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, self._evaluate(value, names), names)
                case ast.If(test, body, orelse):
                    condition = self._truth(self._evaluate(test, names))
                    if type(condition) is not Later:
                        pending += reversed(body if condition else orelse)
                    elif _RETURNS not in names and _returns_or_binds(statement):
                        # What follows depends on the arm, so each gets its own copy.
                        arms = ([*arm, *reversed(pending)] for arm in (body, orelse))
                        return self._choose(condition, *(partial(self._execute, arm, dict(names)) for arm in arms))
                    else:
                        self._choose(condition, *(partial(self._execute, arm, names) for arm in (body, orelse)))
                case ast.For(ast.Name(name), iterable, body) if _RETURNS in names:
                    self._unroll(name, iterable, body, names)
                case ast.For(ast.Name(name), iterable, body):
                    if items := self._evaluate(iterable, names):
                        item = Later(self.source.name(name))
                        with self.block(f"for {item.code} in {self.code(items)}"):
                            self._execute(body, names | {name: item})
                case ast.Raise(ast.Call(exception, [message])):
                    parts = [self.code(self._evaluate(part, names)) for part in (exception, message)]
                    self.write("raise {}({})".format(*parts))
                    raise NeverReturnsError
                case _:
                    raise NotImplementedError(ast.unparse(statement))
        return None

    def _assign(self, target: ast.expr, value: Any, names: Locals) -> None:
        match target:
            case ast.Name(name):
                names[name] = value
            case ast.Tuple(targets):
                for index, each in enumerate(targets):
                    self._assign(each, self._item(value, index), names)
            case ast.Attribute(owner, name):
                self.write(f"{self.code(self._evaluate(owner, names))}.{name} = {self.code(value)}")
            case ast.Subscript(owner, key):
                place = "{}[{}]".format(*(self.code(self._evaluate(part, names)) for part in (owner, key)))
                self.write(f"{place} = {self.code(value)}")

    def _evaluate(self, node: ast.expr, names: Locals) -> Any:
        match node:
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Name(name):
                function = names[_GLOBALS]
                return (function.__globals__ if name in function.__globals__ else function.__builtins__)[name]
            case ast.Attribute(owner, name):
                return self.attribute(self._evaluate(owner, names), name)
            case ast.Constant(value):
                return value
            case ast.Call(ast.Attribute(owner, name), arguments):
                method = self.attribute(self._evaluate(owner, names), name, is_called=True)
                return self._call(method, [self._evaluate(each, names) for each in arguments])
            case ast.Call(callee, arguments):
                return self._call(self._evaluate(callee, names), [self._evaluate(each, names) for each in arguments])
            case ast.BinOp(left, symbol, right) | ast.Compare(left, [symbol], [right]):
                operands = [self._evaluate(left, names), self._evaluate(right, names)]
                return self._call(_OPERATORS[type(symbol)][0], operands)
            case ast.Compare(left, [symbol, *symbols], [ast.Name() as middle, *others]):
                both: list[ast.expr] = [ast.Compare(left, [symbol], [middle]), ast.Compare(middle, symbols, others)]
                return self._evaluate(ast.BoolOp(ast.And(), both), names)
            case ast.Tuple(items):
                return tuple(self._evaluate(item, names) for item in items)
            case ast.Subscript(owner, key):
                return self._item(self._evaluate(owner, names), self._evaluate(key, names))
            case ast.IfExp(test, body, orelse):
                arms = (partial(self._evaluate, arm, names) for arm in (body, orelse))
                return self._choose(self._evaluate(test, names), *arms)
            case ast.BoolOp(_, [last]):
                return self._evaluate(last, names)
            case ast.BoolOp(word, [first, *others]):
                value = self._evaluate(first, names)
                go_on = partial(self._evaluate, ast.BoolOp(word, others), names)
                settled = type(word) is ast.Or if _kind_of(value) is bool else value
                if type(word) is ast.Or:
                    return self._choose(value, lambda: settled, go_on)
                return self._choose(value, go_on, lambda: settled)
            case ast.UnaryOp(ast.Not(), operand):
                value = self._truth(self._evaluate(operand, names))
                return self.local(f"not {value.code}", bool) if type(value) is Later else not value
            case ast.NamedExpr(ast.Name(name), value):
                names[name] = self._evaluate(value, names)
                return names[name]
            case ast.JoinedStr(parts):
                return self._joined([self._evaluate(part, names) for part in parts])
            case ast.FormattedValue(inner, conversion, None):
                value, convert = self._evaluate(inner, names), {-1: format, ord("r"): repr}[conversion]
                return value if convert is format and _kind_of(value) is str else self._call(convert, [value])
        raise NotImplementedError(ast.unparse(node))

    def attribute(self, owner: Any, name: str, *, is_called: bool = False) -> Any:
        if type(owner) is not Later:
            return getattr(owner, name)
        if name in owner.known:
            return owner.known[name]
        member = getattr(owner.kind, name, None) if owner.known else None
        if isinstance(member, property):
            return self._call(member.fget, [owner])
        if isinstance(member, FunctionType):
            return MethodType(member, owner)
        code = f"{self.code(owner)}.{name}"
        return Later(code) if is_called else self.local(code, owner.kinds.get(name), hint=name)

    def _item(self, owner: Any, key: Any) -> Any:
        if type(owner) is not Later and type(key) is not Later:
            with suppress(*_LEFT_TO_THE_RUN):
                return owner[key]
        return self.local(f"{self.code(owner)}[{self.code(key)}]")

    def _call(self, function: Any, arguments: list[Any]) -> Any:
        if type(function) is MethodType and not isinstance(function.__self__, type):
            function, arguments = function.__func__, [function.__self__, *arguments]
        if type(function) is Macro:
            return function(*arguments)
        if type(function) is Later:
            return self.local(f"{function.code}({', '.join(map(self.code, arguments))})", is_pure=False)
        if all(map(_is_known, arguments)):
            with suppress(*_LEFT_TO_THE_RUN):
                if not isinstance(result := function(*arguments), self.per_run):
                    return result
            if function not in _SYMBOLS:
                return self._write_call(function, arguments)
        if function is bool and _kind_of(arguments[0]) is bool:
            return arguments[0]
        if function is getattr and _is_known(arguments[1]):
            return self.attribute(*arguments)
        if function is isinstance and (kind := _kind_of(arguments[0])):
            return issubclass(kind, arguments[1])
        if function in _SYMBOLS:
            return self._operate(_SYMBOLS[function], *arguments)
        if type(function) is FunctionType and any(map(_is_partly_known, arguments)) and definition_of(function):
            return self.inline(function, *arguments)
        return self._write_call(function, arguments)

    def _write_call(self, function: Any, arguments: list[Any]) -> Later:
        is_class = isinstance(function, type)
        gives_text = function in (format, repr, dotnet.float_text)
        return self.local(
            f"{self.code(function)}({', '.join(map(self.code, arguments))})",
            function if is_class else str if gives_text else None,
            is_pure=is_class or gives_text or function.__module__ == dotnet.__name__,
        )

    def _operate(self, symbol: str, left: Any, right: Any) -> Any:
        if symbol in ("is", "is not") and right is None and _kind_of(left):
            return symbol == "is not"
        kind = None if symbol in ("+", "-", "*", "/") else bool
        return self.local(f"{self.code(left)} {symbol} {self.code(right)}", kind)

    def _joined(self, parts: list[Any]) -> Any:
        pieces = [""]
        for part in parts:
            if _is_known(part) and _is_known(pieces[-1]):
                pieces[-1] += part
            else:
                pieces.append(part)
        return pieces[0] if len(pieces) == 1 else self.local(" + ".join(map(self.code, filter(None, pieces))), str)

    def _truth(self, value: Any) -> Any:
        return True if type(value) is Later and value.kind in self.per_run else value

    def _choose(self, condition: Any, if_true: Callable[[], Any], if_false: Callable[[], Any]) -> Any:
        """Writes both arms, unless the condition is known, and gives the value of the one that is taken."""
        if type(condition := self._truth(condition)) is not Later:
            return if_true() if condition else if_false()
        results: list[tuple[list[Statement], Any]] = []
        for header, arm in ((f"if {condition.code}", if_true), ("else", if_false)):
            with self.block(header):
                results.append((self.body, arm()))
        return self._merged(results)

    def _merged(self, results: list[tuple[list[Statement], Any]]) -> Any:
        """The value after several blocks, each of which ends with one of its own."""
        if not results:
            raise NeverReturnsError
        if all(value is results[0][1] for _, value in results):
            return results[0][1]
        kinds = {_kind_of(value) for _, value in results}
        chosen = Later(self.source.name("chosen"), kinds.pop() if len(kinds) == 1 else None)
        for body, value in results:
            body.append(Statement(self.code(value), chosen.code))
        return chosen

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        outer, self.body = self.body, []
        outer.append(Statement(header, body=self.body))
        self.nesting += 1
        with suppress(NeverReturnsError):
            yield
        self.nesting -= 1
        self.body = outer
