"""The GameObjects of a scene or prefab as Unity builds them: prefab instances expanded, and overrides applied."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, LimitError
from unity_bridge.project.instances import (
    TRANSFORMS,
    file_id,
    indexed_mappings,
    instance_file_id,
    is_instance,
    modification,
    overrides_of,
    source_of,
    stand_in_key,
)
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject

MAX_OBJECTS = 1_000_000
MAX_PREFAB_NESTING = 100


class ScenePart(NamedTuple):
    """A GameObject, a transform or a component."""

    kind: str
    """`GameObject`, `Transform`, `Component`, or `Unseen` for a GameObject inside a model."""
    fields: Fields
    owner: int = 0
    """The GameObject that a transform or component is on."""
    father: int = 0
    """The transform above a transform."""
    source: tuple[int, int] | None = None
    """If it comes from a prefab: the fileID of the instance, and its own in that prefab."""
    type_name: str = "Transform"


SceneParts = dict[int, ScenePart]
Locate = Callable[..., Path | None]
"""Finds a file by its GUID and its possible endings, as `Project.path_of` does."""


class Hierarchy:
    def __init__(
        self,
        locate: Locate,
        keeps: Callable[[Fields], object] | None = None,
        needs: Callable[[str], bool] = lambda _: True,
    ) -> None:
        """`keeps` says, from its fields, whether a component is of interest. Without it, all are.

        `needs` says, from its GUID, whether a prefab may hold such a component.
        """
        self._locate, self._keeps, self._needs = locate, keeps, needs
        self._prefabs: dict[str, SceneParts | None] = {}
        self._open: list[str] = []
        self.unseen: list[str] = []
        """The GUIDs of instances' sources that are not `.prefab` files of the project: models, or missing ones."""

    def parts(self, file: UnityFile) -> SceneParts:
        """The file's objects and those of its prefab instances, by the fileID that another file would use."""
        parts: SceneParts = {}
        stand_ins: dict[int, dict[int, UnityObject]] = {}
        for entry in file.objects:
            fields = entry.fields
            if entry.stripped:
                instance, source = stand_in_key(entry)
                stand_ins.setdefault(instance, {})[source] = entry
            elif kind := self._kind(entry):
                owner, father = file_id(fields.get("m_GameObject")), file_id(fields.get("m_Father"))
                parts[entry.file_id] = ScenePart(kind, fields, owner, father, None, entry.type_name)
        for entry in file.objects:
            if is_instance(entry):
                parts.update(self._instance(entry, stand_ins.get(entry.file_id, {})))
                if len(parts) > MAX_OBJECTS:
                    raise LimitError(f"its prefabs hold more than the limit of {MAX_OBJECTS:,} objects", path=file.path)
        return parts

    def _kind(self, entry: UnityObject) -> str | None:
        if entry.type_name in TRANSFORMS:
            return "Transform"
        if entry.type_name == "GameObject":
            return "GameObject"
        return "Component" if self._keeps is None or self._keeps(entry.fields) else None

    def _instance(self, instance: UnityObject, stand_ins: dict[int, UnityObject]) -> Iterator[tuple[int, ScenePart]]:
        prefab = source_of(instance)
        if not (self._open or stand_ins or self._needs(prefab)):
            return
        changes = modification(instance)
        overrides: dict[int, Fields] = {}
        for change in overrides_of(instance):
            reference = change.get("objectReference")
            value = reference if file_id(reference) else change.get("value")
            overrides.setdefault(file_id(change.get("target")), {})[str(change.get("propertyPath"))] = value
        source = self.prefab(prefab)
        if source is None:
            source = _outline(stand_ins, overrides)
        elif self._keeps and not (self._open or stand_ins or any(part.kind == "Component" for part in source.values())):
            return  # Scenery, of which a scene can have very much.
        removed = {
            file_id(gone)
            for key in ("m_RemovedComponents", "m_RemovedGameObjects")
            for gone in indexed_mappings(changes.get(key))
        }

        def here(source_id: int) -> int:
            if source_id in stand_ins:
                return stand_ins[source_id].file_id
            return source_id and instance_file_id(source_id, instance.file_id)

        parent = file_id(changes.get("m_TransformParent"))
        for source_id, part in source.items():
            if source_id not in removed:
                fields = self._overridden(part.fields, overrides.get(source_id, {}), here)
                place = here(part.owner), here(part.father) or parent
                yield (
                    here(source_id),
                    ScenePart(part.kind, fields, *place, (instance.file_id, source_id), part.type_name),
                )

    def _overridden(self, fields: Fields, overrides: Fields, here: Callable[[int], int]) -> Fields:
        """Applies overrides to top-level fields only, which is enough to find components. `Expansion` does the rest."""
        return fields | overrides if overrides else fields

    def prefab(self, source: str) -> SceneParts | None:
        """The parts of the prefab with this GUID, or None if it is `unseen`."""
        if source not in self._prefabs:
            path = prefab_path(source, self._locate)
            if source in self._open or len(self._open) > MAX_PREFAB_NESTING:
                raise BridgeError(f"the prefab holds itself, or is nested over {MAX_PREFAB_NESTING} deep", path=path)
            self._open.append(source)
            try:
                self._prefabs[source] = self.parts(UnityFile.load(path)) if path else None
            finally:
                self._open.pop()
            if self._prefabs[source] is None:
                self.unseen.append(source)
        return self._prefabs[source]


def _outline(stand_ins: dict[int, UnityObject], overrides: dict[int, Fields]) -> SceneParts:
    """Stand-ins for a model or a missing prefab, made from the objects that the instance has attached things to."""
    inactive = any(fields.get("m_IsActive") == "0" for fields in overrides.values())
    name = next((fields["m_Name"] for fields in overrides.values() if "m_Name" in fields), "(model)")
    root_id, next_id = -1, -2
    parts = {
        root_id: ScenePart("Unseen", {"m_Name": name, "m_IsActive": "unknown" if inactive else "1"}, type_name="Model"),
        next_id: ScenePart("Transform", {}, root_id),
    }
    for source_id, entry in stand_ins.items():
        if entry.type_name in TRANSFORMS:
            parts[source_id] = ScenePart("Transform", {}, root_id)
        elif entry.type_name == "GameObject":
            next_id -= 1
            parts[source_id], parts[next_id] = parts[root_id], ScenePart("Transform", {}, source_id)
    return parts


def prefab_path(guid: str, locate: Locate) -> Path | None:
    return path if (path := locate(guid, ".prefab")) and path.suffix == ".prefab" else None
