"""The files that one server may touch, and the assets that it has open."""

import os
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.editor.drafts import Draft
from unity_bridge.editor.open_asset import OpenAsset
from unity_bridge.project.project import Project, find_root
from unity_bridge.systems import system_of
from unity_bridge.validation.behaviour_files import load_if_model
from unity_bridge.validation.discovery import discover, may_be_a_model

_ABOVE_SCENARIOS = "", "*/", "Assets/*/"


class Workspace:
    """Reaches the Unity project around a path. Outside a project, it reaches the folder, or the file's folder."""

    def __init__(self, path: StrPath) -> None:
        is_folder = files.is_folder(path)
        self._folder = files.absolute(path) if is_folder else files.absolute(path).parent
        self.root = find_root(self._folder) or self._folder
        self.project = Project.find(self.root)
        self.open_assets: dict[Path, OpenAsset] = {}
        self._is_project_fresh = not is_folder  # An asset that is named is read now, for the first page.
        self.first = None if is_folder else files.relative(path, self.root)
        """The asset that was named, if any."""
        if self.first:
            self.asset(self.first)

    def locate(self, name: str) -> Path:
        """The file at this path from the root. Neither `..` nor a link can lead out."""
        path = Path(os.path.normpath(self.root / name))
        if "\0" in name or not files.real_path(path).is_relative_to(files.real_path(self.root)):
            raise BridgeError(f"{name!r} leads out of {self.root}", help="start an editor where the file really is")
        return path

    def located(self, error: BridgeError) -> str:
        """The error's message, after its line and its path from the root if it has those."""
        where = f"{files.relative(error.path, self.root)}:{error.line}: " if error.path and error.line else ""
        return where + error.message

    def asset(self, name: str) -> OpenAsset:
        path = self.locate(name)
        if (key := files.real_path(path)) not in self.open_assets:
            self.open_assets[key] = OpenAsset(path, self.project)
        return self.open_assets[key]

    def load_page(self, name: str) -> OpenAsset:
        """The asset for a page that has just been loaded, which is the time to see the project's new scripts."""
        if not self._is_project_fresh:
            self.project = Project.find(self.root)
        self._is_project_fresh = False
        if (asset := self.asset(name)).project is not self.project:
            asset.refresh(self.project)
        return asset

    def listing(self) -> list[dict[str, Any]]:
        """The assets under the folder that was named, or under the root."""
        found = []
        for path in discover([self.root if self.first else self._folder], lambda path: False):
            with suppress(BridgeError):
                name = files.relative(path, self.root)
                if may_be_a_model(path) and (kind := self._kind(self.locate(name))):
                    found.append({"path": name, "kind": kind, "unsaved": Draft(Path(path)).exists()})
        return found

    def new_scenario(self, name: str) -> str:
        """A free path in the project's folder of scenarios, under a name by which `coverage` knows the asset."""
        found = (path for above in _ABOVE_SCENARIOS for path in sorted(self.root.glob(f"{above}[Ss]cenarios")))
        folder = next(filter(files.is_folder, found), self.root / "scenarios")
        paths = (folder / (f"{name}.{number}.yaml" if number > 1 else f"{name}.yaml") for number in count(1))
        return files.relative(next(filterfalse(files.exists, paths)), self.root)

    def close(self) -> None:
        for asset in self.open_assets.values():
            asset.close()

    def _kind(self, path: Path) -> str | None:
        try:
            model = load_if_model(path, self.project)
        except BridgeError:
            return "Unreadable"
        return system_of(model).structure(model).kind if model else None
