"""Puts a model on disk as the editor would have: the file, its `.meta`, and any folders with theirs."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.origin import Model, origin_of
from unity_bridge.assets.writer import write_asset
from unity_bridge.files import is_folder, real_path
from unity_bridge.project.changes import Changes
from unity_bridge.project.project import Project

if TYPE_CHECKING:
    from unity_bridge.assets.replacing.objects import EditorState


class ProjectWarning(UserWarning):
    """The asset was saved, but the project lacks something that it needs."""


def export_asset(
    model: Model,
    path: StrPath,
    project: Project | None,
    *,
    overwrite: bool,
    old: Model | None = None,
    editor_state: "EditorState | None" = None,
) -> None:
    """Writes an `.asset` and its `.meta`. `old` is the model in the file that a built one replaces."""
    if not isinstance(model, Asset):
        raise BridgeError(f"a {type(model).__name__} cannot be saved as a Unity asset")
    if project and Path(path).parts[0] == "Assets" and not is_folder("Assets") and project.root != Path.cwd():
        raise BridgeError(
            "this would start a second Assets folder inside the project, and Unity would not import it",
            help=f"a path starts from the working folder, so run this in {project.root}, or give the whole path",
        )
    changes, name, is_new = Changes(project), model.name, not origin_of(model).has_unity_text
    is_renamed = origin_of(model).format != "asset" or Path(model.path or "").stem != Path(path).stem
    if isinstance(old, Asset) and name == old.name:
        is_renamed = False
    if (is_new and not name) or (is_renamed and project and project.asset_path(path)):
        model.name = Path(path).stem
    try:
        replaced = None
        if isinstance(old, Asset):
            from unity_bridge.assets.replacing.objects import replacement

            replaced = replacement(model, old, project, editor_state)
        file = replaced.file if replaced else write_asset(model, project)
        if project is None:
            changes.newline = file.newline
        changes.add_meta(path)
        _write(model, path, file.to_bytes(), changes, overwrite=overwrite, may_recreate=False)
    except BridgeError:
        model.name = name
        raise
    if replaced:
        replaced.settle()
    if not is_new:
        model.name = name  # The new name is that of the copy. The model still stands for the file that it came from.
    if project and model.system == "graph" and project.asset_path(path):
        from unity_bridge.project.install import missing_tasks_notice

        if notice := missing_tasks_notice(model, project):
            warnings.warn(notice, ProjectWarning, stacklevel=3)


def export_file(model: Model, path: StrPath, data: bytes, project: Project | None, *, overwrite: bool) -> None:
    """Writes a file that is not an `.asset`. It gets a `.meta` only where Unity imports it."""
    changes = Changes(project)
    if is_imported := bool(project and project.imports(path)):
        changes.add_meta(path)
    is_source = origin_of(model).format is not None and real_path(model.path or "") == real_path(path)
    _write(model, path, data, changes, overwrite=overwrite, may_recreate=not (is_imported or is_source))


def _write(model: Model, path: StrPath, data: bytes, changes: Changes, *, overwrite: bool, may_recreate: bool) -> None:
    with origin_of(model).known_files.replacing(path, data, may_replace_others=overwrite, may_recreate=may_recreate):
        changes.add(path, data, replace=True)
        changes.write()
    model.path = model.path or path
