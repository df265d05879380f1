"""Puts the C# of the working tasks into a project, as an embedded package."""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.graph.working import WorkingTask
from pyruntime.schema import Asset, Script
from unity_bridge import files
from unity_bridge.project.assemblies import check_can_join_graph_assembly
from unity_bridge.project.behaviour_packages import WORKING_TASKS
from unity_bridge.project.changes import Changes
from unity_bridge.project.meta import derive_guid, meta_path
from unity_bridge.project.packages import TASKS_PACKAGE, read_json
from unity_bridge.project.project import Project

SOURCE = Path(__file__).with_name("working_tasks")
_RECEIPT = ".installed.json"  # Unity skips a name that starts with a dot.
_RECEIPT_VERSION = 1
_TASK_GUIDS = {f"Runtime/{name}.cs": guid for guid, name in WORKING_TASKS.items()}


class Installation(NamedTuple):
    folder: Path
    written: list[Path]
    kept: list[Path]
    """The files that the user has changed. They stay as they are."""


def install(project_path: StrPath = ".") -> Installation:
    """Installs or updates the working tasks. It is safe to repeat: a file that the user changed is never overwritten.

    Args:
        project_path: The Unity project's folder, or any path inside it.

    Returns:
        The package's `folder`, the files that were `written`, and the changed ones that were `kept`.
    """
    if not files.exists(project_path):
        raise BridgeError("there is no such folder", path=project_path, help="name the Unity project's folder")
    project = Project(project_path)
    check_can_join_graph_assembly(project)
    folder = _destination(project)
    changes, receipt, kept = Changes(None), _read_receipt(folder / _RECEIPT), []
    changes.newline = project.newline
    changes.add_meta(folder / "Runtime", guid=derive_guid(f"Packages/{TASKS_PACKAGE}/Runtime"), folder=True)
    for source in (source for ending in ("json", "asmref", "cs") for source in sorted(SOURCE.rglob(f"*.{ending}"))):
        name = source.relative_to(SOURCE).as_posix()
        path, guid = folder / name, _TASK_GUIDS.get(name) or derive_guid(f"Packages/{TASKS_PACKAGE}/{name}")
        if changes.add_meta(path, guid=guid) != guid and name in _TASK_GUIDS:
            kept.append(meta_path(path))
        ours, current = files.read_bytes(source), files.existing_bytes(path)
        if current is not None and _digest(current) not in (_digest(ours), receipt.get(name)):
            kept.append(path)
            continue
        if current is None or _digest(current) != _digest(ours):
            changes.add_text(path, ours.decode(), replace=True)
        receipt[name] = _digest(ours)
    text = json.dumps({"version": _RECEIPT_VERSION, "sha256": receipt}, indent=2, sort_keys=True) + "\n"
    changes.add_text(folder / _RECEIPT, text, replace=True)
    return Installation(folder, sorted(changes.write()), kept)


def missing_tasks_notice(asset: Asset, project: Project) -> str | None:
    """What to tell someone who saves `asset` into a project that lacks working tasks that it uses."""
    used = {entry.script for entry in asset.stored if isinstance(entry, WorkingTask)}
    missing = sorted(script.short_name for script in used if not _has(project, script))
    if not missing:
        return None
    return (
        f"{asset.name} uses {', '.join(missing)}, which this Unity project lacks; "
        f'add the working tasks with: unity-bridge install "{project.root}"'
    )


def _has(project: Project, script: Script) -> bool:
    usual = project.root / "Packages" / TASKS_PACKAGE / "Runtime" / f"{script.short_name}.cs"  # Spares a search.
    return (project.guid_of(usual) == script.guid and usual.exists()) or bool(project.path_of(script.guid, ".cs"))


def _destination(project: Project) -> Path:
    packages = project.root / "Packages"
    found = project.packages.folders.get(TASKS_PACKAGE)
    folder = found if found and found.parent == packages else packages / TASKS_PACKAGE
    for name, guid in _TASK_GUIDS.items():
        if (copy := project.path_of(guid, ".cs")) and files.real_path(copy) != files.real_path(folder / name):
            raise BridgeError(
                "the project has this task already, and a second copy would not compile; nothing was written",
                path=copy,
                help=f"keep using that copy, or remove it and its siblings to install into Packages/{TASKS_PACKAGE}",
            )
    return folder


def _read_receipt(path: Path) -> dict[str, str]:
    """The digest of each file as it was installed, which tells an older version from the user's own edit."""
    match read_json(path):
        case {"version": int(version)} if version > _RECEIPT_VERSION:
            raise BridgeError("a newer unity-bridge installed these tasks", path=path, help="upgrade unity-bridge")
        case {"sha256": dict(digests)}:
            return digests
    return {}  # Every file that differs then counts as the user's.


def _digest(data: bytes) -> str:
    """A hash that ignores line endings and a byte order mark, which version control and editors change."""
    return sha256(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()
