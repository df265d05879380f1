"""The user's cache folder, which has what we compile and the adapted copies of assemblies."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from unity_bridge import files

_GAMES_KEPT = 40


def cache_folder(kind: str, *key: object) -> Path:
    """The cache's folder for this kind and key. It is made if need be."""
    folder = _root() / f"{kind}-{blake2b(ascii(key).encode(), digest_size=10).hexdigest()}"
    with files.os_errors(folder, "write to the cache (set UNITY_BRIDGE_CACHE to move it)"):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def game_folder(engine: Path, assemblies: Iterable[Path], *key: object) -> Path:
    """The folder for adapted copies of the assemblies. Each compilation gets a new one, so the oldest are removed."""
    folder = cache_folder("game", engine.name, stamps(assemblies), *key)
    with contextlib.suppress(OSError):  # Another process may be doing the same.
        folder.touch()
        for old in sorted(folder.parent.glob("game-" + "[0-9a-f]" * 20), key=os.path.getmtime)[:-_GAMES_KEPT]:
            shutil.rmtree(old)
    return folder


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """The path, size and modification time of each file that exists."""
    found = []
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            found.append((str(path), status.st_size, status.st_mtime_ns))
    return found


def _root() -> Path:
    if chosen := os.environ.get("UNITY_BRIDGE_CACHE"):
        return files.real_path(chosen)
    variable, usual = {"win32": ("LOCALAPPDATA", "AppData/Local"), "darwin": ("XDG_CACHE_HOME", "Library/Caches")}.get(
        sys.platform, ("XDG_CACHE_HOME", ".cache")
    )
    return files.real_path(os.environ.get(variable) or Path.home() / usual) / "unity-bridge"
