"""An object's settings in a form that is equal only if its code could not tell the difference."""

from collections.abc import Hashable
from typing import Any

from pyruntime.schema import AssetRef, Serialized
from pyruntime.schema.records import Record
from pyruntime.schema.scripts import is_built_in
from unity_bridge.structure.wording import literal, undeclared_fields


def settings_of(part: Serialized) -> Hashable:
    return part.script.guid, type(part).__qualname__, _fields_of(part)


def _fields_of(record: Record) -> Hashable:
    """The user's C# may read a field that its twin does not declare."""
    is_own = getattr(record, "unknown", False) or not is_built_in(type(record))
    declared = tuple(_exact(getattr(record, field.name)) for field in record.settings())
    return declared, repr(undeclared_fields(record)) if is_own else ""


def _exact(value: Any) -> Hashable:
    match value:
        case AssetRef():
            return (value.guid, value.file_id) if value.guid else value.path
        case Serialized():
            return literal(value)  # Its fileID may be new in another version.
        case Record():
            return _fields_of(value)
        case list():
            return tuple(map(_exact, value))
    return repr(value)
