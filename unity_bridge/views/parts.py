"""How a user's own state, task, service or action is worded."""

from collections.abc import Iterable
from typing import Any

from pyruntime.schema import Serialized, added_fields
from unity_bridge.structure.wording import literal


def class_name(part: Serialized) -> str:
    """The editor names a state or a task after its class, which is all there is to go by outside a project."""
    return part.script.short_name or part.name or "unknown script"


def with_fields(name: str, part: Serialized, base: type[Serialized]) -> str:
    """`MoveTo (speed 2)`: the fields that its class adds to `base`. An unknown script's are as the file has them."""
    own = field_texts(part, base)
    return name + (f" ({', '.join(f'{key} {text}' for key, text in own.items())})" if own else "")


def field_texts(part: Serialized, base: type[Serialized]) -> dict[str, str]:
    if part.unknown:
        return {key: text for key, text in raw_fields(part, base).items() if isinstance(text, str) and text}
    return {field.key: literal(getattr(part, field.name)) for field in added_fields(type(part), base)}


def raw_fields(part: Serialized, base: type[Serialized]) -> dict[str, Any]:
    """What the file holds for an unknown script, beyond Unity's own fields and those of `base`."""
    if not (part.unknown and part.raw):
        return {}
    declared = {field.key for field in base.fields().values()}
    return {key: value for key, value in part.raw.items() if key not in declared and not key.startswith("m_")}


def unknown_notes(parts: Iterable[tuple[str, Serialized]]) -> list[str]:
    """One for each script that has no Python class."""
    notes = (f"{name} has no Python class (script {part.script.guid})" for name, part in parts if part.unknown)
    return list(dict.fromkeys(notes))
