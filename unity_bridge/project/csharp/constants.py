"""Works out attribute arguments and field initializers, as far as they are constant."""

import operator
import re
from collections.abc import Callable
from typing import Any, Self

from tree_sitter import Node

from pyruntime.dotnet import float32, int32
from unity_bridge.project.csharp.syntax import parts, type_name

_ESCAPES = dict(zip("0abfnrtv", "\0\a\b\f\n\r\t\v", strict=True))
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_, "~": operator.inv}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: a + b if isinstance(a, str) else +a + b,
    "-": operator.sub,
    "*": lambda a, b: +a * +b,  # The signs refuse text, which Python would repeat.
    "/": lambda a, b: int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b,
    "|": operator.or_,
    "<<": lambda a, b: int32(a << range(32)[b]),  # Past that, it matters whether the number is a long.
}
_LONGEST_TEXT = 10_000
_MADE_OF_ARGUMENTS = ("Vector2", "Vector3", "Color", "Rect", "List")


class _Single(float):
    """A C# float, whose arithmetic rounds at each step."""

    def __new__(cls, number: float) -> Self:
        return super().__new__(cls, float32(number))


CASTS: dict[str, Callable[[Any], Any]] = {"int": int, "long": int, "float": _Single, "double": float}


class NotConstantError(Exception):
    pass


def evaluate(node: Node, look_up: Callable[[str], Any]) -> Any:
    """The value of a constant expression. `new T(a, b)` is a tuple, `{a, b}` a list, and `look_up` resolves names."""
    try:
        value = _evaluate(node, look_up)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        raise NotConstantError from None
    if isinstance(value, str) and (len(value) > _LONGEST_TEXT or "\N{REPLACEMENT CHARACTER}" in value):
        raise NotConstantError
    return value


def _evaluate(node: Node, look_up: Callable[[str], Any]) -> Any:
    text, inner = (node.text or b"").decode(), parts(node)
    match node.type:
        case "integer_literal":
            digits = text.lower().replace("_", "").rstrip("ul")
            return int(digits, 0 if digits.startswith(("0x", "0b")) else 10)
        case "real_literal":
            number = float(text.lower().replace("_", "").rstrip("fdm"))
            return _Single(number) if text[-1] in "fF" else number
        case "boolean_literal":
            return text == "true"
        case "null_literal" | "default_expression":
            return None
        case "string_literal":
            unescaped = re.sub(r"\\(u\w{4}|U\w{8}|x[0-9a-fA-F]{1,4}|.)", _unescape, text[1:-1])
            return unescaped.encode("utf-16", "surrogatepass").decode("utf-16")
        case "verbatim_string_literal":
            return text[2:-1].replace('""', '"')
        case "identifier" | "member_access_expression" | "qualified_name":
            return look_up(type_name(node))
        case "parenthesized_expression" | "argument" if len(inner) == 1:
            return _evaluate(inner[0], look_up)
        case "cast_expression":
            return CASTS.get(type_name(inner[0]), int)(_evaluate(inner[-1], look_up))
        case "prefix_unary_expression":
            return _apply(_UNARY[text[0]], _evaluate(inner[0], look_up))
        case "binary_expression":
            combine = _BINARY[type_name(node.child_by_field_name("operator"))]
            return _apply(combine, _evaluate(inner[0], look_up), _evaluate(inner[1], look_up))
        case "invocation_expression" if type_name(inner[0]) == "nameof":
            return type_name(parts(inner[1])[0]).rpartition(".")[2]
        case "initializer_expression":
            return [_evaluate(item, look_up) for item in inner]
        case "argument_list":
            return tuple(_evaluate(item, look_up) for item in inner)
        case "array_creation_expression" if text.endswith("[0]"):
            return []
        case "object_creation_expression":
            return _created(type_name(inner[0]).partition("<")[0].rpartition(".")[2], _evaluate(inner[-1], look_up))
        case kind if kind.endswith("creation_expression"):
            return _evaluate(inner[-1], look_up)
    raise NotConstantError


def _apply(operation: Callable[..., Any], *operands: Any) -> Any:
    result, types = operation(*operands), set(map(type, operands))
    return _Single(result) if _Single in types and float not in types else result


def _created(class_name: str, given: Any) -> Any:
    if class_name == "Color32":
        return tuple(channel / 255 for channel in given)
    if given and class_name not in _MADE_OF_ARGUMENTS:
        raise NotConstantError
    return given


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)
