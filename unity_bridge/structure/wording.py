"""How values are worded wherever a person reads them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import StrPath
from pyruntime.schema import AssetRef, Serialized, Struct
from pyruntime.schema.records import Record, shallow_copy
from unity_bridge.assets.externals import Externals
from unity_bridge.project.instances import HEADER
from unity_bridge.unityyaml import Fields
from unity_bridge.unityyaml.numbers import spell_float

_DEEPEST = 40  # Without a limit, the text of a chain would grow with the square of its length.

_path_of: ContextVar[Callable[[str], str | None] | None] = ContextVar("path_of", default=None)


@contextmanager
def paths_around(file: StrPath | None) -> Iterator[None]:
    """Within this context, `literal` shows a reference to another file as its path in `file`'s project.

    The settings of a class with no twin are then worded by their types in the project's C#, which takes time to read.
    """
    token = _path_of.set(cache(Externals(file).path_of))
    try:
        yield
    finally:
        _path_of.reset(token)


def literal(value: Any) -> str:
    """Returns a value as a designer would read it: `true`, `0.5`, `"text"` or an asset's path."""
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
            path = (value.guid and (path_of := _path_of.get()) and path_of(value.guid)) or value.path
            return path or (f"<asset {value.guid}>" if value.guid else f"<object &{value.file_id}>")
        case Serialized():
            return value.name or getattr(value, "title", "") or value.script.short_name or f"&{value.file_id}"
        case Struct():
            return f"({', '.join(map(literal, value.astuple()))})"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
    return str(value)


def class_name(part: Serialized) -> str:
    """Returns the script's class. If that is unknown, it is the object's name, which the editor sets to it."""
    return part.script.short_name or part.name.removesuffix("(Clone)") or "unknown script"


def words(key: str) -> str:
    """A field's key as the Inspector shows it: `m_moveSpeed` is `Move speed`."""
    bare = re.sub(r"^m?_|^<|>k__BackingField$", "", key)
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", bare).capitalize() or key


def summary_of(cls: type) -> str:
    """The first line of the class's own docstring."""
    return (vars(cls).get("__doc__") or "").strip().partition("\n")[0].replace("`", "")


def setting_texts(part: Serialized) -> dict[str, str]:
    """Returns the settings as text, by key. For a script without a Python class, they are those in the file."""
    texts = {field.key: literal(getattr(part, field.name)) for field in part.settings()}
    own = undeclared_fields(part) if part.unknown else {}
    typed = _typed_values(part) if own and _path_of.get() else {}
    return texts | {key: literal(typed[key]) if key in typed else _raw_text(value) for key, value in own.items()}


def undeclared_fields(record: Record) -> Fields:
    """The script's own fields that the file has and the Python class lacks."""
    declared = {field.key for field in record.fields().values()}
    return {key: value for key, value in (record.raw or {}).items() if key not in declared and key not in HEADER}


def with_settings(name: str, part: Serialized, but: str = "") -> str:
    """`MoveTo (speed 2)`. Long settings, such as a curve or a list of events, are left to the side panel."""
    texts = [f"{key} {text}" for key, text in short_settings(part).items() if key != but]
    return f"{name} ({', '.join(texts)})" if texts else name


def short_settings(part: Serialized) -> dict[str, str]:
    raw = (part.raw or {}) if part.unknown else {}
    return {key: text for key, text in setting_texts(part).items() if text and isinstance(raw.get(key, ""), str)}


def _typed_values(part: Serialized) -> dict[str, bool | str | CSharpEnum]:
    """The Bools, strings and enums of a script without a Python class. Only its C# source tells them from numbers."""
    from unity_bridge.assets.script_resolver import with_csharp_fields

    typed = with_csharp_fields(shallow_copy(part))
    values = {field.key: getattr(typed, field.name) for field in typed.fields().values()}
    return {key: value for key, value in values.items() if isinstance(value, bool | str | CSharpEnum)}


def _raw_text(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_raw_text, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_raw_text(item)}' for key, item in value.items())}}}"
    return str(value)


def margin_at(depth: int) -> str:
    return "  " * min(depth, _DEEPEST)


def section(title: str, lines: list[str]) -> list[str]:
    return [f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
