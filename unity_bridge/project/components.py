"""The components through which a scene or prefab runs a graph, a state machine or a tree."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from pyruntime.schema import AssetRef
from pyruntime.schema.asset import MAIN_FILE_ID
from unity_bridge.project.hierarchy import Hierarchy, Locate, ScenePart, SceneParts
from unity_bridge.project.instances import file_id, guid
from unity_bridge.project.meta import read_guid
from unity_bridge.unityyaml import Fields, UnityFile

if TYPE_CHECKING:
    from unity_bridge.project.csharp.scripts import Scripts


class ProjectFiles(Protocol):
    """The part of a `Project` that a scene needs."""

    @property
    def scripts(self) -> "Scripts": ...

    def path_of(self, guid: str, *endings: str) -> Path | None: ...


class ComponentType(NamedTuple):
    class_name: str
    system: str
    field: str
    """The field that refers to the asset."""
    throws_without_asset: bool = False
    switches: tuple[str, ...] = ()
    """Fields that must be on for it to start."""
    traps: tuple[str, ...] = ()
    """Fields that make it skip its set-up, and then throw, if they are saved as on."""

    @property
    def name(self) -> str:
        return self.class_name.rpartition(".")[2]


COMPONENTS = {
    "70d8857bc5d6b994faab2572f4719633": ComponentType(
        "Behaviours.Graph.Flowgraph", "graph", "graph", throws_without_asset=True
    ),
    "96744dd2c09bfbc4d9682601efa07029": ComponentType(
        "Behaviours.HFSM.Animator", "hfsm", "layer", False, ("playOnAwake",), ("isInitialized",)
    ),
    "90b3e384556af614d977f64890630601": ComponentType(
        "Behaviours.BT.Behaviour", "tree", "tree", switches=("playOnAwake",)
    ),
}
"""By script GUID."""

_LONGEST_NAME = 50  # In levels, so that a very deep hierarchy cannot make the names grow with its square.


class Component(NamedTuple):
    file_id: int
    game_object: str
    """With its parents: `Enemies/Orc`."""
    type: ComponentType
    reference: AssetRef | None
    asset: Path | None
    """The file whose main object `reference` is, if there is one."""
    idle: str
    """Why it does not start when the scene is played; empty if it does."""
    throws: str
    """Why it throws instead of running its asset; empty if it does not."""
    subclass: str = ""
    """The project's own class, if its script only derives from `type`. When and how that starts is not known."""
    source: tuple[int, int] | None = None
    """If it comes from a prefab: the fileID of the instance, and its own in that prefab."""


class Scene(NamedTuple):
    components: list[Component]
    """Sorted by name. Unity defines no order in which they start."""
    missing_prefabs: list[str]
    """The GUIDs of prefabs that are not on disk, and that may hold more components."""


class _Place(NamedTuple):
    names: tuple[str, ...] = ()
    idle: str = ""


def read_scene(file: UnityFile, project: ProjectFiles | None, needs: Callable[[str], bool] = lambda _: True) -> Scene:
    """A prefab is read as if it were put into an empty scene. `needs` says, by GUID, which prefabs to read."""
    locate = project.path_of if project else finder_in(file.path and file.path.parent)
    types = _Types(project)
    hierarchy = Hierarchy(locate, types.of, needs)
    parts = hierarchy.parts(file)
    places = _places(parts)
    components = [
        _component(key, part, *found, places[part.owner], locate)
        for key, part in parts.items()
        if part.owner in places and (found := types.of(part.fields))
    ]
    components.sort(key=lambda component: component.game_object)
    return Scene(components, [source for source in hierarchy.unseen if not locate(source)])


def has_component(file: UnityFile, project: ProjectFiles | None) -> bool:
    """Whether one of the file's own objects is a Flowgraph, an Animator or a Behaviour, or of a subclass."""
    types = _Types(project)
    return any(types.of(entry.fields) for entry in file.objects if entry.type_name == "MonoBehaviour")


