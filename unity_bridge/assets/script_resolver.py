"""Pairs a C# script with its Python twin: by GUID, or else by the class name that the project's source gives."""

from collections.abc import Mapping
from functools import cached_property

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Script, Serialized
from pyruntime.schema.scripts import CS_FILE_ID, class_of
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.renamed_fields import FormerNames, Keys
from unity_bridge.files import relative
from unity_bridge.project.project import Project


class ScriptResolver:
    """The project is not even looked for while every script is known."""

    def __init__(self, path: StrPath | None, project: Project | None, names: Mapping[str, str] | None = None) -> None:
        """`names` has class names by GUID, for scripts that the project does not have."""
        self._path, self._given, self._names = path, project, names or {}
        self._found: dict[Script, tuple[Script, type[Serialized] | None]] = {}
        self._fields: dict[tuple[Script, Keys], FormerNames] = {}

    def identify(self, script: Script) -> tuple[Script, type[Serialized] | None]:
        """The script, with its name if that had to be looked up, and its class."""
        if script not in self._found:
            cls = class_of(script)
            self._found[script] = (script, cls) if cls and cls.script.guid else self._look_up(script)
        return self._found[script]

    def csharp_fields(self, script: Script, keys: Keys) -> FormerNames:
        """Of the script's class, or of the struct that `keys` lead to. Empty if the project lacks the source."""
        if (script, keys) not in self._fields:
            from unity_bridge.project.csharp.classes import serialized_fields

            scripts = self._project.scripts if self._project and script.file_id == CS_FILE_ID else None
            declaration = scripts and scripts.by_guid(script.guid)
            found = scripts and declaration and serialized_fields(scripts, declaration, keys)
            self._fields[script, keys] = found or {}
        return self._fields[script, keys]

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


def script_to_save(script: Script, project: Project | None) -> Script:
    """With its GUID, which for a class declared without one is that of the project's script of the same name."""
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
