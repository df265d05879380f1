"""Pairs a C# script with its Python twin: by GUID, or else by the class name that the project's source gives."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Asset, Script, Serialized, added_fields
from pyruntime.schema.records import per_class
from pyruntime.schema.scripts import CS_FILE_ID, class_of
from unity_bridge.assets.decoding import FieldError, fill, read_asset_ref
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.renamed_fields import FormerNames, Keys, reconcile
from unity_bridge.files import relative
from unity_bridge.project.project import Project


class ScriptResolver:
    """Finds the classes of a file's scripts. It looks for the project only when it meets an unknown script."""

    def __init__(self, path: StrPath | None, project: Project | None, names: Mapping[str, str] | None = None) -> None:
        """`names` has class names by GUID, for scripts that the project does not have."""
        self._path, self._given, self._names = path, project, names or {}
        self._found: dict[Script, tuple[Script, type[Serialized] | None]] = {}
        self._fields: dict[tuple[Script, Keys], FormerNames] = {}
        self._mirrors: dict[tuple[Script, Keys], type[Serialized]] = {}
        self._indexed: Sequence[Serialized] = ()
        self._stored = _Stored()

    def identify(self, script: Script) -> tuple[Script, type[Serialized] | None]:
        """The script, with its name if that had to be looked up, and its class."""
        if script not in self._found:
            cls = class_of(script)
            self._found[script] = (script, cls) if cls and cls.script.guid else self._look_up(script)
        return self._found[script]

    def csharp_fields(self, script: Script, keys: Keys) -> FormerNames:
        """The fields of the script's class, or of the struct that `keys` lead to. Empty without the C# source."""
        if (script, keys) not in self._fields:
            from unity_bridge.project.csharp.serialization import serialized_fields

            scripts = self._project.scripts if self._project and script.file_id == CS_FILE_ID else None
            declaration = scripts and scripts.by_guid(script.guid)
            found = scripts and declaration and serialized_fields(scripts, declaration, keys)
            self._fields[script, keys] = found or {}
        return self._fields[script, keys]

    def declare_fields_on_use(self, entry: Serialized, asset: Asset) -> None:
        """Makes a placeholder get the fields of its C# source when one of them is first read or assigned."""
        if entry.script.name:
            vars(entry)["_declare_fields"] = partial(self.declare_fields, asset=asset)
            entry.__class__ = _undeclared(type(entry))

    def declare_all_fields(self, asset: Asset) -> None:
        for entry in asset.stored:
            if entry.unknown and not type(entry).unknown:
                self.declare_fields(entry, asset=asset)

    def declare_fields(self, entry: Serialized, wanted: str | None = None, *, asset: Asset) -> bool:
        """Gives a placeholder the class made from its C# source, if that has the `wanted` field. Tells whether it did.

        A field whose text does not fit its type is left out of the class, and so is saved as the file has it.
        """
        known = {declared.key for declared in entry.fields().values()}
        raw = vars(entry).get("raw", entry.raw_as_loaded)  # Reading `raw` would make a save encode the object.
        saved = {key: text for key, text in (raw or {}).items() if key not in known}
        base = type(entry).__bases__[-1] if isinstance(entry, _Undeclared) else type(entry)
        if self._indexed is not asset.stored:  # A save or a removal replaces that list.
            self._indexed, self._stored = asset.stored, _Stored({other.file_id: other for other in asset.stored})
        # The object of a copied model must not lead into the original.
        resolver = self._stored if self._stored.get(entry.file_id) is entry else _Stored()
        unreadable: Keys = ()
        while (cls := self._mirror(entry.script, unreadable)) and issubclass(cls, base):
            if wanted and wanted not in cls.fields():
                break
            typed = object.__new__(cls)
            try:
                fill(typed, saved, resolver)
                reconcile(typed, partial(self.csharp_fields, entry.script), resolver)
            except FieldError as error:
                if error.steps[0] in unreadable:  # It is a field of a built-in base.
                    break
                unreadable += (str(error.steps[0]),)
            else:
                vars(entry).update({field.name: getattr(typed, field.name) for field in added_fields(cls, base)})
                vars(entry).pop("_declare_fields", None)
                entry.former_keys, entry.__class__ = typed.former_keys, cls
                return True
        return False

    def _mirror(self, script: Script, without: Keys) -> type[Serialized] | None:
        from unity_bridge.project.csharp.classes import mirror

        if (script, without) not in self._mirrors and self._project and script.file_id == CS_FILE_ID:
            with suppress(BridgeError):
                if declaration := self._project.scripts.by_guid(script.guid):
                    self._mirrors[script, without] = mirror(self._project.scripts, declaration, without=without).cls
        return self._mirrors.get((script, without))

    @cached_property
    def _project(self) -> Project | None:
        return self._given or Project.find(self._path)

    def _look_up(self, script: Script) -> tuple[Script, type[Serialized] | None]:
        if not script.guid and not script.name:
            return script, None
        load_entry_points()
        if (cls := class_of(script)) and cls.script.guid:
            return script, cls
        project = self._project if script.guid and script.file_id == CS_FILE_ID else None
        declaration = project.scripts.by_guid(script.guid) if project and project.path_of(script.guid, ".cs") else None
        script = script._replace(name=declaration.name if declaration else self._names.get(script.guid, script.name))
        cls = class_of(script)
        if cls and project and declaration and project.scripts.by_name(cls.script.name).name != declaration.name:
            return script, None
        return script, cls


