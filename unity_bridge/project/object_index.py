"""Lists the objects of a file that other files can refer to. It searches the text, which is faster than parsing."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from unity_bridge import files
from unity_bridge.project.hierarchy import MAX_OBJECTS, MAX_PREFAB_NESTING, Locate
from unity_bridge.project.instances import instance_file_id
from unity_bridge.project.prefabs import PREFAB_FILE_ID

# An importer makes up the fileIDs of any other kind of file, even if its text is Unity's.
_SAVED_AS_LOADED = (".prefab", ".asset", ".mat", ".anim", ".controller", ".overridecontroller", ".playable", ".mixer")
_HEADER = re.compile(rb"\n--- !u!(\d{1,10}) &(-?\d{1,20})")
_GUID = rb": \{fileID: -?\d+,\s+guid: ([0-9a-f]{32})"
_SCRIPT = re.compile(rb"\n  m_Script" + _GUID)
_SOURCE = re.compile(rb"\n  m_(?:Source|Parent)Prefab" + _GUID)
_REMOVED = re.compile(rb"\n    m_Removed(?:Components|GameObjects):\s*?((?:\n    [- ] .*)+)")
_FILE_ID = re.compile(rb"fileID: (-?\d{1,20})")
_MONO_BEHAVIOUR, _PREFAB_INSTANCE = b"114", b"1001"


class FileObjects(NamedTuple):
    scripts: Mapping[int, str]
    """By fileID, the GUID of each object's script, or "" if it has none. Those of nested prefabs are included."""
    is_complete: bool
    """False if there may be more, as in a model or in a prefab that holds one."""


_UNKNOWN = FileObjects({}, is_complete=False)


class ObjectIndex:
    def __init__(self, locate: Locate) -> None:
        self._locate = locate
        self._files: dict[str, FileObjects] = {}

    def lacks(self, guid: str, file_id: int) -> bool:
        """Whether it is certain that the file is there, and that the object is not."""
        objects = self.of(guid)
        return objects.is_complete and file_id not in objects.scripts

    def of(self, guid: str, depth: int = 0) -> FileObjects:
        if guid not in self._files and depth <= MAX_PREFAB_NESTING:
            self._files[guid] = _UNKNOWN  # What a prefab that holds itself finds.
            self._files[guid] = self._search(guid, depth)
        return self._files.get(guid, _UNKNOWN)

    def _search(self, guid: str, depth: int) -> FileObjects:
        path = self._locate(guid)
        data = files.read_or_empty(path) if path and path.suffix.lower() in _SAVED_AS_LOADED else b""
        _, *pieces = _HEADER.split(data)
        if not path or not pieces or b"\0" in data[:64] or b"\n<<<<<<<" in data:
            return _UNKNOWN
        scripts, is_complete = {int(PREFAB_FILE_ID): ""} if path.suffix.lower() == ".prefab" else {}, True
        for class_id, file_id, text in zip(pieces[::3], map(int, pieces[1::3]), pieces[2::3], strict=True):
            script = _SCRIPT.search(text) if class_id == _MONO_BEHAVIOUR else None
            scripts[file_id] = script[1].decode() if script else scripts.get(file_id, "")
            if class_id == _PREFAB_INSTANCE and (source := _SOURCE.search(text)):
                nested = self.of(source[1].decode(), depth + 1)
                removed = set(map(int, _FILE_ID.findall(b"".join(_REMOVED.findall(text)))))
                kept = nested.scripts.keys() - removed
                scripts |= {instance_file_id(inner, file_id): nested.scripts[inner] for inner in kept}
                is_complete &= nested.is_complete
                if len(scripts) > MAX_OBJECTS:
                    return _UNKNOWN
        return FileObjects(scripts, is_complete)
