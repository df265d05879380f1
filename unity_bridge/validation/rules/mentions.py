"""A quick search of a file's text for references, which lets most rules skip most files."""

import re
from collections.abc import Iterator
from functools import cached_property

from pyruntime.schema import Asset
from pyruntime.schema.scripts import CS_FILE_ID
from unity_bridge.assets.origin import is_tidy
from unity_bridge.project.prefabs import PREFAB_FILE_ID
from unity_bridge.structure.rules import analysis
from unity_bridge.unityyaml import FieldPath, Fields, UnityFile, UnityObject, references
from unity_bridge.validation.contents import Contents

NULL = {"fileID": "0"}

_CS_FILE_ID = b"%d" % CS_FILE_ID
_NOT_NULL = re.compile(rb"fileID: ([^0][^}]*+)")
# A fileID that is not 0, and the GUID if one follows.
_REFERENCE = re.compile(rb"""fileID: *+["']?+(-?[1-9]\d{0,19}+)["']?+\s*+(?:}|,\s*+guid: *+["']?+([0-9a-fA-F]{32}))""")


@analysis
class Mentions:
    """What a file's text seems to refer to.

    A search of the text is many times faster than a walk of the fields, and clears nearly every file. A string can
    look like a reference, so a rule confirms in the fields whatever it is about to report.
    """

    def __init__(self, contents: Contents, file: UnityFile) -> None:
        self.file, self._data = file, contents.data
        asset = contents.model if isinstance(contents.model, Asset) else None
        self.is_tidy = bool(asset and is_tidy(asset))
        self.without_class = [file[at.file_id or 0] for at in asset.stored if at.unknown] if asset else None
        """In a system's asset, the objects whose script has no Python class. None for any other file."""
        present = {b"%d" % entry.file_id for entry in file.objects}
        others = set(_NOT_NULL.findall(self._data)) - present  # Few are left, and only they are taken apart.
        found = _REFERENCE.findall(b"".join([b"fileID: %b}" % text for text in others]))
        self.absent = {file_id for file_id, guid in found if not guid} - present
        self.guids = {guid for _, guid in found if guid}
        self.external = {(int(file_id), guid.decode()) for file_id, guid in found if guid and file_id != _CS_FILE_ID}
        """The objects of other files, but for C# scripts."""
        self.prefabs = {guid.decode() for file_id, guid in found if guid and file_id == PREFAB_FILE_ID}
        """The sources of its prefab instances."""

    def targets_of(self, file_id: int) -> list[int]:
        """The fileIDs in the same file that an object's text refers to."""
        return [int(target) for target, guid in _REFERENCE.findall(self._texts.get(file_id, b"")) if not guid]

    def references_near(self, needles: set[bytes]) -> Iterator[tuple[UnityObject, FieldPath, Fields]]:
        """The references of the objects whose text has one of these fileIDs or GUIDs."""
        for file_id, text in self._texts.items() if needles else ():
            if any((guid or target) in needles for target, guid in _REFERENCE.findall(text)):
                entry = self.file[file_id]
                yield from ((entry, path, reference) for path, reference in references(entry.fields))

    def matching(self, pattern: re.Pattern[bytes]) -> list[UnityObject]:
        """The objects whose text matches the pattern."""
        texts = self._texts.items() if pattern.search(self._data) else ()
        return [self.file[file_id] for file_id, text in texts if pattern.search(text)]

    @cached_property
    def _texts(self) -> dict[int, bytes]:
        texts = self._data.split(b"\n---")[-len(self.file.objects) :]
        return {entry.file_id: text for entry, text in zip(self.file.objects, texts, strict=True)}
