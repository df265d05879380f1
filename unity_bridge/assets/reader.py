"""From a file's objects to a model. It knows no system: the classes' declarations say what to read."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from pyruntime import ASSET_SYSTEMS
from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, Script, Serialized
from pyruntime.schema.asset import MAIN_FILE_ID, links
from pyruntime.schema.scripts import class_of, is_built_in
from unity_bridge.assets.decoding import FieldError, fill, read_asset_ref, read_file_id
from unity_bridge.assets.origin import Origin
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.renamed_fields import reconcile
from unity_bridge.assets.script_resolver import ScriptResolver
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.unityyaml.errors import truncated

_FEWEST_FOR_BULK = 300


class NotAModelError(BridgeError):
    """The file is sound, but belongs to none of the systems."""


def read_asset(file: UnityFile, project: Project | None = None, names: Mapping[str, str] | None = None) -> Asset:
    """Reads a file as a model. Unknown scripts are named from `names` or the project, by default the file's own."""
    scripts = ScriptResolver(file.path, project, names)
    with collector_paused():
        if sum(1 for source in file.objects if source.row) >= _FEWEST_FOR_BULK:
            from unity_bridge.assets.bulk_reader import BulkReader, OrderMattersError

            with suppress(BridgeError, OrderMattersError):
                return BulkReader(file, scripts).read()
        return Reader(file, scripts).read()


def main_class(file: UnityFile) -> type[Asset] | None:
    """The class of the file's main object, if a system has one."""
    if (main := file.get(MAIN_FILE_ID)) is None or main.type_name != "MonoBehaviour":
        return None
    script = script_of(main)
    for system, guid in ASSET_SYSTEMS.items():
        if script.guid in (guid, ""):
            import_module(f"pyruntime.{system}")
    if (found := class_of(script)) is None:
        load_entry_points()
        found = class_of(script)
    return found if found and issubclass(found, Asset) else None


def script_of(source: UnityObject) -> Script:
    fields = source.view
    reference = fields.get("m_Script")
    if not isinstance(reference, dict):
        return Script()
    return _script(
        str(reference.get("guid", "")), str(reference.get("fileID")), str(fields.get("m_EditorClassIdentifier", ""))
    )


@lru_cache(maxsize=1024)
def _script(guid: str, file_id: str, identifier: str) -> Script:
    # The identifier is `Assembly:Namespace:Class` or `Assembly::Namespace.Class`, and nearly always empty.
    name = ".".join(part for part in identifier.split(":")[1:] if part)
    try:
        return Script(guid, read_file_id({"fileID": file_id}), name)
    except BridgeError:
        return Script(name=name)


