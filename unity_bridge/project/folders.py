"""Walks folders as Unity's importer does."""

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import StrPath
from unity_bridge import files

MADE_BY_UNITY = ("Library", "Temp", "Logs", "obj", "UserSettings")
"""The folders beside Assets that hold nothing of the user's."""

IMPORTED_WHOLE = (".androidlib", ".androidpack", ".bundle", ".framework", ".plugin", ".xcframework")
"""Unity takes such a folder for one plug-in, and makes no `.meta` inside it."""

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT


class Folder(NamedTuple):
    prefix: str
    """The folder's path, with a final separator."""
    names: list[str]
    """Of all that is in it, sorted; skipped names too."""


def is_skipped(name: str, *, folder: bool = False) -> bool:
    """Whether Unity ignores a file or folder of this name."""
    lower = name.lower()
    return name.startswith(".") or name.endswith("~") or lower == "cvs" or (not folder and lower.endswith(".tmp"))


def is_generated(folder: str) -> bool:
    """Whether this is one of the folders that Unity makes beside Assets, such as Library."""
    parent, name = os.path.split(folder)
    return name in MADE_BY_UNITY and files.is_folder(Path(parent, "Assets")) and not files.exists(f"{folder}.meta")


def walk(roots: Iterable[StrPath], enters: Callable[[str], bool] = lambda _: True) -> Iterator[Folder]:
    """Each folder that Unity imports, once. Links are followed last, so a folder is met under its own path."""
    seen: set[str] = set()
    starts = deque(os.fspath(root) for root in roots)
    while starts:
        start = starts.popleft()
        pending = deque([(start, os.path.realpath(start))])
        while pending:
            path, real = pending.popleft()
            if real in seen:
                continue
            seen.add(real)
            names, children = _list(path)
            yield Folder(path + os.sep, names)
            for child in children:
                if not enters(child.path):
                    continue
                if not _is_link(child):
                    pending.append((child.path, real + os.sep + child.name))
                elif not (real + os.sep).startswith(os.path.realpath(child).rstrip(os.sep) + os.sep):
                    starts.append(child.path)  # A link to a folder above it would lead out of the project, and back.


def _list(path: str) -> tuple[list[str], list[os.DirEntry[str]]]:
    try:
        with os.scandir(path) as listing:
            entries = list(filter(_can_be_imported, listing))
    except OSError:
        return [], []
    folders = [entry for entry in entries if _is_imported_folder(entry)]
    return sorted([entry.name for entry in entries]), sorted(folders, key=lambda entry: entry.name)


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Whether it is a symbolic link or a junction, which is the usual link to a folder on Windows."""
    return entry.is_symlink() or (
        os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION
    )


def _can_be_imported(entry: os.DirEntry[str]) -> bool:
    """False for a named pipe or a device, since reading one could wait for ever."""
    return entry.is_file(follow_symlinks=False) or entry.is_symlink() or entry.is_dir()


def _is_imported_folder(entry: os.DirEntry[str]) -> bool:
    try:
        if not entry.is_dir() or is_skipped(entry.name, folder=True):
            return False
        return os.name != "nt" or not getattr(entry.stat(), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    except OSError:  # A link that leads to itself.
        return False
