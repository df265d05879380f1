"""Compiles the engine stand-in on first use, and keeps it in the user's cache."""

import os
import sys
import tempfile
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.conformance.toolchain import Runtime, SetUpError, compile_library, compiler

ASSEMBLY = "UnityEngine.CoreModule.dll"

_OWN_SOURCES = Path(__file__).with_name("csharp")


def stand_in(runtime: Runtime, engine_sources: Iterable[StrPath] = ()) -> Path:
    """The compiled stand-in, with the user's own `.cs` files and folders in it."""
    sources = [source for place in (_OWN_SOURCES, *engine_sources) for source in _sources_in(Path(place))]
    digest = blake2b(b"\0".join([runtime.encode(), *map(files.read_bytes, sources)]), digest_size=10)
    target = _cache_folder() / f"engine-{digest.hexdigest()}" / ASSEMBLY
    if not files.exists(target):
        command = compiler(runtime)
        with files.os_errors(target.parent, "write to the cache (set UNITY_BRIDGE_CACHE to move it)"):
            target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            compile_library(command, Path(scratch, ASSEMBLY), sources)
            files.write_bytes(target, files.read_bytes(Path(scratch, ASSEMBLY)))
    return target


def _sources_in(place: Path) -> list[Path]:
    place = files.real_path(place)
    sources = sorted(place.rglob("*.cs")) if place.is_dir() else [place]
    if not sources:
        raise SetUpError("this folder has no .cs file", path=place)
    return sources


def _cache_folder() -> Path:
    if chosen := os.environ.get("UNITY_BRIDGE_CACHE"):
        return files.real_path(chosen)
    variable, usual = {"win32": ("LOCALAPPDATA", "AppData/Local"), "darwin": ("XDG_CACHE_HOME", "Library/Caches")}.get(
        sys.platform, ("XDG_CACHE_HOME", ".cache")
    )
    return files.real_path(os.environ.get(variable) or Path.home() / usual) / "unity-bridge"
