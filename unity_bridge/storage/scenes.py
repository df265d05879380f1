"""Loads the assets that a scene's or prefab's components refer to."""

from collections import Counter
from copy import copy
from pathlib import Path
from typing import Any, Self

from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge.assets.origin import Model
from unity_bridge.project.components import COMPONENTS, Component, read_scene
from unity_bridge.project.project import Project
from unity_bridge.storage.io import load
from unity_bridge.unityyaml import UnityFile


class LoadedScene:
    def __init__(self, file: UnityFile, game_object: str | None = None) -> None:
        """With a `game_object`, such as `Orc` or `Enemies/Orc`, only the components on that one count."""
        self.file, self.path, self.project = file, file.path, Project.find(file.path)
        found, self.missing_prefabs = read_scene(file, self.project)
        self.components = [
            each for each in found if not game_object or f"/{each.game_object}".endswith(f"/{game_object}")
        ]
        if found and not self.components:
            choices = did_you_mean(game_object or "", (each.game_object for each in found))
            raise BridgeError(f"no GameObject {game_object!r} has a behaviour; {choices}", path=self.path)
        self._models: dict[Path, Model] = {}

    def named_components(self) -> dict[str, Component]:
        """By the name of the GameObject and, where that is not enough, the component's type and a number."""
        if not self.components:
            kinds = ", ".join(kind.name for kind in COMPONENTS.values())
            unseen = f" (the prefab {self.missing_prefabs[0]} in it is not on disk)" if self.missing_prefabs else ""
            raise BridgeError(
                f"this is not a Behaviour asset, and has none of the components {kinds}{unseen}",
                path=self.path,
                help="`unity-bridge show` lists the objects of any Unity file",
            )
        on_object, met, named = Counter(each.game_object for each in self.components), Counter[str](), {}
        for each in self.components:
            name = each.game_object if on_object[each.game_object] == 1 else f"{each.game_object} {each.type.name}"
            met[name] += 1
            named[name if met[name] == 1 else f"{name} {met[name]}"] = each
        return named

    def running_components(self) -> dict[str, Component]:
        """The components that would start, by name."""
        named = self.named_components().items()
        return {name: each for name, each in named if not (each.idle or each.throws or each.subclass)}

    def running_models(self) -> dict[str, Model]:
        return {name: self.model(each) for name, each in self.running_components().items()}

    def with_subclasses(self) -> Self:
        """A copy for a run of the C#, in which the project's subclasses of the three components run too."""
        scene = copy(self)
        scene.components = [each._replace(subclass="") if each.asset else each for each in self.components]
        return scene

    def facts(self, component: Component) -> dict[str, Any]:
        """What `--format json` says of a component."""
        states = {key: getattr(component, key) or None for key in ("idle", "throws", "subclass")}
        names = {"object": component.game_object, "component": component.type.name, "system": component.type.system}
        return {**names, "asset": self.asset_name(component), **states}

    def asset_name(self, component: Component) -> str | None:
        if component.asset is None:
            return None
        return self.project.asset_path(component.asset) if self.project else component.asset.name

    def model(self, component: Component) -> Model:
        name, system, field = component.type.name, component.type.system, component.type.field
        user = f"the {field} of the {name} on {component.game_object}"
        if component.asset is None:
            guid, file_id = component.reference[:2] if component.reference else ("", 0)
            raise BridgeError(
                f"{user} is &{file_id} in {guid or 'this file'}, which is not the main object of an asset on disk",
                path=self.path,
                help="restore the asset and its .meta; if it is in a package, open the project in Unity once",
            )
        if component.asset not in self._models:
            self._models[component.asset] = load(component.asset, project=self.project)
        if self._models[component.asset].system != system:
            raise BridgeError(f"{user} is {self.asset_name(component)}, which is not a {field}", path=self.path)
        return self._models[component.asset]
