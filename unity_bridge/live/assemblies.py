"""A project's compiled assemblies, and whether they are those of its scripts."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.live.cache import stamps
from unity_bridge.live.engines import ENGINE_FILE
from unity_bridge.live.errors import SetUpError
from unity_bridge.live.options import COMPILED
from unity_bridge.project.assemblies import PREDEFINED, assembly_of
from unity_bridge.project.project import Project

_COMPILED_FIRST = ("Assets/Plugins/", "Assets/Standard Assets/", "Assets/Pro Standard Assets/")


def find_assemblies(project: Project | None, folders: Sequence[StrPath]) -> dict[str, Path]:
    """Maps assembly names to files, the likeliest to have a class first. A later folder wins over an earlier."""
    for folder in folders:
        if not Path(folder).is_dir():
            raise SetUpError("there is no such folder of assemblies", path=folder)
    # A package can have a plug-in twice, as Newtonsoft.Json's has, with the one for special platforms further down.
    plug_ins = sorted(map(Path, project.guids.files(".dll")), key=lambda path: -len(path.parts)) if project else []
    places = [*([project.root / COMPILED] if project else ()), *folders]
    compiled = [path for place in places for path in sorted(files.real_path(place).glob("*.dll"))]
    found = {path.stem: path for path in (*plug_ins, *compiled) if not ENGINE_FILE.fullmatch(path.name)}
    order = sorted(found, key=lambda name: (not name.startswith("Behaviour."), name.startswith("Unity"), name))
    return {name: found[name] for name in order}


def refuse_stale(project: Project, assemblies: Mapping[str, Path]) -> None:
    """Raises if a script has changed since its assembly was compiled.

    A checkout or a copy changes times, so those count only for a script that the assembly's `.pdb` does not name.
    """
    compiled_at = {Path(path).stem: time for path, _, time in stamps(assemblies.values())}
    home = cache(lambda folder: _assembly_for(folder, project))
    symbols = cache(lambda name: files.read_or_empty(assemblies[name].with_suffix(".pdb")))
    scripts = (Path(path) for path in project.guids.files(".cs") if "PackageCache" not in path)
    for path, _, changed_at in stamps(scripts):
        if (name := home(Path(path).parent)) not in compiled_at or _has_checksum(symbols(name), path):
            continue
        if changed_at > compiled_at[name] or _has_name(symbols(name), path):
            raise SetUpError(
                f"this script has changed since {files.relative(assemblies[name])} was compiled, "
                "so a run would not be of today's code",
                path=files.relative(path),
                help="let Unity compile the project again; if the assemblies are copies, copy their .pdb files too",
            )


def _assembly_for(folder: Path, project: Project) -> str:
    """The assembly that Unity compiles a folder's scripts into."""
    name, path = assembly_of(folder / "Script.cs", project), f"{project.asset_path(folder)}/"
    if name != PREDEFINED:
        return name
    editor = "-Editor" if "/Editor/" in path else ""
    return name + editor + ("-firstpass" if path.startswith(_COMPILED_FIRST) else "")


def _has_checksum(symbols: bytes, script: str) -> bool:
    """Whether a `.pdb` has the script's checksum, with either line ending, since Git may have changed those."""
    if not symbols:
        return False
    saved = files.read_or_empty(script)
    unix = saved.replace(b"\r\n", b"\n")
    forms = saved, unix, unix.replace(b"\n", b"\r\n")
    return any(hashlib.new(kind, form).digest() in symbols for kind in ("sha256", "sha1") for form in forms)


def _has_name(symbols: bytes, script: str) -> bool:
    """A portable `.pdb` has a file's name after its length, and a Windows one after its folder."""
    name = os.fsencode(files.portable(Path(script).name))
    return any(before + name in symbols for before in (bytes([len(name) % 256]), b"\\"))
