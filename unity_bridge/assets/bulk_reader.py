"""The quick way through a large asset: its objects a class at a time, and not a reference at a time."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse
from types import NoneType
from typing import Any, cast

from pyruntime.schema import Script, Serialized
from pyruntime.schema.asset import MAIN_FILE_ID
from unity_bridge.assets import columns
from unity_bridge.assets.decoding import read_file_id
from unity_bridge.assets.reader import Reader, script_of
from unity_bridge.assets.script_resolver import ScriptResolver
from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.unityyaml.templates import Row, Template


class OrderMattersError(Exception):
    """The class of an object depends on which reference to it is followed first."""


class BulkReader(Reader):
    """Reads a large asset in file order, and all objects of one class and template together.

    The order shows only in which fault is met first, in whether that is in an orphan, and in the class of an object
    that has none by its GUID. If any of those arises this reader gives up, and `Reader` starts afresh.
    """

    def __init__(self, file: UnityFile, scripts: ScriptResolver) -> None:
        super().__init__(file, scripts)
        self._expected_of: dict[str, type[Serialized]] = {}  # For the objects that have no class by their GUID.

    def _read_from_main(self) -> bool | None:
        tables: dict[Template, list[UnityObject]] = defaultdict(list)
        one_by_one: list[UnityObject] = []
        fitting = []
        for source in self._file.objects:
            if source.file_id != MAIN_FILE_ID:
                (tables[source.row.template] if source.row else one_by_one).append(source)
        for template, sources in tables.items():
            if (cls := self._class_by_guid(sources[0])) is None:
                continue  # Each gets its class from what refers to it.
            if columns.fits(cls, template.slots):
                fitting.append(([self._new(cls, source) for source in sources], [source.row for source in sources]))
            else:
                one_by_one += sources
        for source in filter(self._class_by_guid, one_by_one):
            self._create(source, Serialized)
        for records, rows in fitting:
            columns.fill_all(records, cast(list[Row], rows), self)
        self._fill_all()
        return False if self._met_wrong_class else None

    def _class_by_guid(self, source: UnityObject) -> type[Serialized] | None:
        script, cls = self._identify(script_of(source)) if source.type_name == "MonoBehaviour" else (Script(), None)
        return cls if cls and script.guid and script.guid == cls.script.guid else None

    def _first_of_script(self, source: UnityObject, expected: type[Serialized]) -> Serialized:
        created = super()._first_of_script(source, expected)
        if source.file_id != MAIN_FILE_ID and not self._class_by_guid(source):
            self._expected_of[str(source.file_id)] = expected
            if created.unknown and self._identify(script_of(source))[1]:  # A namesake, which an orphan would not be.
                raise OrderMattersError
        return created

    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        target = super().resolve(reference, expected)
        if self._expected_of and self._expected_of.get(str(read_file_id(reference)), expected) is not expected:
            raise OrderMattersError
        return target

    def resolve_all(self, file_ids: Sequence[str], expected: type[Serialized]) -> list[Serialized | None]:
        """`resolve` for each. It is called only where an object has yet to be created, or a reference is amiss."""
        if len(self._objects) <= len(self._sources):  # `_objects` also has an entry for null.
            for unmet in filterfalse(self._objects.__contains__, file_ids):
                self.resolve({"fileID": unmet}, expected)
        with suppress(KeyError):
            targets = list(map(self._objects.__getitem__, file_ids))
            classes = set(map(type, targets)) - {NoneType}
            first_expected = set(map(self._expected_of.get, file_ids)) if self._expected_of else set()
            if all(issubclass(cls, expected) for cls in classes) and first_expected <= {None, expected}:
                return targets
        return [self.resolve({"fileID": file_id}, expected) for file_id in file_ids]
