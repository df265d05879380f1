"""The files that can use something, and their bytes."""

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.folders import is_generated, is_skipped, walk
from unity_bridge.project.meta import binary_guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml.errors import LFS_POINTER
from unity_bridge.validation.discovery import without_metas

_MEDIA = """
    .png .jpg .jpeg .tga .psd .psb .tif .tiff .exr .hdr .gif .bmp .dds .svg .ase .aseprite .fbx .obj .blend .dae .glb
    .wav .mp3 .ogg .aif .aiff .flac .bank .mp4 .mov .webm .ttf .otf .pdf .zip .unitypackage .so .a .aar .dylib .pdb .mdb
"""
_CANNOT_REFER = frozenset(_MEDIA.split())
_SERIALIZED = frozenset((".asset", ".unity", ".prefab", ".mat", ".anim", ".controller", ".playable", ".preset"))
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_HEAD = 512


class Source(NamedTuple):
    path: str
    form: Literal["unity", "meta", "csharp", "text", "binary", "unread"]
    data: bytes
    """Text is in UTF-8. For an `unread` file, the reason."""


def project_around(paths: Sequence[StrPath]) -> Project | None:
    """The one project that the paths are in, or else that of the working folder."""
    for path in paths:
        with files.os_errors(path, "read the file"):
            os.stat(path)  # noqa: PTH116 - Path("") would be the working folder
    found = {project.root: project for path in paths or ["."] if (project := Project.find(path))}
    if len(found) > 1:
        raise BridgeError(f"the paths are in {len(found)} Unity projects", help="give one project at a time")
    return next(iter(found.values()), None)


def own_folders(project: Project) -> list[Path]:
    """The folders that the team edits. Registry packages are left out, since they cannot refer to the project."""
    packages = (top for top in project.packages.folders.values() if not top.is_relative_to(project.root / "Library"))
    return [project.root / "Assets", project.root / "ProjectSettings", *packages]


def paths_under(tops: Iterable[StrPath], project: Project | None) -> list[str]:
    """The absolute path of each file that Unity imports, once. A project's root stands for its own folders."""
    given = list(map(files.absolute, without_metas(tops)))
    if project and project.root in given:
        given = [*own_folders(project), *(top for top in given if top != project.root)]
    found = [str(top) for top in given if files.is_file(top)]
    folders = list(walk(filter(files.is_folder, given), lambda folder: not is_generated(folder)))
    found += [prefix + name for prefix, names in folders for name in names if not is_skipped(name)]
    walked = {prefix[:-1] for prefix, _ in folders}
    return [path for path in dict.fromkeys(found) if path not in walked]


def read_all(paths: Iterable[str]) -> Iterator[Source]:
    """Reads the files one at a time. It skips images, sounds, models and others that cannot refer to anything."""
    for path in paths:
        if (ending := path[path.rfind(".") :].lower()) not in _CANNOT_REFER:
            try:
                if source := _read(path, ending):
                    yield source
            except OSError as error:
                if not files.is_folder(path):
                    yield Source(path, "unread", str(error.strerror).encode())


def _read(path: str, ending: str) -> Source | None:
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123 - making a Path costs more than the call
        head = stream.read(_HEAD)
        if head.startswith(LFS_POINTER) and (ending in _SERIALIZED or ending in (".cs", ".dll")):
            return Source(path, "unread", b"it is a Git LFS pointer, so run `git lfs pull`")
        is_binary = b"\0" in head and not head.startswith(_UTF16)
        if is_binary and ending not in _SERIALIZED and ending != ".dll":
            return None
        if len(head) == _HEAD:
            stream.seek(0)
        data = stream.readall() if len(head) == _HEAD else head
    if is_binary:
        return Source(path, "binary", data)
    if head.startswith(_UTF16):
        data = data.decode("utf-16", "replace").encode()
    if ending in (".cs", ".meta"):
        return Source(path, "csharp" if ending == ".cs" else "meta", data)
    return Source(path, "unity" if b"!u!" in data[:_HEAD] else "text", data)


def binary_has_guid(data: bytes, guid: str) -> bool:
    return binary_guid(guid) in data or binary_has_text(data, guid)


def binary_has_text(data: bytes, text: str) -> bool:
    """Whether a binary asset or a DLL holds the string. Both put its length first, and a DLL uses UTF-16."""
    if data.startswith(b"MZ"):
        wide = text.encode("utf-16-le", "replace")
        return bytes([(len(wide) + 1) % 256]) + wide in data
    narrow = text.encode(errors="replace")
    return len(narrow).to_bytes(4, "little") + narrow in data