class _Stored(dict[int | None, Serialized]):
    """Resolves a reference to one of these objects, which are by fileID, and refuses any other."""

    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        if (read := read_asset_ref(reference)) is None:
            return None
        if read.guid or not isinstance(target := self.get(read.file_id), expected):
            raise BridgeError(f"the file has no {expected.__name__} &{read.file_id}")
        return target


class _Undeclared:
    """Mixed into a placeholder's class. On `Serialized` itself, `__getattr__` would slow every attribute of a run."""

    def __init_subclass__(cls) -> None:
        """Leaves the subclass unregistered, with the script of its base."""

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            self._declare_fields(self, name)
        return object.__getattribute__(self, name)

    def __setattr__(self: Any, name: str, value: Any) -> None:
        is_known = name.startswith("_") or name in self.fields() or hasattr(type(self), name)
        if is_known or not self._declare_fields(self):
            super().__setattr__(name, value)
        else:
            setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles a plain placeholder, without the project's parsed scripts."""
        return object.__new__, (type(self).__bases__[-1],), vars(self) | {"_declare_fields": None}


@per_class
def _undeclared(base: type[Serialized]) -> Any:
    return type(base.__name__, (_Undeclared, base), {"__module__": Serialized.__module__})


def with_csharp_fields(entry: Serialized) -> Serialized:
    """The same object, which now has the fields of its C# source if it is a placeholder and the project has that."""
    if declare := vars(entry).get("_declare_fields"):
        declare(entry)
    return entry


def script_to_save(script: Script, project: Project | None) -> Script:
    """Completes a script that has no GUID with that of the project's script of the same name."""
    if script.guid:
        return script
    problem = "outside a project, its script's GUID is not known"
    remedy = 'declare the class with guid="...", from the .meta file of its C# script, or csharp="Its.Full.Name"'
    try:
        if project:
            path = project.scripts.by_name(script.name).path
            if guid := project.guid_of(path):
                return script._replace(guid=guid)
            problem = "its C# script has no .meta file, or one without a GUID"
            remedy = f'restore the .meta or, if the script is new, run: unity-bridge new task --from "{relative(path)}"'
    except BridgeError as error:
        problem = error.message
    raise BridgeError(f"cannot save a {script.short_name}: {problem}", help=remedy)
