"""A Unity text file: an asset, a scene, a prefab or a `.meta`."""

import re
from bisect import insort
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Self

from pyruntime.allocation import collector_paused
from pyruntime.dotnet import INT64_RANGE
from pyruntime.errors import BridgeError, LimitError, StrPath
from unity_bridge import files
from unity_bridge.unityyaml.errors import RESTORE, DuplicateFileIdError, root_cause
from unity_bridge.unityyaml.objects import UnityObject
from unity_bridge.unityyaml.sections import scan_file

DIRECTIVES = ("%YAML 1.1", "%TAG !u! tag:unity3d.com,2011:")
_MOST_TO_SEARCH_FOR = 200


class UnityFile:
    """The objects of a file, by fileID and in file order. Saving changes the lines of edited values and no others."""

    def __init__(self, objects: Iterable[UnityObject] = (), *, newline: str = "\n", wrap: bool = True) -> None:
        """A new file, with the objects in the order given."""
        self.path: Path | None = None
        self.newline = newline
        self.wrap = wrap
        """Whether new long references wrap, if the file has none to follow."""
        self.known_files = files.KnownFiles()
        self._objects: list[UnityObject] = []
        self._by_id: dict[int, UnityObject] = {}
        self._loaded = b""
        self._preamble: bytes | None = None
        self.ends_in_newline = True
        for new in objects:
            self._index(new)
            self._objects.append(new)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_bytes(files.read_bytes(path), path)

    @classmethod
    def from_bytes(cls, data: bytes, path: StrPath | None = None) -> Self:
        """`path` says where the bytes came from."""
        file = cls(newline="\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else "\n")
        file._loaded, file.ends_in_newline = data, data.endswith(b"\n")
        try:
            file._preamble, file._objects = scan_file(data, file.newline)
            for entry in file._objects:
                file._index(entry)
        except BridgeError as error:
            cause = root_cause(data) or error
            cause.help = cause.help or (None if isinstance(cause, LimitError) else f"fix the line, or {RESTORE}")
            raise cause.at(path) from None
        if path is not None:
            file.path = path if isinstance(path, Path) else Path(path)
            file.known_files.remember(path, data)
        return file

    @property
    def objects(self) -> Sequence[UnityObject]:
        return self._objects

    def __getitem__(self, file_id: int) -> UnityObject:
        return self._by_id[file_id]

    def __contains__(self, file_id: object) -> bool:
        return file_id in self._by_id

    def __iter__(self) -> Iterator[UnityObject]:
        return iter(self._objects)

    def get(self, file_id: int) -> UnityObject | None:
        return self._by_id.get(file_id)

    def add(self, new: UnityObject) -> UnityObject:
        """Inserts an object in fileID order. The others stay as they are, sorted or not."""
        if new.file_id not in INT64_RANGE or not new.file_id or not new.type_name or 0 in self:
            raise BridgeError(f"cannot add {new!r}: it needs a 64-bit fileID, a type name and a file of objects")
        self._index(new)
        insort(self._objects, new, key=lambda entry: entry.file_id)
        return new

    def remove(self, *file_ids: int) -> None:
        """Removes objects. References to them stay as they are."""
        gone = {self[file_id] for file_id in file_ids}
        self._objects = [entry for entry in self._objects if entry not in gone]
        for entry in gone:
            del self._by_id[entry.file_id]

    def referrers(self, file_ids: Collection[int]) -> set[int]:
        """The objects that, as they were loaded, may refer to any of these. The others surely do not."""
        if len(file_ids) > _MOST_TO_SEARCH_FOR:
            return set(self._by_id)
        digits = re.compile(rb"fileID\W++0*+(?:%b)" % b"|".join(b"%d" % abs(file_id) for file_id in file_ids))
        return {entry.file_id for entry in self._objects if file_ids and entry.has_in_source(digits)}

    def copy(self) -> Self:
        """A file with objects of its own. They share the values in `fields` until those are assigned."""
        other = copy(self)
        other._objects = [copy(entry) for entry in self._objects]
        other._by_id = {entry.file_id: entry for entry in other._objects}
        return other

    def wraps_references(self) -> bool:
        """Whether a long reference goes on to a second line in this file."""
        return wraps_references(self._loaded, by_default=self.wrap)

    @collector_paused()
    def to_bytes(self) -> bytes:
        from unity_bridge.unityyaml.splice import Splicer  # Most commands never write.

        splicer = Splicer(cache(self.wraps_references), self.newline)
        preamble = self._preamble
        if preamble is None:
            preamble = b"" if 0 in self else "".join(line + self.newline for line in DIRECTIVES).encode()
        parts = [*[entry.render(splicer) for entry in self._objects], b""]
        parts[0] = preamble + parts[0]
        data = b"\n".join(parts)
        return data if self.ends_in_newline else data.removesuffix(self.newline.encode())

    def save(self, path: StrPath | None = None) -> None:
        """Writes the file in one step. Refuses if it has changed on disk since it was loaded."""
        target = path or self.path
        if target is None:
            raise BridgeError("this file was not loaded from a path, so save needs one")
        if not self._objects:
            raise BridgeError("a Unity file needs at least one object; nothing was written", path=target)
        try:
            self.known_files.write(target, self.to_bytes(), may_replace_others=True)
        except BridgeError as error:
            raise error.at(target) from None

    def to_unityparser(self) -> Any:
        """The objects as a `unityparser.UnityDocument`. Needs the extra `unityparser`."""
        from unity_bridge.unityyaml.interop import to_document

        return to_document(self._objects, self.newline, self.path)

    @classmethod
    def from_unityparser(cls, document: Any, *, base: "UnityFile | None" = None) -> "UnityFile":
        """A file with the document's objects. Given the file that it came from as `base`, edits that one instead."""
        from unity_bridge.unityyaml.interop import from_document

        objects = from_document(document)
        if base is None:
            return cls(objects, newline=document.newline or "\n")
        base.remove(*base._by_id.keys() - {entry.file_id for entry in objects})
        for entry in objects:
            (base.get(entry.file_id) or base.add(entry)).fields = entry.fields
        return base

    def _index(self, new: UnityObject) -> None:
        if first := self._by_id.get(new.file_id):
            raise DuplicateFileIdError(
                f"the fileID {new.file_id} is repeated" + (f"; line {first.line} has it too" if first.line else ""),
                line=new.line or None,
                help="delete one of the two objects, or give it a new fileID",
            )
        self._by_id[new.file_id] = new


def wraps_references(data: bytes, *, by_default: bool = True) -> bool:
    if re.search(rb",\r?\n +(?:guid|type|asm): [\w.-]+[,}]", data):
        return True
    return by_default and not re.search(rb"\n.{80,}, (?:type|asm): [\w.-]+\}", data)
