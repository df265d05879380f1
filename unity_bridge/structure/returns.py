"""Which results a hook of a user's Python class can give, as far as its `return` statements spell them out."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import lru_cache

from pyruntime.errors import BridgeError
from pyruntime.running.stubs import Result, result_of


@lru_cache(maxsize=1024)
def returned_results(hook: Callable[..., object]) -> frozenset[Result] | None:
    """Returns the results in the hook's source. None if it computes one, or if it has no source."""
    try:
        function = ast.parse(textwrap.dedent(inspect.getsource(hook))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return None
    values = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    words: list[object] = []
    for value in values:
        match value:
            case ast.IfExp(body=chosen, orelse=otherwise):
                values += chosen, otherwise
            case ast.Name(id=name) | ast.Attribute(attr=name) if name.isupper():
                words.append(name)
            case ast.Constant(value=constant):
                words.append(constant)
            case _:
                return None
    try:
        return frozenset(result_of(word, "") for word in words)
    except BridgeError:
        return None
