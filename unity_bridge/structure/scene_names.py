"""Names the objects of a scene or prefab by their path in the hierarchy.

Nothing is expanded: a prefab is read only when a name leads into it, so one edit in a large scene stays cheap.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

from unity_bridge.project.instances import (
    HEADER,
    file_id,
    guid,
    instance_file_id,
    is_instance,
    mappings,
    overrides_of,
    source_of,
    stand_in_key,
)
from unity_bridge.project.project import Project
from unity_bridge.structure.asset_names import AssetNames, stem
from unity_bridge.structure.objects import object_name
from unity_bridge.structure.package_scripts import PACKAGE_SCRIPTS
from unity_bridge.structure.scene_tree import SceneTree
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject

BOOKKEEPING = frozenset({*HEADER, "m_Father", "m_Children", "m_Roots"}) - {"m_Enabled"}
"""The fields that only give a component's type and position in the hierarchy, which its name already shows."""

_PLACEMENT = re.compile(
    r"m_(Name|RootOrder|(LocalPosition|LocalRotation|LocalEulerAnglesHint|AnchoredPosition|Anchor(Min|Max)|SizeDelta"
    r"|Pivot)\.[xyzw])"
)
_DEEPEST_NESTING = 40
_LONGEST_PATH = 50  # In levels, so that a very deep hierarchy cannot make the names grow with its square.
_MODEL_ROOTS = {919132149155446097: "", -8679921383154817045: "Transform"}
"""The fileIDs that Unity's importer gives the top GameObject of every model, and its transform."""

_Answer = TypeVar("_Answer")


class ProjectAssets(AssetNames):
    """Also reads prefabs, so that it can name the objects inside them."""

    def __init__(self, project: Project | None) -> None:
        super().__init__(project)
        self._prefabs: dict[str, SceneNames | None] = {}
        self._open: list[str] = []

    def prefab(self, guid: str) -> "SceneNames | None":
        """None for a model, and for a prefab that is missing or cannot be read."""
        if guid not in self._prefabs:
            path = self.path(guid, ".prefab")
            file = self._load(path) if path and path.endswith(".prefab") else None
            self._prefabs[guid] = None if file is None else SceneNames(file, self)
        return self._prefabs[guid]

    def ask_prefab(self, guid: str, question: "Callable[[SceneNames], _Answer]") -> _Answer | None:
        """Calls `question` on a prefab. None if it cannot be read, or if it contains itself."""
        if guid in self._open or len(self._open) > _DEEPEST_NESTING or not (prefab := self.prefab(guid)):
            return None
        self._open.append(guid)
        answer = question(prefab)
        self._open.pop()
        return answer

    def _inner_name(self, path: str, guid: str, id: int) -> str | None:
        if path.endswith(".prefab") and (prefab := self.prefab(guid)) and (place := prefab.place(id)):
            return str(place._replace(steps=((0, path), *place.steps[1:])))
        return super()._inner_name(path, guid, id)


class ScenePath(NamedTuple):
    """Where an object is in the hierarchy, such as `Enemies/Orc (Health)`."""

    steps: tuple[tuple[int, str], ...]
    """The fileID and name of each GameObject, from the top down."""
    component: str = ""
    is_users_script: bool = False

    @property
    def path(self) -> str:
        return "/".join([name for _, name in self.steps])

    def __str__(self) -> str:
        return f"{self.path} ({self.component})" if self.component else self.path


