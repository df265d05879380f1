"""The findings that a project has accepted for now. They go by file, rule and object, so moved lines still match."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.project.project import absolute
from unity_bridge.validation.findings import Diagnostic, Severity

BASELINE_VERSION = 1

Key = tuple[str, str, str]


class Baseline:
    def __init__(self, path: StrPath) -> None:
        self._folder = absolute(path).parent
        document = parse_json(files.read_bytes(path), path).data
        try:
            if document["version"] != BASELINE_VERSION:
                version = document["version"]
                raise BridgeError(f"this baseline has version {version!r}", path=path, help="upgrade unity-bridge")
            listed = document["accepted"]
            self.entries = [((at["path"], at["code"], at["object"]), at.get("name", "")) for at in listed]
            self._left = Counter(_caseless(key) for key, _ in self.entries)
            if not all(isinstance(text, str) for key, name in self.entries for text in (*key, name)):
                raise TypeError
        except (KeyError, TypeError):
            raise BridgeError("this is not a baseline", path=path, help="--write-baseline makes one") from None

    def accepts(self, diagnostic: Diagnostic) -> bool:
        """Each entry accepts one finding."""
        if diagnostic.severity == Severity.NOTE:
            return False
        key = _caseless(_key(diagnostic, self._folder))
        self._left[key] -= 1
        return self._left[key] >= 0


def write_baseline(path: StrPath, diagnostics: Iterable[Diagnostic], checked: Iterable[StrPath]) -> int:
    """Returns how many findings it accepts. Only a baseline is replaced, and its entries for other files stay."""
    folder = absolute(path).parent
    seen = set(map(_owner, checked))
    old = Baseline(path).entries if files.existing_bytes(path) else []
    kept = [(key, name) for key, name in old if _owner(folder / key[0]) not in seen and files.exists(folder / key[0])]
    found = [(_key(entry, folder), entry.name) for entry in diagnostics if entry.severity != Severity.NOTE]
    accepted = sorted(kept + found)
    # One line each, so that a change to the baseline reviews and merges well.
    lines = [json.dumps({"path": key[0], "code": key[1], "name": name, "object": key[2]}) for key, name in accepted]
    body = ",".join(f"\n  {line}" for line in lines)
    files.write_bytes(path, f'{{"version": {BASELINE_VERSION}, "accepted": [{body}\n]}}\n'.encode())
    return len(lines)


def _owner(path: StrPath) -> str:
    """One spelling for a file and its `.meta`."""
    return files.portable(str(absolute(path))).casefold().removesuffix(".meta")


def _key(diagnostic: Diagnostic, folder: Path) -> Key:
    return files.portable(files.relative(diagnostic.path, folder)), diagnostic.code, str(diagnostic.object or "")


def _caseless(key: Key) -> Key:
    """On Windows and macOS, a path is reported in whatever case it was typed."""
    return str.casefold(key[0]), key[1], key[2]
