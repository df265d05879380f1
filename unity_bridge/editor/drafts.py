"""Keeps unsaved work in the user's cache folder, so that it outlasts the server."""

import io
import os
import zipfile
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.live.cache import cache_folder


class Version(NamedTuple):
    data: bytes
    base: bytes
    """The file as it was on disk when the edits in `data` began."""


class Draft:
    """A zip file with the two parts of a `Version`."""

    def __init__(self, asset: Path) -> None:
        self._asset = asset
        name = blake2b(os.fsencode(files.real_path(asset)), digest_size=10).hexdigest()
        self.path = cache_folder("drafts") / f"{name}.zip"
        self._lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)

    def claim(self) -> None:
        """Two servers would write over each other's draft, so only one can have an asset open."""
        with files.os_errors(self.path.parent, "keep a draft"):
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                hint = "use that editor's address, or stop it"
                raise BridgeError("another `unity-bridge edit` has this open", path=self._asset, help=hint) from None

    def release(self) -> None:
        self._lock.release()

    def exists(self) -> bool:
        return files.exists(self.path)

    def read(self) -> Version | None:
        if (data := files.existing_bytes(self.path)) is None:
            return None
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return Version(*map(archive.read, Version._fields))
        except (zipfile.BadZipFile, KeyError):
            message, hint = f"this draft of {self._asset.name} is damaged", "move or delete it to open the asset"
            raise BridgeError(message, path=self.path, help=hint) from None

    def keep(self, version: Version) -> None:
        """A version with nothing unsaved needs no draft."""
        if version.data == version.base:
            with files.os_errors(self.path, "delete the draft"):
                self.path.unlink(missing_ok=True)
            return
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, data in version._asdict().items():
                archive.writestr(name, data)
        files.write_bytes(self.path, buffer.getvalue())
