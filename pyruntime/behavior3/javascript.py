"""How JavaScript reads a JSON value, for the settings that behavior3js uses unchecked."""

import math
import re
from typing import Any

_DECIMAL = re.compile(r"[+-]?(Infinity|(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?)", re.ASCII)
_PREFIXED = re.compile(r"0(x[0-9a-f]+|o[0-7]+|b[01]+)", re.IGNORECASE)
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")
_WHITE_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


def to_number(value: Any) -> float:
    """The number that `<` and `>` compare. Anything that is not a number is NaN, for which both are false."""
    match value:
        case int() | float():
            return value
        case None | []:
            return 0
        case [only] if not isinstance(only, bool):
            return to_number(only)
        case str() if _PREFIXED.fullmatch(text := value.strip(_WHITE_SPACE)):
            return int(text, 0)
        case str() if _DECIMAL.fullmatch(text := value.strip(_WHITE_SPACE) or "0"):
            return float(text)
    return math.nan


def is_truthy(value: Any) -> bool:
    return isinstance(value, list | dict) or bool(value)


def key_order(key: str) -> float:
    """For a stable sort: an object lists the keys that are array indexes first, in ascending order."""
    return int(key) if _INDEX.fullmatch(key) and int(key) < 2**32 - 1 else math.inf
