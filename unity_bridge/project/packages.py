"""Where a project's packages are on disk."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.folders import is_skipped

TASKS_PACKAGE = "com.unity-bridge.tasks"
MANIFEST = "Packages/manifest.json"
_WITHOUT_FILES = ("com.unity.modules.", "com.unity.feature.")


class Packages(NamedTuple):
    folders: dict[str, Path]
    """By package name."""
    missing: dict[str, str]
    """The packages that the project uses but that are not on disk, each with the reason."""


def find_packages(root: Path) -> Packages:
    """An embedded package wins over a `file:` one, and that over one in the cache."""
    manifest, locked = _dependencies(root / MANIFEST), _dependencies(root / "Packages/packages-lock.json")
    folders = {name: copies[0] for name, copies in _packages_in(root / "Packages").items()}
    missing = {} if manifest is not None else {MANIFEST: "it is absent or is not valid JSON"}
    wanted = {name: _get(entry, "version") for name, entry in (locked or {}).items()} | (manifest or {})
    cached = _packages_in(root / "Library/PackageCache")
    # Only the lock file tells a dependency's dependency from a package that was removed.
    for name, version in (wanted if locked is not None else dict.fromkeys(cached) | wanted).items():
        if name in folders or name.startswith(_WITHOUT_FILES):
            continue
        local = _local_folder(root, str(version))
        if local and files.is_folder(local):
            folders[name] = local
        elif local:
            missing[name] = f"there is no folder {local}"
        elif name in cached:
            folders[name] = _current_copy(cached[name], _get(locked, name) or {"version": version})
        else:
            missing[name] = "it is not in Library/PackageCache"
    return Packages(folders, missing)


def _local_folder(root: Path, version: str) -> Path | None:
    """A `file:` entry can also name a tarball or a Git repository, which Unity unpacks into the cache."""
    place = version.removeprefix("file:")
    if place == version or place.partition("#")[0].partition("?")[0].endswith((".tgz", ".tar.gz", ".git")):
        return None
    return Path(os.path.normpath(root / "Packages" / place.removeprefix("//").replace("\\", "/")))


def _current_copy(copies: list[Path], locked: Any) -> Path:
    """Stale versions can remain in the cache."""

    def likelihood(folder: Path) -> tuple[bool, bool, float]:
        commit = folder.name.partition("@")[2]
        return (
            bool(commit) and str(_get(locked, "hash")).startswith(commit),
            _get(_read_json(folder / "package.json"), "version") == _get(locked, "version"),
            folder.stat().st_mtime,
        )

    return max(copies, key=likelihood) if len(copies) > 1 else copies[0]


def _packages_in(parent: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for description in sorted(parent.glob("*/package.json")):
        folder = description.parent
        if not is_skipped(folder.name, folder=True):
            name = _get(_read_json(description), "name") or folder.name.partition("@")[0]
            found.setdefault(str(name), []).append(folder)
    return found


def _dependencies(path: Path) -> dict[str, Any] | None:
    document = _read_json(path)
    listed = document.get("dependencies", {}) if isinstance(document, dict) else None
    return listed if isinstance(listed, dict) else None


def _get(mapping: Any, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, dict) else None


def _read_json(path: Path) -> Any:
    """None for a file that cannot be read: one damaged package must not stop work on the rest of the project."""
    import json  # Most small runs do without it.

    try:
        return json.loads(files.read_text(path))
    except (BridgeError, ValueError, RecursionError):
        return None
