"""Objects as a designer sees them."""

import re
from typing import Any

from pyruntime.schema.scripts import class_of
from unity_bridge.assets.reader import script_of
from unity_bridge.unityyaml import UnityFile, UnityObject

FILE_ID = re.compile(r"-?[1-9][0-9]{0,19}")


def words(entry: UnityObject, file: UnityFile) -> str:
    """By its name or, for a component, by that of its GameObject."""
    script = script_of(entry)
    known = class_of(script)
    kind = (known.script if known else script).short_name or entry.type_name
    if name := entry.fields.get("m_Name") or entry.fields.get("title"):
        return f"the {kind} {name!r}"
    holder = target_of(entry.fields.get("m_GameObject"), file)
    name = holder and holder.fields.get("m_Name")
    return f"the {kind} on {name!r}" if name else f"the {kind} &{entry.file_id}"


def target_of(reference: Any, file: UnityFile) -> UnityObject | None:
    text = str(reference.get("fileID")) if isinstance(reference, dict) else ""
    return file.get(int(text)) if FILE_ID.fullmatch(text) else None
