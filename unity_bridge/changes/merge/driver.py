"""`merge --install`: makes `merge` the driver with which Git merges a repository's Unity files."""

import shlex
import sys
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.git import Repository

_NAME = "unity-bridge"
_ENDINGS = (
    "unity prefab asset meta mat anim controller overrideController mask physicMaterial physicsMaterial2D playable "
    "mixer preset lighting spriteatlas terrainlayer b3"
)


def install_driver(folder: StrPath = ".") -> list[Path]:
    """Sets the driver in this clone's config, and names it in `.gitattributes`. Gives the files that it changed."""
    repository = Repository.around(folder)
    config = files.real_path(repository.root / repository.line("rev-parse", "--git-path", "config"))
    before = files.read_or_empty(config)
    # By its whole path, as a Git client may not have this Python on its PATH. -P keeps the repository off `sys.path`.
    python = shlex.quote(Path(sys.executable).as_posix()).replace("%", "%%")
    command = f"{python} -P -m unity_bridge merge %O %A %B -o %A --path=%P --marker-size=%L"
    repository.run("config", "--local", f"merge.{_NAME}.name", "Merges Unity files by object and field")
    repository.run("config", "--local", f"merge.{_NAME}.driver", command)
    written = [config] if files.read_or_empty(config) != before else []

    attributes = repository.root / ".gitattributes"
    old = files.existing_bytes(attributes) or b""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    setting = f"merge={_NAME}".encode()
    present = {words[0] for words in map(bytes.split, old.splitlines()) if setting in words[1:]}
    patterns = [pattern for ending in _ENDINGS.split() if (pattern := f"*.{ending}".encode()) not in present]
    if patterns:
        ended = old + newline if old and not old.endswith(b"\n") else old
        files.write_bytes(attributes, ended + b"".join(b"%b %b%b" % (each, setting, newline) for each in patterns))
        written.append(attributes)
    return written
