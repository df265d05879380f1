"""Loads the assets that a scene's or prefab's components refer to."""

from pathlib import Path

from pyruntime.errors import BridgeError
from unity_bridge.assets.origin import Model
from unity_bridge.project.components import Component, read_scene
from unity_bridge.project.project import Project
from unity_bridge.storage.io import load
from unity_bridge.unityyaml import UnityFile


class LoadedScene:
    def __init__(self, file: UnityFile) -> None:
        self.file, self.project = file, Project.find(file.path)
        self.components, self.missing_prefabs = read_scene(file, self.project)
        self._models: dict[Path, Model] = {}

    def asset_name(self, component: Component) -> str | None:
        if component.asset is None:
            return None
        return self.project.asset_path(component.asset) if self.project else component.asset.name

    def model(self, component: Component) -> Model:
        name, system, field = component.type[:3]
        user = f"the {field} of the {name} on {component.game_object}"
        if component.asset is None:
            guid, file_id = component.reference[:2] if component.reference else ("", 0)
            raise BridgeError(
                f"{user} is &{file_id} in {guid or 'this file'}, which is not the main object of an asset on disk",
                path=self.file.path,
                help="restore the asset and its .meta; if it is in a package, open the project in Unity once",
            )
        if component.asset not in self._models:
            self._models[component.asset] = load(component.asset, project=self.project)
        if self._models[component.asset].system != system:
            raise BridgeError(f"{user} is {self.asset_name(component)}, which is not a {field}", path=self.file.path)
        return self._models[component.asset]
