"""JSON that reads well in a diff."""

import json
from typing import Any


def laid_out(value: Any, indent: str = "") -> str:
    """A list has one item a line, so that a change in behaviour is a small diff."""
    if not value or not isinstance(value, (dict, list)):
        return json.dumps(value)
    if isinstance(value, dict):
        ends, lines = "{}", [f"{json.dumps(key)}: {laid_out(item, indent + ' ')}" for key, item in value.items()]
    else:
        ends, lines = "[]", list(map(json.dumps, value))
    return ends[0] + ",".join(f"\n{indent} {line}" for line in lines) + f"\n{indent}{ends[1]}"
