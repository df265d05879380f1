"""The assets that a measurement of coverage is about."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.analysis.coverage_report import AssetCoverage
from unity_bridge.analysis.targets import Targets
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.project.project import Project, find_root
from unity_bridge.runner import runnable
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.targets import Signal
from unity_bridge.validation.discovery import discover, may_be_our_json
from unity_bridge.validation.settings import Globs

if TYPE_CHECKING:
    from unity_bridge.storage.scenes import LoadedScene


class Sources:
    def __init__(self, paths: Iterable[StrPath], exclude: Sequence[str] = (), base: Path | None = None) -> None:
        """The patterns of `exclude` start from `base`, or from the working folder."""
        found = discover(paths, Globs(base or Path.cwd(), tuple(exclude)).match)
        endings = (".asset", ".b3", ".json")
        self.paths = {path: is_named for path, is_named in found.items() if is_named or path.lower().endswith(endings)}
        self.problems: list[str] = []
        self._project_at = cache(Project)

    def __iter__(self) -> "Iterator[Model | LoadedScene]":
        """A file that was named must be readable. One in a folder is a problem if it is ours and is not."""
        for path, is_named in self.paths.items():
            try:
                if subject := runnable(path) if is_named else self._found(path):
                    yield subject
            except BridgeError as error:
                if is_named:
                    raise
                self.problems.append(str(error.at(path)))

    def measured(self, model: Model, signals: Mapping[Signal, int] | None) -> AssetCoverage:
        """`signals` is None for an asset that nothing ran."""
        targets = Targets(model, self._project(model.path))
        return AssetCoverage(model, targets, signals or {}, was_run=signals is not None)

    def _found(self, path: str) -> Model | None:
        if not files.is_file(path):
            return None
        data, ending = files.read_bytes(path), Path(path).suffix.lower()
        if ending == ".json" and not may_be_our_json(data):
            return None
        try:
            return from_bytes(data, path, self._project(path))
        except NotAModelError:
            return None
        except BridgeError:
            if ending != ".asset" or any(guid.encode() in data for guid in ASSET_SYSTEMS.values()):
                raise
            return None

    def _project(self, path: StrPath | None) -> Project | None:
        """One for all of a project's assets, so that its scripts are indexed and parsed once."""
        return self._project_at(root) if path and (root := find_root(path)) else None
