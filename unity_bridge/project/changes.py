"""Writes several files, with their folders and `.meta` files, such that all are written or none."""

import contextlib
import os
import re
from pathlib import Path

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.meta import derive_guid, meta_bytes, meta_path, read_guid
from unity_bridge.project.project import Project


class Changes:
    """Collects what is to be written. Nothing touches the disk before `write`."""

    def __init__(self, project: Project | None) -> None:
        self._project = project
        self.newline = project.newline if project else "\n"
        self._folders: list[Path] = []
        self._files: dict[Path, bytes] = {}
        self._guids: dict[Path, str] = {}

    def add(self, path: StrPath, data: bytes, *, replace: bool = False) -> None:
        """Adds a file, and the folders that it needs. One that exists is refused, unless `replace`."""
        if not replace and os.path.lexists(path):
            raise BridgeError("the file already exists; nothing was written", path=path, help="choose another name")
        for folder in reversed(files.absolute(path).parents):
            if folder not in self._folders and not os.path.lexists(folder):
                self._refuse_near_namesake(folder)
                self._folders.append(folder)
                if self._project and self._project.imports(folder):
                    self.add_meta(folder, folder=True)
        self._refuse_near_namesake(files.absolute(path))
        self._files[Path(path)] = data

    def add_text(self, path: StrPath, text: str, *, replace: bool = False) -> None:
        """As `add`, with the project's line endings."""
        self.add(path, re.sub(r"\r?\n", self.newline, text).encode(), replace=replace)

    def add_meta(self, path: StrPath, *, guid: str | None = None, folder: bool = False) -> str | None:
        """Adds a `.meta` for the path, unless it has one, which scenes may rely on. Returns the GUID in it."""
        meta, name = meta_path(files.absolute(path)), Path(path).name
        if os.path.lexists(meta):
            return read_guid(meta)
        guid = self._guids[meta] = guid or (self._project.new_guid(path) if self._project else derive_guid(name))
        streamed = bool(self._project and self._project.streams(path))
        self._files[meta] = meta_bytes(name, guid, folder=folder, streamed=streamed, newline=self.newline)
        return guid

    def write(self) -> list[Path]:
        """Returns the files that changed. One that already holds its bytes is left, or Unity would import it again."""
        before = {path: files.existing_bytes(path) for path in self._files}
        changed = [path for path in before if before[path] != self._files[path]]
        with contextlib.ExitStack() as undo:
            for path in sorted([*changed, *self._folders], key=self._write_order):
                if path in self._files:
                    files.write_bytes(path, self._files[path])
                    undo.callback(_restore, path, before[path])
                else:
                    with files.os_errors(path, "create the folder"):
                        path.mkdir(exist_ok=True)
                    undo.callback(_restore, path, None)
            undo.pop_all()
        if self._project:
            for meta, guid in self._guids.items():
                self._project.guids.add(meta, guid)
        return changed

    def _refuse_near_namesake(self, new: Path) -> None:
        if self._project and not os.path.lexists(new) and (other := files.namesake(new)):
            raise BridgeError(
                f"this differs only in case from {other!r}, so the two would collide on Windows and macOS",
                path=new,
                help="spell it the same, or choose another name; nothing was written",
            )

    def _write_order(self, path: Path) -> tuple[int, bool]:
        """A `.meta` precedes its file or folder. Otherwise an open editor, or a kill, would leave that another GUID."""
        return len(files.absolute(path).parts), path not in self._guids


def _restore(path: Path, data: bytes | None) -> None:
    """Puts back a file's bytes or, given None, removes the new file or folder."""
    with contextlib.suppress(OSError, BridgeError):
        if data is not None:
            files.write_bytes(path, data)
        elif path.is_dir():
            path.rmdir()
        else:
            path.unlink()
