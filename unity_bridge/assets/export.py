"""Puts a model on disk as the editor would have: the file, its `.meta`, and any folders with theirs."""

import warnings
from pathlib import Path

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.origin import origin_of
from unity_bridge.assets.writer import write_asset
from unity_bridge.files import is_folder
from unity_bridge.project.changes import Changes
from unity_bridge.project.project import Project
from unity_bridge.systems import Model


class ProjectWarning(UserWarning):
    """The asset was saved, but the project lacks something that it needs."""


def export_asset(model: Model, path: StrPath, project: Project | None, *, overwrite: bool) -> None:
    if not isinstance(model, Asset):
        raise BridgeError(f"a {type(model).__name__} cannot be saved as a Unity asset")
    if project and Path(path).parts[0] == "Assets" and not is_folder("Assets"):
        raise BridgeError(
            "this would start a second Assets folder inside the project, and Unity would not import it",
            help=f"a path starts from the working folder, so run this in {project.root}, or give the whole path",
        )
    changes, name = Changes(project), model.name
    if not origin_of(model).has_unity_text and (not name or (project and project.asset_path(path))):
        model.name = Path(path).stem
    try:
        file = write_asset(model, project)
        if project is None:
            changes.newline = file.newline
        changes.add_meta(path)
        _write(model, path, file.to_bytes(), changes, overwrite=overwrite)
    except BridgeError:
        model.name = name
        raise
    if project and model.system == "graph" and project.asset_path(path):
        from unity_bridge.project.install import missing_tasks_notice

        if notice := missing_tasks_notice(model, project):
            warnings.warn(notice, ProjectWarning, stacklevel=3)


def export_file(model: Model, path: StrPath, data: bytes, project: Project | None, *, overwrite: bool) -> None:
    """A file in any other format gets a `.meta` only where Unity imports it."""
    changes = Changes(project)
    if project and project.imports(path):
        changes.add_meta(path)
    _write(model, path, data, changes, overwrite=overwrite)


def _write(model: Model, path: StrPath, data: bytes, changes: Changes, *, overwrite: bool) -> None:
    known_files = origin_of(model).known_files
    known_files.check(path, data, may_replace_others=overwrite)
    changes.add(path, data, replace=True)
    changes.write()
    known_files.remember(path, data)
    model.path = model.path or path