class SceneNames(SceneTree):
    def __init__(self, file: UnityFile, assets: ProjectAssets) -> None:
        super().__init__(file)
        self.assets = assets
        self._places: dict[int, ScenePath | None] = {0: None}
        self._targets: dict[tuple[int, int], ScenePath] = {}
        self._renames: dict[int, dict[int, str]] = {}

    def name(self, id: int) -> str:
        """`Enemies/Orc` for a GameObject or an instance, and `Enemies/Orc (Health)` for a component."""
        if place := self.place(id):
            return str(place)
        entry = self.file.get(id)
        return object_name(entry) if entry else f"&{id} (missing)"

    def reference(self, reference: Fields) -> str:
        if not (id := file_id(reference)):
            return "none"
        return self.assets.reference(reference) if "guid" in reference else self.name(id)

    def component_name(self, entry: UnityObject) -> str:
        return self.assets.script_name(entry.fields) if entry.type_name == "MonoBehaviour" else entry.type_name

    def place(self, id: int) -> ScenePath | None:
        """None for what is not in the hierarchy, such as a scene's settings."""
        if id not in self._places:
            self._places[id] = None  # A damaged file can have a prefab that holds itself.
            self._places[id] = self._find_place(id)
        return self._places[id]

    def target(self, instance: UnityObject, source_id: int) -> ScenePath:
        """Where an object of an instance's prefab is in this file."""
        if (key := (instance.file_id, source_id)) not in self._targets:
            steps = self._steps(instance.file_id)
            if inner := self._in_prefab(instance, source_id):
                renames = self._renamed(instance)
                steps += tuple(
                    (instance_file_id(id, instance.file_id), renames.get(id, name)) for id, name in inner.steps[1:]
                )
                self._targets[key] = inner._replace(steps=steps)
            elif source_id in _MODEL_ROOTS:
                self._targets[key] = ScenePath(steps, _MODEL_ROOTS[source_id])
            else:  # It is inside a model, or has left the prefab.
                self._targets[key] = ScenePath(
                    (*steps, (instance_file_id(source_id, instance.file_id), f"&{source_id}"))
                )
        return self._targets[key]

    def is_placement(self, instance: UnityObject, source_id: int, property_path: str) -> bool:
        """Whether an override is one that Unity writes for every instance: the name and place of its top object."""
        if not _PLACEMENT.fullmatch(property_path):
            return False
        if inner := self._in_prefab(instance, source_id):
            return len(inner.steps) == 1
        return source_id in _MODEL_ROOTS

    def source_name(self, instance: UnityObject) -> str:
        source = source_of(instance)
        return self.assets.path(source, ".prefab") or self.assets.path(source) or f"asset {source}"

    def own_name(self, node: int) -> str:
        entry = self.file[node]
        if entry.type_name == "GameObject":
            return str(entry.fields.get("m_Name") or "(no name)")
        renames, source = self._renamed(entry), source_of(entry)
        if root := self._prefab_root(entry):
            return renames.get(root[0]) or root[1]
        path = self.assets.path(source)
        return next(iter(renames.values()), "") or (stem(path) if path else f"prefab {source}")

    @cached_property
    def _root(self) -> tuple[int, str] | None:
        """The top GameObject of a prefab. That of a variant is the top one of its base."""
        node = next((id for id, father in self.fathers.items() if not father), 0)
        return (self._top_id(node), self.own_name(node)) if node else None

    def _prefab_root(self, instance: UnityObject) -> tuple[int, str] | None:
        return self.assets.ask_prefab(source_of(instance), lambda prefab: prefab._root)

    def _top_id(self, node: int) -> int:
        """The fileID of a node's GameObject, which for an instance is the top one of its prefab."""
        entry = self.file[node]
        root = self._prefab_root(entry) if is_instance(entry) else None
        return instance_file_id(root[0], entry.file_id) if root else node

    def _find_place(self, id: int) -> ScenePath | None:
        entry = self.file.get(id)
        if id in self.fathers:
            return ScenePath(self._steps(id))
        if entry is None:  # An object of a nested prefab has a fileID without being in the file.
            for instance in self.instances:
                if self._in_prefab(instance, source_id := instance_file_id(id, instance.file_id)):
                    return self.target(instance, source_id)
            return None
        if entry.stripped:
            holder, source_id = stand_in_key(entry)
            if holder not in self.fathers:
                return None
            place = self.target(self.file[holder], source_id)
            if not place.component and entry.type_name != "GameObject":
                return place._replace(component=self.component_name(entry))
            return place
        owner = self.place(file_id(entry.fields.get("m_GameObject")))
        return owner and ScenePath(
            owner.steps, self.component_name(entry) + self._number(entry), is_users_script(entry)
        )

    def _number(self, component: UnityObject) -> str:
        """Returns a suffix such as ` 2` if the GameObject has several components of this type."""
        owner = self.file.get(file_id(component.fields["m_GameObject"]))
        listed = mappings(owner.fields.get("m_Component")) if owner else []
        siblings = filter(None, (self.file.get(file_id(item.get("component"))) for item in listed))
        kind = component.type_name, component.fields.get("m_Script")
        alike = [each for each in siblings if (each.type_name, each.fields.get("m_Script")) == kind]
        return f" {alike.index(component) + 1}" if len(alike) > 1 and component in alike else ""

    def _steps(self, node: int) -> tuple[tuple[int, str], ...]:
        """Returns the GameObjects from the top down to a node. The hierarchy may be very deep, or cyclic."""
        climbed: dict[int, None] = {}
        while node and node not in climbed and not self._places.get(node):
            climbed[node] = None
            node = self.node_of(self.fathers[node])
        steps = known.steps if (known := self._places.get(node)) else ()
        for node in reversed(climbed):
            father = self.file.get(self.fathers[node])
            if steps and father and father.stripped and (place := self.place(father.file_id)):
                steps = place.steps
            steps = (*steps[-_LONGEST_PATH:], self._step(node))
            self._places[node] = ScenePath(steps)
        return steps

    def _step(self, node: int) -> tuple[int, str]:
        name = self.own_name(node)
        return self._top_id(node), f"{name} &{node}" if self._namesakes[self.fathers[node], name] > 1 else name

    @cached_property
    def _namesakes(self) -> Counter[tuple[int, str]]:
        """How many children of each transform are saved with each name."""

        def saved_name(entry: UnityObject) -> str:
            return next(iter(self._renamed(entry).values()), "") if is_instance(entry) else self.own_name(entry.file_id)

        return Counter((father, saved_name(self.file[node])) for node, father in self.fathers.items())

    def _renamed(self, instance: UnityObject) -> dict[int, str]:
        if instance.file_id not in self._renames:
            named = (each for each in overrides_of(instance) if each.get("propertyPath") == "m_Name")
            self._renames[instance.file_id] = {file_id(each.get("target")): str(each.get("value")) for each in named}
        return self._renames[instance.file_id]

    def _in_prefab(self, instance: UnityObject, source_id: int) -> ScenePath | None:
        return self.assets.ask_prefab(source_of(instance), lambda prefab: prefab.place(source_id))


def is_users_script(entry: UnityObject) -> bool:
    return entry.type_name == "MonoBehaviour" and guid(entry.fields.get("m_Script")) not in PACKAGE_SCRIPTS


def property_text(property_path: str) -> str:
    """An override's `items.Array.data[0]` as `items[0]`."""
    return property_path.replace(".Array.data[", "[").replace(".Array.size", ".size")
