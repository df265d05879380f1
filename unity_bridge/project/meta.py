"""`.meta` files, and the GUIDs in them."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files

_GUID_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?guid:[ \t]*[\"']?([0-9a-fA-F]{32})\b", re.MULTILINE)
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_HEAD_SIZE = 1024  # The GUID is on the second line.

_IMPORTERS = {
    ".asset": ("NativeFormatImporter", "mainObjectFileID: 11400000"),
    ".cs": (
        "MonoImporter",
        "serializedVersion: 2",
        "defaultReferences: []",
        "executionOrder: 0",
        "icon: {instanceID: 0}",
    ),
    ".asmdef": ("AssemblyDefinitionImporter",),
    ".asmref": ("AssemblyDefinitionReferenceImporter",),
    ".prefab": ("PrefabImporter",),
    ".json": ("TextScriptImporter",),
    ".md": ("TextScriptImporter",),
    ".txt": ("TextScriptImporter",),
    "package.json": ("PackageManifestImporter",),
}


def is_guid(text: str) -> bool:
    return re.fullmatch("[0-9a-fA-F]{32}", text) is not None


def is_of_a_folder(meta: bytes) -> bool:
    return b"folderAsset: yes" in meta


def meta_path(path: StrPath) -> Path:
    return Path(f"{Path(path)}.meta")


def read_guid(meta: StrPath) -> str | None:
    """The GUID in a `.meta` file, or None if there is no such file or it has none.

    An index calls this for every file of a project, so it makes three system calls and no more.
    """
    try:
        descriptor = os.open(meta, _READ_BYTES)
        try:
            return guid_in(os.read(descriptor, _HEAD_SIZE))
        finally:
            os.close(descriptor)
    except (OSError, ValueError):  # The second is for a name that no file can have.
        return None


def guid_in(meta: bytes) -> str | None:
    found = _GUID_LINE.search(meta)
    return found[1].decode().lower() if found else None


def binary_guid(guid: str) -> bytes:
    """The GUID as Unity's binary files hold it, with the two digits of each byte swapped."""
    return bytes.fromhex(guid[::-1])[::-1]


def derive_guid(place: str, is_taken: Callable[[str], bool] = lambda _: False) -> str:
    """A GUID that depends on `place` alone, unless that one is taken."""
    from hashlib import blake2b  # Loading OpenSSL is slow, and only a new file needs it.

    seeds = (f"{files.portable(place)}\n{attempt}".encode(errors="replace") for attempt in count())
    guids = (blake2b(seed, digest_size=16).hexdigest() for seed in seeds)
    return next(guid for guid in guids if not is_taken(guid))


def meta_bytes(name: str, guid: str, *, folder: bool = False, streamed: bool = False, newline: str = "\n") -> bytes:
    """What the editor writes beside a new file or folder of this name. A `streamed` file has no importer of its own."""
    known = None if folder or streamed else _IMPORTERS.get(name) or _IMPORTERS.get(Path(name).suffix.lower())
    importer, *own = known or ("DefaultImporter",)
    settings = ["externalObjects: {}", *own, "userData: ", "assetBundleName: ", "assetBundleVariant: "]
    head = ["fileFormatVersion: 2", f"guid: {guid}", *(["folderAsset: yes"] if folder else []), f"{importer}:"]
    return "".join(line + newline for line in (*head, *(f"  {setting}" for setting in settings))).encode()
