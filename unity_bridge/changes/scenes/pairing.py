"""Which object of a scene or prefab is which, across two versions of it."""

from collections import defaultdict, deque
from collections.abc import Hashable

from unity_bridge.project.instances import file_id, source_of, stand_in_key
from unity_bridge.structure.scene_names import SceneNames
from unity_bridge.unityyaml import UnityObject


def pair_objects(old: SceneNames, new: SceneNames) -> dict[int, int]:
    """From old fileIDs to new ones. An object with another fileID is the same if it has the same place and type."""
    twins = {
        entry.file_id: entry.file_id
        for entry in old.file.objects
        if (twin := new.file.get(entry.file_id)) and _type(twin) == _type(entry)
    }
    if len(twins) in (len(old.file.objects), len(new.file.objects)):
        return twins
    taken = set(twins)

    def identity(side: SceneNames, entry: UnityObject) -> Hashable:
        def here(id: int) -> Hashable:
            return id if side is new else twins.get(id, "gone")

        if entry.file_id in side.fathers:
            place = side.place(side.fathers[entry.file_id])
            above = place and tuple(name.partition(" &")[0] for _, name in place.steps)
            return above, side.own_name(entry.file_id), source_of(entry)
        if entry.stripped:
            instance, source_id = stand_in_key(entry)
            return here(instance), source_id
        owner = file_id(entry.fields.get("m_GameObject"))
        return owner and here(owner), str(entry.fields.get("m_Script")), str(entry.fields.get("m_Name"))

    # Each round goes by the pairs of the one before: GameObjects and instances, stripped objects, components.
    for stage in range(3):
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for entry in new.file.objects:
            if entry.file_id not in taken and _stage(new, entry) == stage:
                free[_type(entry), identity(new, entry)].append(entry.file_id)
        for entry in old.file.objects if free else ():
            is_due = entry.file_id not in twins and _stage(old, entry) == stage
            if is_due and (alike := free.get((_type(entry), identity(old, entry)))):
                twins[entry.file_id] = alike.popleft()
    return twins


def _stage(side: SceneNames, entry: UnityObject) -> int:
    return 0 if entry.file_id in side.fathers else 1 if entry.stripped else 2


def _type(entry: UnityObject) -> Hashable:
    return entry.class_id, entry.type_name, entry.stripped