class _Types:
    """Tells a component's type, and the name of its class if that is a subclass in the project."""

    def __init__(self, project: ProjectFiles | None) -> None:
        self._project = project
        self._by_script: dict[str, tuple[ComponentType, str] | None] = {
            script: (kind, "") for script, kind in COMPONENTS.items()
        }

    def of(self, fields: Fields) -> tuple[ComponentType, str] | None:
        script = guid(fields.get("m_Script"))
        # A subclass saves its base's field, so the source of most scripts need not be read.
        kinds = script and [kind for kind in COMPONENTS.values() if isinstance(fields.get(kind.field), dict)]
        if kinds and script not in self._by_script:
            self._by_script[script] = self._subclass(script, kinds)
        return self._by_script.get(script)

    def _subclass(self, script: str, kinds: list[ComponentType]) -> tuple[ComponentType, str] | None:
        if not self._project or not (declaration := self._project.scripts.by_guid(script)):
            return None
        parts = self._project.scripts.lineage(declaration).parts()
        bases = {part.bases[0].rpartition(".")[2] for part in parts if part.bases}
        return next(((kind, declaration.short_name) for kind in kinds if kind.name in bases), None)


def _component(
    key: int, part: ScenePart, kind: ComponentType, subclass: str, place: _Place, locate: Locate
) -> Component:
    fields = part.fields
    text = fields.get(kind.field)
    reference = AssetRef(guid(text), file_id(text), 2) if file_id(text) else None
    idle = place.idle or _why_it_is_idle(kind, fields, subclass)
    throws = "" if idle or subclass else why_it_throws(kind, fields)
    asset = locate(reference.guid, ".asset") if reference and reference.file_id == MAIN_FILE_ID else None
    return Component(key, "/".join(place.names), kind, reference, asset, idle, throws, subclass, part.source)


def _why_it_is_idle(kind: ComponentType, fields: Fields, subclass: str) -> str:
    if fields.get("m_Enabled") == "0":
        return "it is disabled"
    if subclass:
        return ""
    lacks_asset = not kind.throws_without_asset and not file_id(fields.get(kind.field))
    switched_off = (f"{switch} is off" for switch in kind.switches if fields.get(switch) == "0")
    return next(switched_off, why_it_throws(kind, fields) if lacks_asset else "")


def why_it_throws(kind: ComponentType, fields: Fields) -> str:
    """Why the component would throw if it started. Empty if nothing is wrong."""
    if not file_id(fields.get(kind.field)):
        return f"it has no {kind.field}"
    return next((f"{trap} is saved as on" for trap in kind.traps if fields.get(trap) == "1"), "")


def _places(parts: SceneParts) -> dict[int, _Place]:
    """The path of each GameObject, and why it is inactive. One under a removed object is left out."""
    children: dict[int, list[int]] = {}
    for key, part in parts.items():
        if part.kind == "Transform" and key and part.owner in parts:
            children.setdefault(part.father, []).append(key)
    places: dict[int, _Place] = {}
    pending = [(0, _Place())]
    for transform, above in pending:
        for child in children.get(transform, ()):
            owner = parts[child].owner
            name, active = str(parts[owner].fields.get("m_Name", "")), parts[owner].fields.get("m_IsActive")
            reasons = {"0": f"{name} is inactive", "unknown": f"a part of the model {name} is inactive"}
            places[owner] = _Place((*above.names[-_LONGEST_NAME:], name), above.idle or reasons.get(str(active), ""))
            pending.append((child, places[owner]))
    return places


def finder_in(folder: Path | None) -> Locate:
    """Finds files by GUID in one folder, for a file that is outside any project."""
    beside = {read_guid(meta): meta.with_suffix("") for meta in folder.glob("*.meta")} if folder else {}
    return lambda wanted, *_: beside.get(wanted)
