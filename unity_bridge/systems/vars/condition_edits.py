"""Parses conditions in the form that `conditions_text` writes, and assigns them to a transition or an option."""

import json
import re
from collections import Counter, deque
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from pyruntime.errors import BridgeError, not_found
from pyruntime.running.cues import value_of
from pyruntime.vars import ValueType
from pyruntime.vars.authoring import AuthoredLayer, Expression
from pyruntime.vars.model import CONSTANTS

_COMPARISONS = {"==": eq, "=": eq, "!=": ne, ">": gt, ">=": ge, "<": lt, "<=": le}
_OTHER_TOKENS = r'"(?:[^"\\]|\\.)*"|[=!<>]=|[=<>()]|[^\s=!<>()]+|\S'
_EXAMPLE = 'write, for example: (seen or heard) and not stunned and hp < 10 and mood == "angry"'
_MOST_BRACKETS = 50


def parse_conditions(layer: AuthoredLayer, text: str) -> Expression | None:
    """None for no text. A variable's name may have spaces and signs in it, so the names are looked for first."""
    names = sorted(filter(None, layer.bound_variables()), key=len, reverse=True)
    pattern = "|".join([*(rf"{re.escape(name)}(?![^\s=!<>()])" for name in names), _OTHER_TOKENS])
    tokens = deque(re.findall(pattern, text))
    if not tokens or (list(tokens) == ["always"] and "always" not in names):
        return None
    if tokens.count("(") > _MOST_BRACKETS:
        raise BridgeError("there are too many brackets", help=_EXAMPLE)
    expression = _any_of(layer, tokens)
    if tokens:
        raise BridgeError(f"expected `and` or `or`, but got {tokens[0]!r}", help=_EXAMPLE)
    return expression


def set_conditions(layer: AuthoredLayer, owner: Any, when: Expression | None, name: str) -> None:
    """Replaces the conditions. Unshared old objects are reused, so a changed number is one changed line."""
    old, new = owner.conditions, layer.conditions(when, name)
    uses = Counter(condition for each in layer.condition_lists() for condition in each.conditions)
    for position, (kept, wanted) in enumerate(zip(old, new, strict=False)):
        if kept and wanted and wanted.value and uses[kept] == 1 and not (kept.unknown or kept.external_ref):
            # The first one's join has no effect.
            for field in ("value", "operation", CONSTANTS[wanted.value.type], *(["next_operand"] if position else [])):
                setattr(kept, field, getattr(wanted, field))
            new[position] = kept
    owner.conditions = new
    layer.discard(*filter(None, old))


def _any_of(layer: AuthoredLayer, tokens: deque[str]) -> Expression:
    expression = _all_of(layer, tokens)
    while _skip(tokens, "or"):
        expression |= _all_of(layer, tokens)
    return expression


def _all_of(layer: AuthoredLayer, tokens: deque[str]) -> Expression:
    expression = _test(layer, tokens)
    while _skip(tokens, "and"):
        expression &= _test(layer, tokens)
    return expression


def _test(layer: AuthoredLayer, tokens: deque[str]) -> Expression:
    if _skip(tokens, "("):
        expression = _any_of(layer, tokens)
        if not _skip(tokens, ")"):
            raise BridgeError("a bracket is not closed", help=_EXAMPLE)
        return expression
    is_negated, name = _skip(tokens, "not"), _next(tokens, "a variable")
    if not layer.find_variable(name):
        raise not_found("variable", name, layer.bound_variables())
    variable = layer.var(name)
    if tokens and tokens[0] in _COMPARISONS and not is_negated:
        compare = _COMPARISONS[tokens.popleft()]
        comparison: Expression = compare(variable, _constant(_next(tokens, "a value"), variable.type))
        return comparison
    if variable.type != ValueType.BOOL:
        raise BridgeError(f"{name!r} is not a Bool, so it must be compared with something", help=_EXAMPLE)
    return ~variable if is_negated else variable


def _constant(token: str, value_type: ValueType) -> Any:
    if value_type not in (ValueType.STRING, ValueType.OTHER):
        return value_of(token)
    try:
        return json.loads(token) if token.startswith('"') else token
    except ValueError:
        raise BridgeError(f"cannot read the text {token}", help="close its quotes, and double any backslash") from None


def _skip(tokens: deque[str], word: str) -> bool:
    return bool(tokens and tokens[0] == word and tokens.popleft())


def _next(tokens: deque[str], wanted: str) -> str:
    if not tokens:
        raise BridgeError(f"expected {wanted} at the end", help=_EXAMPLE)
    return tokens.popleft()
