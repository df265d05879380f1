"""Names objects and fields in messages as a designer sees them in the editor."""

from typing import Any

from pyruntime.schema.scripts import class_of
from unity_bridge.assets.reader import script_of
from unity_bridge.project.instances import file_id, overridden_names, overrides_of
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject, path_text


def words(entry: UnityObject, file: UnityFile) -> str:
    """Describes an object by its class and its name or, for a component, the name of its GameObject."""
    script = script_of(entry)
    known = class_of(script)
    kind = (known.script if known else script).short_name or entry.type_name
    if name := entry.fields.get("m_Name") or entry.fields.get("title"):
        return f"the {kind} {name!r}"
    if names := overridden_names(entry):
        return f"the {kind} {names[0]!r}" if len(names) == 1 else f"the {kind} &{entry.file_id}"
    holder = target_of(entry.fields.get("m_GameObject"), file)
    name = holder and holder.fields.get("m_Name")
    return f"the {kind} on {name!r}" if name else f"the {kind} &{entry.file_id}"


def field_words(entry: UnityObject, path: FieldPath, file: UnityFile) -> str:
    """Describes a field of an object. An override goes by the property that it sets."""
    match path:
        case ("m_Modification", "m_Modifications", int(index), "objectReference"):
            return f"the override of {overrides_of(entry)[index].get('propertyPath')} in {words(entry, file)}"
    return f"{path_text(path)} of {words(entry, file)}"


def target_of(reference: Any, file: UnityFile) -> UnityObject | None:
    return file.get(target) if (target := file_id(reference)) else None
