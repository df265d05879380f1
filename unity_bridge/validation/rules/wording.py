"""Objects as a designer sees them."""

from typing import Any

from pyruntime.schema.scripts import class_of
from unity_bridge.assets.reader import script_of
from unity_bridge.project.hierarchy import file_id
from unity_bridge.unityyaml import UnityFile, UnityObject


def words(entry: UnityObject, file: UnityFile) -> str:
    """Describes an object by its class and its name or, for a component, the name of its GameObject."""
    script = script_of(entry)
    known = class_of(script)
    kind = (known.script if known else script).short_name or entry.type_name
    if name := entry.fields.get("m_Name") or entry.fields.get("title"):
        return f"the {kind} {name!r}"
    holder = target_of(entry.fields.get("m_GameObject"), file)
    name = holder and holder.fields.get("m_Name")
    return f"the {kind} on {name!r}" if name else f"the {kind} &{entry.file_id}"


def target_of(reference: Any, file: UnityFile) -> UnityObject | None:
    return file.get(target) if (target := file_id(reference)) else None
