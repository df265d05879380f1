"""`show`: a model, a scene or a file as text."""

import os
from typing import TYPE_CHECKING, Any

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from unity_bridge.assets.origin import Model
from unity_bridge.storage.io import load_any
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.escaping import joined
from unity_bridge.structure.wording import class_name, paths_around, section
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile

if TYPE_CHECKING:
    from unity_bridge.project.components import Component
    from unity_bridge.storage.scenes import LoadedScene


def show(subject: Model | UnityFile | StrPath) -> str:
    """Returns an outline of a model or a file, as `unity-bridge show` prints it.

    Args:
        subject: A model, a `UnityFile`, or the path of either. A model is shown in a designer's terms, a scene or
            prefab as its hierarchy, and any other Unity file as its objects and their references.
    """
    if isinstance(subject, str | os.PathLike):
        subject = load_any(subject)
    if isinstance(subject, UnityFile):
        return show_file(subject)[0]
    system = system_of(subject)
    with paths_around(subject.path):
        return joined(system.outline(subject) if system.outline else _outline(system.structure(subject)))


def show_scene(scene: "LoadedScene") -> tuple[str, dict[str, Any]]:
    """Returns the outlines of a scene's behaviours, as text and as JSON. The text shows a shared asset once."""
    described, lines, shown = [], [], set()
    for component in scene.named_components().values():
        try:
            outline = show(scene.model(component)).split("\n") if component.reference else []
        except BridgeError as error:
            outline = [f"cannot be shown: {error.message}"]
        described.append(scene.facts(component) | {"outline": outline})
        lines += component_lines(scene, component, ["(as above)"] if component.asset in shown else outline)
        shown |= {component.asset} - {None}
    return "\n".join(lines), {"path": str(scene.path), "components": described, "missingPrefabs": scene.missing_prefabs}


def state_of(component: "Component") -> list[str]:
    """Returns a line that says why the component does not run, or no lines if it does."""
    if component.idle or component.throws:
        return [
            f"does not start: {component.idle}" if component.idle else f"error: it throws, since {component.throws}"
        ]
    subclass = f"not run: it is the subclass {component.subclass}, whose C# may run it differently"
    return [subclass] if component.subclass else []


def component_lines(scene: "LoadedScene", component: "Component", body: list[str]) -> list[str]:
    heading = f"{component.game_object}: {component.type.name} {scene.asset_name(component) or ''}".rstrip()
    return [heading, *(f"  {line}" for line in (*state_of(component), *body))]


@collector_paused()
def show_file(file: UnityFile) -> tuple[str, bool]:
    """The outline, and whether the file may have components with assets for `show_scene`."""
    from unity_bridge.project.project import Project
    from unity_bridge.structure import objects
    from unity_bridge.structure.scene_names import ProjectAssets, SceneNames
    from unity_bridge.structure.scene_tree import has_hierarchy
    from unity_bridge.views import hierarchy

    names = SceneNames(file, ProjectAssets(Project.find(file.path)))
    if has_hierarchy(file):
        return joined(hierarchy.outline(names)), hierarchy.may_run_assets(names)
    return joined(objects.outline(file, names.assets.reference)), False


def _outline(structure: Structure) -> list[str]:
    notes = [note for element in structure.elements for note in element.pitfalls]
    for element in structure.elements:
        name = element.label if element.kind == "action" else ""
        unknown = (part for part in element.parts[:1] if part.unknown and element.kind != "option")
        notes += [f"{name or class_name(part)} has no Python class (script {part.script})" for part in unknown]
    return structure.outline() + section("notes", list(dict.fromkeys([*notes, *structure.notes])))
