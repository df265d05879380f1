"""How Unity saves an object's header, references and prefab instances. A damaged value reads as an empty one."""

import re
from typing import Any

from unity_bridge.unityyaml import FieldPath, Fields, UnityObject

TRANSFORMS = ("Transform", "RectTransform")
HEADER = (
    "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_PrefabParentObject",
    "m_PrefabInternal", "m_GameObject", "m_Enabled", "m_EditorHideFlags", "m_Script", "m_Name",
    "m_EditorClassIdentifier",
)  # fmt: skip
"""The fields that Unity, old or new, gives every ScriptableObject."""

_SIGN_BIT_OFF = 2**63 - 1


def file_id(reference: Any) -> int:
    """The fileID of a reference, or 0 for anything that is not a reference."""
    text = mapping(reference).get("fileID")
    return int(text) if isinstance(text, str) and re.fullmatch(r"-?[0-9]{1,20}", text) else 0


def guid(reference: Any) -> str:
    return str(mapping(reference).get("guid", ""))


def mapping(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Fields]:
    """The items of a list that are mappings."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def indexed_mappings(value: Any) -> list[Fields]:
    """As `mappings`, but any other item stays as an empty one, so that indexes are those of the file."""
    return list(map(mapping, value)) if isinstance(value, list) else []


def is_instance(entry: UnityObject) -> bool:
    """Whether the object is a prefab instance. Before Unity 2018.3 its type was `Prefab`, as was a prefab's own."""
    return entry.type_name in ("PrefabInstance", "Prefab") and entry.fields.get("m_IsPrefabParent") != "1"


def source_of(instance: UnityObject) -> str:
    """The GUID of an instance's prefab."""
    return guid(instance.fields.get("m_SourcePrefab") or instance.fields.get("m_ParentPrefab"))


def stand_in_key(stripped: UnityObject) -> tuple[int, int]:
    """What a stripped object stands for: the fileID of the instance, and its own in that instance's prefab."""
    fields = stripped.fields
    source = fields.get("m_CorrespondingSourceObject") or fields.get("m_PrefabParentObject")
    return file_id(fields.get("m_PrefabInstance") or fields.get("m_PrefabInternal")), file_id(source)


def modification(instance: UnityObject) -> Fields:
    return mapping(instance.fields.get("m_Modification"))


def overrides_of(instance: UnityObject) -> list[Fields]:
    """The entries of an instance's `m_Modifications`. Any other object has none."""
    return indexed_mappings(modification(instance).get("m_Modifications"))


def overridden_names(instance: UnityObject) -> list[str]:
    """The names that an instance gives to its objects. If there is only one, it is taken for the root's."""
    return [str(change.get("value")) for change in overrides_of(instance) if change.get("propertyPath") == "m_Name"]


def override_path(instance: UnityObject, target: int, key: str) -> FieldPath | None:
    """Where an instance overrides a field of one of its prefab's objects, if it does."""
    for index, change in reversed(list(enumerate(overrides_of(instance)))):
        if file_id(change.get("target")) == target and change.get("propertyPath") == key:
            return "m_Modification", "m_Modifications", index, "propertyPath"
    return None


def instance_file_id(source_id: int, instance_id: int) -> int:
    """Converts an object's fileID in a prefab to its fileID in an instance of that, or back."""
    return (source_id ^ instance_id) & _SIGN_BIT_OFF
