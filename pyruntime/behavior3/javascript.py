"""How JavaScript reads a JSON value, for the settings that behavior3js uses unchecked."""

import math
import re
from typing import Any

_DECIMAL = re.compile(r"[+-]?(Infinity|(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?)", re.ASCII)
_PREFIXED = re.compile(r"0(x[0-9a-f]+|o[0-7]+|b[01]+)", re.IGNORECASE)


def to_number(value: Any) -> float:
    """The number that `<` and `>` compare. Anything that is no number is NaN, for which both are false."""
    match value:
        case int() | float():
            return value
        case None | []:
            return 0
        case [only] if not isinstance(only, bool):
            return to_number(only)
        case str() if _PREFIXED.fullmatch(value.strip()):
            return int(value, 0)
        case str() if _DECIMAL.fullmatch(text := value.strip() or "0"):
            return float(text)
    return math.nan


def is_truthy(value: Any) -> bool:
    return isinstance(value, list | dict) or bool(value)
