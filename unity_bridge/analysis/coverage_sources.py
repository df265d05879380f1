"""The assets that a measurement of coverage is about."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from pyruntime.errors import BridgeError, StrPath
from unity_bridge.analysis.coverage_report import AssetCoverage
from unity_bridge.analysis.targets import Targets
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import Project, find_root
from unity_bridge.runner import runnable
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.targets import Signal
from unity_bridge.validation.behaviour_files import load_if_model
from unity_bridge.validation.discovery import discover_models
from unity_bridge.validation.settings import Globs


def models_in(subject: Model | LoadedScene) -> Iterable[Model]:
    return subject.running_models().values() if isinstance(subject, LoadedScene) else [subject]


class Sources:
    def __init__(self, paths: Iterable[StrPath], exclude: Sequence[str] = (), base: Path | None = None) -> None:
        """The patterns of `exclude` start from `base`, or from the working folder."""
        self.paths = discover_models(paths, Globs.of(exclude, base).match)
        self.errors: list[BridgeError] = []
        self._project_at = cache(Project)

    def __iter__(self) -> Iterator[Model | LoadedScene]:
        """Loads each file. One that was named raises if it is unreadable; one in a folder goes into `errors`."""
        for path, is_named in self.paths.items():
            try:
                if model := load_if_model(path, self._project(path)):
                    yield model
                elif is_named:
                    yield runnable(path)
            except BridgeError as error:
                if is_named:
                    raise
                self.errors.append(error.at(path))

    def measured(self, model: Model, signals: Mapping[Signal, int] | None) -> AssetCoverage:
        """`signals` is None for an asset that nothing ran."""
        targets = Targets(model, self._project(model.path))
        return AssetCoverage(model, targets, signals or {}, was_run=signals is not None)

    def _project(self, path: StrPath | None) -> Project | None:
        """The project of a path. It is cached, so that its scripts are indexed and parsed only once."""
        return self._project_at(root) if path and (root := find_root(path)) else None
