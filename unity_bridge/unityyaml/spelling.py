"""Turns the Python values that a user assigns into the text values that a file holds."""

from collections.abc import Mapping
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml.numbers import pack, spell_float
from unity_bridge.unityyaml.values import MAX_NESTING, too_deep


def as_text(value: object, old: Any = None, depth: int = 0) -> Any:
    """`value` with text for every scalar. `old`, the value that it replaces, tells whether a list is packed."""
    if depth > MAX_NESTING:
        raise too_deep()
    match value:
        case str():
            return value
        case dict() | Mapping():
            known = old if isinstance(old, dict) else {}
            return {
                key if isinstance(key, str) else as_text(key): (
                    item if isinstance(item, str) else as_text(item, known.get(key), depth + 1)
                )
                for key, item in value.items()
            }
        case int():
            return str(int(value))
        case float():
            return spell_float(value)
        case bytes():
            return value.hex()
        case list() | tuple():
            if isinstance(old, str) or (value and not isinstance(old, list)):
                if value and all(isinstance(item, bool) for item in value):
                    return pack(value, "?")
                if all(isinstance(item, int) for item in value):
                    return pack(value)
            siblings = old if old and isinstance(old, list) else [None]
            return [as_text(item, siblings[min(at, len(siblings) - 1)], depth + 1) for at, item in enumerate(value)]
    raise BridgeError(
        f"a Unity file cannot hold {value!r}",
        help="use text, a number, a list or a dict; a null reference is {'fileID': 0}",
    )
