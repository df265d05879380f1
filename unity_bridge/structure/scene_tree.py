"""The hierarchy of a scene or prefab as its own file has it, without reading any prefab."""

import re
from collections import defaultdict
from functools import cached_property

from unity_bridge.project.instances import (
    TRANSFORMS,
    file_id,
    is_instance,
    mappings,
    modification,
    overrides_of,
    stand_in_key,
)
from unity_bridge.unityyaml import UnityFile, UnityObject


class SceneTree:
    """A node is the fileID of a GameObject or of a prefab instance."""

    def __init__(self, file: UnityFile) -> None:
        self.file = file

    def node_of(self, id: int) -> int:
        """The GameObject or prefab instance of this file that an object is, or is part of. 0 if there is none."""
        entry = self.file.get(id)
        if entry and not entry.stripped and "m_GameObject" in entry.fields:
            entry = self.file.get(file_id(entry.fields["m_GameObject"]))
        if entry and entry.stripped:
            entry = self.file.get(stand_in_key(entry)[0])
        return entry.file_id if entry and entry.file_id in self.fathers else 0

    @cached_property
    def fathers(self) -> dict[int, int]:
        """For each GameObject and prefab instance of the file, the transform that it is under, or 0."""
        found, above = {}, {}
        for entry in self.file.objects:
            if entry.stripped:
                continue
            if entry.type_name in TRANSFORMS:
                above[file_id(entry.fields.get("m_GameObject"))] = file_id(entry.fields.get("m_Father"))
            elif entry.type_name == "GameObject":
                found[entry.file_id] = 0
            elif is_instance(entry):
                found[entry.file_id] = file_id(modification(entry).get("m_TransformParent"))
        return {id: above.get(id, father) for id, father in found.items()}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """In Unity's order: that of the parent's list, of the scene's roots or, in an older scene, of `m_RootOrder`."""
        listed: dict[int, int] = {}
        numbered: dict[int, int] = {}
        for entry in self.file.objects:
            members = mappings(entry.fields.get("m_Children") or entry.fields.get("m_Roots"))
            listed |= {self.node_of(file_id(child)): rank for rank, child in enumerate(members)}
            overridden = (
                each.get("value") for each in overrides_of(entry) if each.get("propertyPath") == "m_RootOrder"
            )
            number = entry.fields.get("m_RootOrder") or next(overridden, None)
            if isinstance(number, str) and re.fullmatch("[0-9]{1,9}", number):
                numbered[self.node_of(entry.file_id)] = int(number)
        ranks = numbered | listed
        found = defaultdict(list)
        for node in sorted(self.fathers, key=lambda node: ranks.get(node, len(self.fathers))):
            found[self.node_of(self.fathers[node])].append(node)
        return found

    def in_listed_order(self, node: int, components: list[UnityObject]) -> list[UnityObject]:
        listed = mappings(self.file[node].fields.get("m_Component"))
        order = {file_id(item.get("component")): at for at, item in enumerate(listed)}
        return sorted(components, key=lambda each: order.get(each.file_id, len(order)))

    @cached_property
    def instances(self) -> list[UnityObject]:
        return [entry for entry in self.file.objects if is_instance(entry)]


def has_hierarchy(file: UnityFile) -> bool:
    """Whether it is a scene or a prefab."""
    return any(entry.type_name in ("GameObject", "PrefabInstance", "Prefab", "SceneRoots") for entry in file.objects)
