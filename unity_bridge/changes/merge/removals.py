"""What a prefab instance removes from its prefab, and the other side's edits and links that would go with it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyruntime.errors import StrPath
from unity_bridge.changes.list_keys import ItemKey, keyed
from unity_bridge.changes.merge.parts import Dispute, PartMerge
from unity_bridge.changes.merge.unity_text import as_object, is_stripped
from unity_bridge.project.instances import file_id, instance_file_id, mapping
from unity_bridge.structure.merging import Knot, Part, Parts, Trait, link
from unity_bridge.unityyaml import UnityFile

if TYPE_CHECKING:
    from unity_bridge.structure.scene_names import ProjectAssets

OVERRIDES = "m_Modification", "m_Modifications"
_COMPONENTS, _GAME_OBJECTS = "m_RemovedComponents", "m_RemovedGameObjects"

Removal = tuple[str, ItemKey]
"""The instance's list that names a removed object, and the item there."""


def overrides(instance: Part) -> dict[ItemKey, Any]:
    return keyed(mapping(instance.fields.get(OVERRIDES[0])).get(OVERRIDES[1])) or {}


class Removals:
    def __init__(self, path: StrPath | None) -> None:
        """The prefabs are read from the project around `path`."""
        self._path = path

    def knots(self, base: Part, ours: Part, theirs: Part) -> Iterator[Knot]:
        """Where one side's instance removes an object, and the other's overrides something in it."""
        for remover, editor in (ours, theirs), (theirs, ours):
            for removal in sorted(_removals(remover) - _removals(base) - _removals(editor)):
                was, left, now = map(overrides, (base, remover, editor))
                edited = {key for key in now if now[key] not in (was.get(key), left.get(key))}
                concerned = edited | (was.keys() - left.keys())
                keys = [key for key in concerned if self._takes_out(remover, removal, key.identity[0])]
                if not edited.isdisjoint(keys):
                    words = f"the prefab's object &{removal[1].identity[0]}, which one side removes and one edits,"
                    yield Knot(words, [*((*OVERRIDES, key) for key in keys), (OVERRIDES[0], *removal)])

    def new_uses(self, merge: PartMerge) -> Iterator[Dispute]:
        """Where one side links to, or puts something under, an object that the other side's instance removes."""
        merged, sides = merge.merged, merge.sides[1:]
        touched = {id: merged[id] for id in merge.touched if id in merged}
        removing = {id: _removals(part) for id, part in touched.items() if "m_TransformParent" in part.traits}
        for id, part in touched.items() if any(removing.values()) else ():
            for key, target in part.links:
                instance, source = _stands_for(merged.get(target))
                users = [side for side in sides if id in side and (key, target) in side[id].links]
                for removal in removing.get(instance, ()):
                    is_known = any(instance in side and removal in _removals(side[instance]) for side in users)
                    if not is_known and self._takes_out(merged[instance], removal, source):
                        removed = removal[1].identity[0]
                        text = f"one side makes it use what the other removes with the prefab's object &{removed}"
                        yield Dispute("error", id, target, text)

    def is_taken_out(self, stripped: Part, parts: Parts) -> bool:
        """Whether its instance has removed the object that this one stands for."""
        id, source = _stands_for(stripped)
        return id in parts and any(self._takes_out(parts[id], each, source) for each in _removals(parts[id]))

    def _takes_out(self, instance: Part, removal: Removal, source: str) -> bool:
        """A GameObject takes its components and children along. Without its prefab, any object may be one of them."""
        listing, removed = removal[0], removal[1].identity[0]
        if source == removed or listing == _COMPONENTS:
            return source == removed
        from unity_bridge.structure.scene_names import SceneNames

        entry = as_object("1", instance)
        steps = dict(SceneNames(UnityFile([entry]), self._assets).target(entry, file_id(link(source))).steps)
        is_unknown = any(name.startswith("&") for name in steps.values())
        return is_unknown or instance_file_id(file_id(link(removed)), entry.file_id) in steps

    @cached_property
    def _assets(self) -> "ProjectAssets":
        from unity_bridge.project.project import Project
        from unity_bridge.structure.scene_names import ProjectAssets

        return ProjectAssets(Project.find(self._path))


def _removals(instance: Part) -> set[Removal]:
    lists = mapping(instance.fields.get(OVERRIDES[0]))
    return {(name, key) for name in (_COMPONENTS, _GAME_OBJECTS) for key in keyed(lists.get(name)) or ()}


def _stands_for(part: Part | None) -> tuple[str, str]:
    """A stripped object's instance, and its fileID in that instance's prefab. Both are empty for any other object."""
    if part is None or not is_stripped(part):
        return "", ""
    return next(iter(part.targets(Trait.PARENT)), ""), str(file_id(part.fields.get("m_CorrespondingSourceObject")))
