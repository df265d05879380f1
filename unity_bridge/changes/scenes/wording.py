"""How `diff` words where an object of a scene stands, and what a new one has."""

from collections import defaultdict
from typing import Any

from unity_bridge.changes.fields import shortened, value_text
from unity_bridge.project.instances import file_id, overrides_of
from unity_bridge.structure.scene_names import BOOKKEEPING, SceneNames, is_users_script
from unity_bridge.unityyaml import Fields, UnityObject

_USUAL = {"m_IsActive": "1", "m_Layer": "0", "m_TagString": "Untagged"}


def parent_text(side: SceneNames, father: int) -> str:
    place = side.place(father)
    return f"under {place.path if place else side.name(father)}" if father else "at the top"


def short_name(side: SceneNames, id: int, list_key: str) -> str:
    if not (place := side.place(id)):
        return side.name(id)
    return place.component if "Component" in list_key else place.steps[-1][1]


def position_text(side: SceneNames, instance: UnityObject) -> str:
    vectors: dict[str, Fields] = defaultdict(dict)
    for each in overrides_of(instance):
        if side.is_placement(instance, file_id(each.get("target")), path := str(each.get("propertyPath"))):
            vectors[path[:-2]][path[-1]] = each.get("value")
    words = {"m_LocalPosition": "at", "m_AnchoredPosition": "anchored at", "m_LocalEulerAnglesHint": "turned by"}
    return "".join(
        f" {word} {value_text(vectors[key], side.reference)}"
        for key, word in words.items()
        if _is_not(vectors[key], "0")
    )


def _is_not(vector: Any, usual: str) -> bool:
    return isinstance(vector, dict) and any(str(axis).replace("-0", "0") != usual for axis in vector.values())


def game_object_text(
    side: SceneNames, entry: UnityObject, components: list[UnityObject], *, with_settings: bool
) -> str:
    texts = [
        f"{side.component_name(each)} {settings_text(side, each) if with_settings else ''}".rstrip()
        for each in side.in_listed_order(entry.file_id, components)
    ]
    unusual = [f"{key} {entry.fields[key]}" for key, usual in _USUAL.items() if entry.fields.get(key, usual) != usual]
    return "; ".join(filter(None, (", ".join(texts), *unusual)))


def settings_text(side: SceneNames, component: UnityObject) -> str:
    """A script's own fields. Of the dozens that Unity's components have, those that say which thing it is."""
    is_script = is_users_script(component)
    shown = {
        key: value
        for key, value in component.fields.items()
        if key not in BOOKKEEPING and (is_script or _is_telling(key, value)) and (key, value) != ("m_Enabled", "1")
    }
    return shortened(value_text(shown, side.reference)) if shown else ""


def _is_telling(key: str, value: Any) -> bool:
    if key in ("m_LocalPosition", "m_AnchoredPosition", "m_LocalEulerAnglesHint", "m_LocalScale"):
        return _is_not(value, "1" if key == "m_LocalScale" else "0")
    if key == "m_OnClick":
        return "m_MethodName" in str(value)
    first = value[0] if isinstance(value, list) and value else value
    return key in ("m_Enabled", "m_Text", "m_text") or bool(file_id(first))
