"""The comment that ends a file of `view`. It tells whether the file was edited, and which asset it shows."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import StrPath
from unity_bridge import files

_STAMP = re.compile(rb"(?:<!--|%%) unity-bridge view ([0-9a-f]{8})(?: of ([0-9a-f]{12}))?(?: -->)?\s*\Z")


class Stamp(NamedTuple):
    checksum: int
    source_id: str | None
    """None in a file from before stamps had one."""
    is_intact: bool


def source_id(source: Path | None, output: StrPath) -> str:
    """A hash of the path from the output to its asset. It survives moving both, and gives away no folder's name."""
    from hashlib import blake2b

    relative = files.relative(source, files.real_path(output).parent) if source and files.is_file(source) else ""
    return blake2b(files.portable(relative).encode(errors="backslashreplace"), digest_size=6).hexdigest()


def stamped(data: bytes, source_id: str, format: str) -> bytes:
    text = f"unity-bridge view {zlib.crc32(data):08x} of {source_id}"
    return data + (f"%% {text}\n" if format == "mermaid" else f"<!-- {text} -->\n").encode()


def stamp_in(data: bytes) -> Stamp | None:
    if not (found := _STAMP.search(data, max(0, len(data) - 80))):
        return None
    checksum = int(found[1], 16)
    is_intact = checksum == zlib.crc32(data[: found.start()].replace(b"\r\n", b"\n"))
    return Stamp(checksum, found[2].decode() if found[2] else None, is_intact)