class Reader:
    """Follows references from the main object, breadth first, and then reads the orphans."""

    def __init__(self, file: UnityFile, scripts: ScriptResolver) -> None:
        self._file, self._scripts, self._identify = file, scripts, scripts.identify
        self._users_classes: set[type[Serialized]] = set()
        self._objects: dict[str, Serialized | None] = {"0": None}  # By the text of the fileID, to skip parsing it.
        self._met_wrong_class = False
        self._placeholders: list[Serialized] = []
        self._unfilled: list[tuple[Serialized, UnityObject]] = []
        self._sources = {str(source.file_id): source for source in file.objects}
        self._classes: dict[tuple[str, ...], type[Serialized]] = {}  # Those known by GUID, by their `m_Script`.

    def read(self) -> Asset:
        cls = main_class(self._file)
        if cls is None:
            raise NotAModelError(
                "this is not a Behaviour Graph, HFSM, Tree or Dialog asset",
                path=self._file.path,
                help="`unity-bridge show` and `UnityFile.load` read any Unity file",
            )
        asset = self._create(self._file[MAIN_FILE_ID], cls)
        assert isinstance(asset, Asset)
        is_tidy = self._read_from_main()
        for key, source in self._sources.items():
            if key not in self._objects and self._identify(script_of(source))[1]:
                self._create(source, Serialized)
        self._fill_all(orphans=True)
        asset.stored = [self._objects.get(key) or self._opaque(source) for key, source in self._sources.items()]
        if not self._file.ends_in_newline:
            self._refuse_if_cut(asset.stored[-1], self._file.objects[-1])
        asset.path, asset.origin = self._file.path, Origin("asset", self._file, self._file.known_files)
        asset.origin.is_tidy = is_tidy
        for entry in self._placeholders:
            self._scripts.declare_fields_on_use(entry, asset)
        return asset

    def _read_from_main(self) -> bool | None:
        """Reads at least all that the main object leads to. Gives what is known of `Origin.is_tidy`."""
        self._fill_all()
        return not self._met_wrong_class and len(self._objects) > len(self._sources)

    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        """Finds the object of a reference. As in Unity, one that is absent or of the wrong class gives null."""
        try:
            key = reference["fileID"]
            if "guid" in reference:
                return self._external(reference, expected)
            target = self._objects[key] if key in self._objects else self._create(self._sources[key], expected)
        except (KeyError, TypeError):
            file_id = read_file_id(reference)
            source = self._file.get(file_id)
            target = (self._objects.get(str(file_id)) or self._create(source, expected)) if source else None
        if target is None or isinstance(target, expected):
            return target
        self._met_wrong_class = True
        return None

    def _external(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        if not (external_ref := read_asset_ref(reference)):
            return None
        target = object.__new__(expected)
        fill(target, {}, self)
        vars(target).update(unknown=True, external_ref=external_ref, script=Script())
        return target

    def _refuse_if_cut(self, last: Serialized, source: UnityObject) -> None:
        """Refuses a file as truncated if it lacks both its last field and the final newline, which Unity writes."""
        keys = [] if last.unknown or source.stripped else [field.key for field in last.fields().values()]
        if keys and keys[-1] not in source.fields:
            detail = f"it has no final newline, and its last object lacks the field {keys[-1]}"
            raise truncated(detail, source.locate(next(reversed(source.fields)))[0]).at(self._file.path)

    def _create(self, source: UnityObject, expected: type[Serialized]) -> Serialized:
        if source.type_name != "MonoBehaviour":
            return self._opaque(source)
        try:
            reference = source.view["m_Script"]
            created = self._new(self._classes[reference["guid"], reference["fileID"]], source)
        except (KeyError, TypeError):
            created = self._first_of_script(source, expected)
        self._unfilled.append((created, source))
        return created

    def _first_of_script(self, source: UnityObject, expected: type[Serialized]) -> Serialized:
        script, cls = self._identify(script_of(source))
        by_name = cls is not None and not cls.script.guid
        if cls and by_name and not issubclass(cls, expected):
            cls = None  # It is only a namesake, such as a tree's Wait where a graph's is meant.
        if cls and not is_built_in(cls):
            self._users_classes.add(cls)
        created = self._new(cls or expected.placeholder_class(source.view), source)
        if cls is None:
            vars(created).update(unknown=True, script=script)
            self._placeholders.append(created)
        elif by_name:
            vars(created).update(script=script)
        elif script.guid == cls.script.guid:
            self._classes[script.guid, str(script.file_id)] = cls
        return created

    def _opaque(self, source: UnityObject) -> Serialized:
        created = self._new(Serialized, source)
        vars(created).update(unknown=True, script=self._identify(script_of(source))[0], raw=source.fields)
        return created

    def _new(self, cls: type[Serialized], source: UnityObject) -> Serialized:
        created = self._objects[str(source.file_id)] = object.__new__(cls)
        name = source.row.texts[0] if source.row else source.view.get("m_Name", "")
        values = created.__dict__
        values["name"] = name if isinstance(name, str) else ""
        values["file_id"], values["line"] = source.file_id, source.line
        return created

    def _fill_all(self, *, orphans: bool = False) -> None:
        unreadable = []
        for created, source in self._unfilled:
            try:
                fill(created, source.view, self)
                if type(created) in self._users_classes:
                    reconcile(created, partial(self._scripts.csharp_fields, created.script), self)
            except FieldError as error:
                if not orphans:
                    message = f"{type(created).__name__}.{'.'.join(map(str, error.steps))}: {error.message}"
                    raise BridgeError(message, path=self._file.path, line=source.locate(*error.steps)[0]) from None
                fill(created, {}, self)
                unreadable.append(created)
        if unreadable:
            self._keep_as_text(unreadable)
        self._unfilled.clear()

    def _keep_as_text(self, orphans: list[Serialized]) -> None:
        """Keeps unreadable orphans, and the orphans that refer to them, as text, so that the rest can load."""
        sources, referrers = dict(self._unfilled), defaultdict(list)
        for entry in sources:
            for _, target in links(entry):
                referrers[target].append(entry)
        for entry in orphans:
            if source := sources.pop(entry, None):
                self._opaque(source)
                orphans += referrers[entry]
