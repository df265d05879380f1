"""How values are worded wherever a person reads them."""

import re
from collections.abc import Iterable
from typing import Any

from pyruntime.dotnet import CSharpEnum
from pyruntime.schema import AssetRef, Serialized, Struct
from pyruntime.vars import ILayer, Value
from unity_bridge.unityyaml.numbers import spell_float

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CI_COMMAND = r"(?m)^([^\S\n]*):(?=:)|#(?=#(?:vso|teamcity)?\[)"


def literal(value: Any) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "true" if value else "false"
        case CSharpEnum():
            return value.label
        case float():
            return spell_float(value)
        case str():
            import json  # Most small runs do without it.

            return json.dumps(value, ensure_ascii=False)
        case AssetRef():
            return value.path or (f"<asset {value.guid}>" if value.guid else f"<object &{value.file_id}>")
        case Serialized():
            return value.name or getattr(value, "title", "") or value.script.short_name or f"&{value.file_id}"
        case Struct():
            return f"({', '.join(map(literal, value.astuple()))})"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
    return str(value)


def variable_lines(layer: ILayer) -> list[str]:
    return [f"{value.name}: {variable_text(value)}" if value else "(a null entry)" for value in layer.values]


def variable_text(value: Value) -> str:
    return value.type.label + ("" if value.value is None else f" = {literal(value.value)}")


def section(title: str, lines: list[str]) -> list[str]:
    return [f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def without_ci_commands(text: str) -> str:
    """Nor must it steer a CI server, which obeys `::error::` at the start of a line and `##[error]` anywhere."""
    if "::" not in text and "##" not in text:
        return text
    return re.sub(_CI_COMMAND, lambda match: f"{match[1] or ''}\\x{ord(match[0][-1]):02x}", text)


def joined(lines: Iterable[str]) -> str:
    """One line for each entry, whatever a user's text in it holds."""
    return without_ci_commands("\n".join(line.replace("\n", "\\n") for line in lines))
