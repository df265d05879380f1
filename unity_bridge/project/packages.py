"""Where a project's packages are on disk."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.folders import is_skipped

TASKS_PACKAGE = "com.unity-bridge.tasks"
MANIFEST = "Packages/manifest.json"
_WITHOUT_FILES = ("com.unity.modules.", "com.unity.feature.")
_VERSION = r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:[-+][\w.+-]*?)?"


class Packages(NamedTuple):
    folders: dict[str, Path]
    """By package name."""
    missing: dict[str, str]
    """The packages that the project uses but that are not on disk, each with the reason."""
    stale: dict[str, str]
    """Those of `folders` whose cached copy may not be the one that Unity will use, each with the reason."""


class _Demand(NamedTuple):
    """The version of a package that another depends on."""

    version: Any
    is_locked: bool


def find_packages(root: Path) -> Packages:
    """Finds a project's packages. An embedded one wins over a `file:` one, and that over one in the cache."""
    manifest, locked = _dependencies(root / MANIFEST), _dependencies(root / "Packages/packages-lock.json")
    folders = {name: copies[0] for name, copies in _packages_in(root / "Packages").items()}
    missing = {} if manifest is not None else {MANIFEST: "it is absent or is not valid JSON"}
    cached = _packages_in(root / "Library/PackageCache")
    # Only the lock file tells a dependency's dependency from a package that was removed.
    # Its entries of depth 0 repeat the manifest, which may have dropped them since.
    kept = (name for name, entry in (locked or {}).items() if manifest is None or _get(entry, "depth") != 0)
    indirect = cached if locked is None else kept
    asked, names = manifest or {}, list(dict.fromkeys([*folders, *indirect, *(manifest or ())]))
    demands: dict[str, list[_Demand]] = {}
    from_cache = []
    for name in names:
        entry = _get(locked, name)
        version = asked.get(name, _get(entry, "version"))
        if name not in folders and not name.startswith(_WITHOUT_FILES):
            local = _local_folder(root, str(version))
            if local and files.is_folder(local):
                folders[name] = local
            elif local:
                missing[name] = f"there is no folder {local}"
            elif name in cached:
                folders[name] = _current_copy(cached[name], entry or {"version": version})
                from_cache.append(name)
            else:
                missing[name] = "it is not in Library/PackageCache"
        for other, demand in _demands_of(folders.get(name), entry).items():
            demands.setdefault(other, []).append(demand)
            if other not in names:
                names.append(other)
    reasons = {
        name: _why_stale(folders[name], asked.get(name), _get(locked, name), demands.get(name, []))
        for name in from_cache
    }
    return Packages(folders, missing, {name: reason for name, reason in reasons.items() if reason})


def _demands_of(folder: Path | None, entry: Any) -> dict[str, _Demand]:
    """What a package depends on, by its own description and by its entry in the lock file."""
    recorded = _get(entry, "dependencies")
    recorded = recorded if isinstance(recorded, dict) else {}
    described = (_dependencies(folder / "package.json") if folder else None) or {}
    return {name: _Demand(version, recorded.get(name) == version) for name, version in (recorded | described).items()}


def _why_stale(folder: Path, asked: Any, entry: Any, demands: list[_Demand]) -> str:
    """Why the cached copy may not be the one that the manifest and the lock file call for. Empty if it is."""
    description = read_json(folder / "package.json")
    has, wanted = _get(description, "version"), _get(entry, "version") or asked
    # The editor fixes the version of its own packages, and one package can raise that of another.
    is_raised = _is_older(asked, wanted) and any(demand.version == wanted for demand in demands)
    if asked not in (None, wanted) and not is_raised and _get(entry, "source") != "builtin":
        return f"the manifest asks for {asked} and the lock file for {wanted}"
    for demand in demands:
        if not demand.is_locked and _is_older(has, demand.version):
            return f"Library/PackageCache has {has}, and another package asks for {demand.version}"
    if wanted is None:
        return ""
    if named := re.fullmatch(rf"(?:file:.*-)??({_VERSION})(?:\.tgz|\.tar\.gz)?", str(wanted)):
        return "" if has == named[1] else f"Library/PackageCache has {has} in place of {named[1]}"
    commit = str(_get(entry, "hash") or str(wanted).partition("#")[2])
    mark = folder.name.partition("@")[2] or str(_get(description, "_fingerprint") or "")
    return "" if mark and commit.startswith(mark) else "its copy in Library/PackageCache may be of another revision"


def _is_older(version: Any, other: Any) -> bool:
    """False unless both are version numbers."""
    first, second = (re.fullmatch(_VERSION, str(text)) for text in (version, other))
    return bool(first and second and [*map(int, first.groups())] < [*map(int, second.groups())])


def _local_folder(root: Path, version: str) -> Path | None:
    """The folder of a `file:` entry. None for a tarball or a Git repository, which Unity unpacks into the cache."""
    place = version.removeprefix("file:")
    if place == version or place.partition("#")[0].partition("?")[0].endswith((".tgz", ".tar.gz", ".git")):
        return None
    return Path(os.path.normpath(root / "Packages" / place.removeprefix("//").replace("\\", "/")))


def _current_copy(copies: list[Path], locked: Any) -> Path:
    """The cached copy that best fits the lock file, since stale versions can remain in the cache."""

    def likelihood(folder: Path) -> tuple[bool, bool, float]:
        commit = folder.name.partition("@")[2]
        return (
            bool(commit) and str(_get(locked, "hash")).startswith(commit),
            _get(read_json(folder / "package.json"), "version") == _get(locked, "version"),
            folder.stat().st_mtime,
        )

    return max(copies, key=likelihood) if len(copies) > 1 else copies[0]


def _packages_in(parent: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for description in sorted(parent.glob("*/package.json")):
        folder = description.parent
        if not is_skipped(folder.name, folder=True):
            name = _get(read_json(description), "name") or folder.name.partition("@")[0]
            found.setdefault(str(name), []).append(folder)
    return found


def _dependencies(path: Path) -> dict[str, Any] | None:
    """None if the file is absent or malformed."""
    listed = None if (document := read_json(path)) is None else document.get("dependencies", {})
    return listed if isinstance(listed, dict) else None


def _get(mapping: Any, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, dict) else None


def read_json(path: Path) -> dict[str, Any] | None:
    """The object in a JSON file, or None: one damaged file must not stop work on the rest of the project."""
    from unity_bridge.project.json_document import parse_json  # Most small runs do without it.

    try:
        document = parse_json(files.read_bytes(path)).data
    except BridgeError:
        return None
    return document if isinstance(document, dict) else None
