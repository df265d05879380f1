"""What Unity's own objects mean to `merge`: in scenes, prefabs, materials, controllers and settings."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, ClassVar

from unity_bridge.changes.list_keys import ItemKey
from unity_bridge.changes.merge.removals import OVERRIDES, Removals, overrides
from unity_bridge.changes.merge.unity_text import is_stripped, type_name
from unity_bridge.project.instances import HEADER, mapping, mappings
from unity_bridge.structure.merging import Knot, MergeRules, Part, Parts, Sides, Trait, Traits

_MEMBERS = Trait.HOLDS | Trait.ROSTER
_ANY_OBJECT = {
    "m_GameObject": Trait.NEEDS,
    "m_PrefabInstance": Trait.PARENT,
    "m_PrefabInternal": Trait.NEEDS,
    "m_Calls": Trait.GROWS,
    "RefIds": Trait.UNORDERED,
}
_TRANSFORM = {"m_Father": Trait.PARENT, "m_Children": _MEMBERS}
_INSTANCE = {
    "m_TransformParent": Trait.PARENT,
    "addedObject": Trait.HOLDS,
    **dict.fromkeys(("m_AddedGameObjects", "m_AddedComponents"), Trait.ROSTER),
    **dict.fromkeys(("m_Modifications", "m_RemovedComponents", "m_RemovedGameObjects"), Trait.UNORDERED),
}
_BY_TYPE: dict[str, Traits] = {
    "": {"labels": Trait.UNORDERED, "externalObjects": Trait.UNORDERED, "internalIDToNameTable": Trait.UNORDERED},
    "GameObject": {"m_Component": Trait.ROSTER, "component": Trait.HOLDS | Trait.NEEDS},
    "Transform": _TRANSFORM,
    "RectTransform": _TRANSFORM,
    "SceneRoots": {"m_Roots": _MEMBERS},
    "PrefabInstance": _INSTANCE,
    "Prefab": _INSTANCE,
    "Material": {
        **dict.fromkeys(("m_TexEnvs", "m_Ints", "m_Floats", "m_Colors"), Trait.UNORDERED),
        **dict.fromkeys(("m_ValidKeywords", "m_InvalidKeywords", "disabledShaderPasses"), Trait.UNORDERED),
    },
    "TagManager": {"tags": Trait.UNORDERED},
    "AnimatorStateMachine": {
        **dict.fromkeys(("m_ChildStates", "m_ChildStateMachines"), Trait.UNORDERED),
        **dict.fromkeys(("m_State", "m_AnyStateTransitions", "m_EntryTransitions"), _MEMBERS),
        **dict.fromkeys(("m_Position", "m_AnyStatePosition", "m_EntryPosition", "m_ExitPosition"), Trait.COSMETIC),
    },
    "AnimatorState": {"m_Transitions": _MEMBERS, "m_Position": Trait.COSMETIC},
    "AnimatorStateTransition": {"m_DstState": Trait.NEEDS},
}
_ONE_A_GAME_OBJECT = {
    **{name: name for name in ("Rigidbody", "Rigidbody2D", "Animator", "Camera", "Light", "MeshFilter", "Canvas")},
    **{
        name: name
        for name in ("CanvasGroup", "CanvasRenderer", "CharacterController", "NavMeshAgent", "ParticleSystem")
    },
    **dict.fromkeys(("MeshRenderer", "SkinnedMeshRenderer", "SpriteRenderer"), "renderer"),
}
_INDEXED_DATA = {
    **dict.fromkeys(("Mesh", "Texture2D"), ("the data", "")),
    **dict.fromkeys(("PolygonCollider2D", "EdgeCollider2D"), ("the shape", "m_Points")),
    "Tilemap": ("the tiles", "m_Tile|m_AnimatedTiles|m_Origin|m_Size"),
}
"""For each type, the values that count or index each other or are one shape, and how their keys start."""
_NAMING_KEYS = ("m_Script", "m_Name", "m_GameObject", "m_SourcePrefab", "m_CorrespondingSourceObject")


def traits_of(type_name: str) -> Traits:
    return {**_ANY_OBJECT, **_BY_TYPE.get(type_name, {})}


class SceneRules(MergeRules):
    words: ClassVar = {"m_Father": "the parent", "m_TransformParent": "the parent", "guid": "the GUID"}
    is_read_whole = False

    def __init__(self, removals: Removals) -> None:
        self._removals = removals

    def identity(self, id: str, part: Part) -> Hashable | None:
        is_placed = part.targets(Trait.NEEDS | Trait.PARENT) or part.fields.keys() & {"m_Modification", "m_Roots"}
        if not (is_placed or part.fields.get("m_Name")):
            return None
        names = [str(item.get("value")) for key, item in overrides(part).items() if key.identity[-1] == "m_Name"]
        return part.kind, *(str(part.fields.get(key)) for key in _NAMING_KEYS), *names

    def unique(self, part: Part) -> tuple[Hashable, str] | None:
        name = type_name(part)
        if name in _ONE_A_GAME_OBJECT and (owner := part.targets(Trait.NEEDS)) and not is_stripped(part):
            return (owner[0], _ONE_A_GAME_OBJECT[name]), f"two {_ONE_A_GAME_OBJECT[name]} components"
        return None

    def stand_ins(self, parts: Parts, id: str) -> list[str]:
        if id not in parts or "m_TransformParent" not in parts[id].traits:
            return []
        stripped = ((each, part) for each, part in parts.items() if is_stripped(part) and "m_Father" in part.traits)
        return [each for each, part in stripped if id in dict(part.links).values()]

    def complete(self, merged: Parts, sides: Sides) -> None:
        """Unity drops a stripped object with the last link to it. A new link brings it back."""
        dropped = {id: part for id, part in sides.base.items() if id not in merged and is_stripped(part)}
        dropped = {id: part for id, part in dropped.items() if all(target in merged for _, target in part.links)}
        for id, part in list(merged.items()) if dropped else ():
            if part.text is None or id not in sides.base or part.text != sides.base[id].text:
                for _, target in part.links:
                    if target in dropped and not self._removals.is_taken_out(dropped[target], merged):
                        merged[target] = sides.ours.get(target) or sides.theirs.get(target) or dropped[target]

    def knots(self, base: Part, ours: Part, theirs: Part) -> Iterator[Knot]:
        versions = base.fields, ours.fields, theirs.fields
        if type_name(ours) in _INDEXED_DATA:
            words, start = _INDEXED_DATA[type_name(ours)]
            keys = [key for key in ours.fields | theirs.fields if re.match(start, key) and key not in HEADER]
            if _all_differ([[fields.get(key) for key in keys] for fields in versions]):
                yield Knot(words, [(key,) for key in keys])
        if "m_Modification" in ours.fields:
            yield from _override_knots(base, ours, theirs)
            yield from self._removals.knots(base, ours, theirs)
        yield from managed_knots(base, ours, theirs)


def managed_knots(base: Part, ours: Part, theirs: Part) -> Iterator[Knot]:
    """`[SerializeReference]` objects, if one side removes what the other edits or uses, or they go by position."""
    versions = base.fields, ours.fields, theirs.fields
    if not all("version" in mapping(fields.get("references")) for fields in versions[1:]):
        return
    was, mine, other = (
        {str(entry.get("rid")): entry for entry in mappings(mapping(fields.get("references")).get("RefIds"))}
        for fields in versions
    )
    if mine or other:
        used = [repr(fields) for fields in versions]
        is_knot = any(
            kept[rid] != was[rid] or text.count(mention := f"{{'rid': '{rid}'}}") > used[0].count(mention)
            for kept, remover, text in ((mine, other, used[1]), (other, mine, used[2]))
            for rid in (was.keys() & kept.keys()) - remover.keys() - {"-2"}
        )
        # Both sides give one field a new object, and the loser's would stay with nothing to refer to it.
        is_knot |= any(
            "rid" in mapping(ours.fields[key]) and _all_differ([fields.get(key) for fields in versions])
            for key in ours.fields
        )
    else:
        tables = [mapping(fields.get("references")) for fields in versions]
        is_knot = _all_differ(tables) and len(set(map(len, tables))) > 1
    if is_knot:
        holding = (
            key for key, value in (*ours.fields.items(), *theirs.fields.items()) if re.search("'r?id'", repr(value))
        )
        yield Knot("the [SerializeReference] objects", [(key,) for key in {"references", *holding}])


def _override_knots(base: Part, ours: Part, theirs: Part) -> Iterator[Knot]:
    was, mine, other = versions = [overrides(part) for part in (base, ours, theirs)]
    groups: dict[tuple[str, ...], list[ItemKey]] = defaultdict(list)
    for key in was | mine | other:
        if whole := re.match(r"(.*Rotation)\.[xyzw]$|(.*?)\.Array\.", key.identity[-1]):
            groups[*key.identity[:2], whole[1] or whole[2]].append(key)
    for (*target, name), keys in groups.items():
        if _all_differ([[version.get(key) for key in keys] for version in versions]):
            size = ItemKey("override", (*target, f"{name}.Array.size"))
            is_array = ".Array." in keys[0].identity[-1]
            if not is_array or _edits_past(size, keys, was, mine, other) or _edits_past(size, keys, was, other, mine):
                yield Knot(f"the override of {name}", [(*OVERRIDES, key) for key in keys])


def _edits_past(size: ItemKey, keys: list[ItemKey], base: dict[ItemKey, Any], resizer: Any, editor: Any) -> bool:
    """Whether one side edits an item of an array that the other side has cut off."""
    if size not in resizer or resizer[size] in (base.get(size), editor.get(size)):
        return False
    indexes = (re.search(r"\[(\d{1,9})\]", key.identity[-1]) for key in keys if editor.get(key) != base.get(key))
    length = str(resizer[size].get("value"))
    return any(index and length.isdecimal() and int(index[1]) >= int(length[:10]) for index in indexes)


def _all_differ(versions: list[Any]) -> bool:
    base, ours, theirs = versions
    return bool(base != ours != theirs != base)
