"""A file's objects as the C# loader takes them: by fileID, each with its class and its fields as text."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from pyruntime.schema import MissingScriptError, MissingScripts, Script
from unity_bridge.live.game import Game
from unity_bridge.live.stubs import StubKeys
from unity_bridge.project.components import finder_in
from unity_bridge.project.evidence import Guids
from unity_bridge.project.expansion import Expansion
from unity_bridge.project.hierarchy import Locate
from unity_bridge.project.instances import file_id, guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import BinaryAssetError, Fields, UnityFile

Document = dict[str, Any]

_HEADER = ("m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_Script")


class Documents:
    """Converts and remembers the files that one run loads."""

    def __init__(self, game: Game, folder: Path | None, missing_scripts: MissingScripts, stubs: StubKeys) -> None:
        """Outside a project, other files are looked for in `folder`."""
        self._game, self._folder, self._missing_scripts, self._stubs = game, folder, missing_scripts, stubs
        self._read: dict[str, tuple[UnityFile, Document]] = {}
        self.notes: list[str] = []
        self.unread: Callable[[str, Path | None], Document] = self._unread
        """Tells what is known of a file that is not Unity's YAML, or is not on disk."""

    def of(self, key: str, file: UnityFile) -> Document:
        document: Document = {"objects": {}}
        for entry in file.objects:
            if not (entry.stripped or file_id(entry.fields.get("m_GameObject")) or entry.type_name == "GameObject"):
                document["objects"][entry.file_id] = self._source(entry.type_name, entry.fields)
        if any(entry.type_name in ("GameObject", "PrefabInstance") for entry in file.objects):
            expansion = Expansion(self._locate)
            for key_id, part, parent in expansion.in_order(file):
                place = {"owner": part.owner or key_id, "parent": parent}
                document["objects"][key_id] = self._source(part.type_name, part.fields) | place
            document["unread"] = bool(expansion.unseen)
        self._read[key] = file, document
        return document

    def of_guid(self, wanted: str) -> Document:
        path = self._locate(wanted, ".asset", ".prefab") or self._locate(wanted)
        try:
            if path and path.suffix in (".asset", ".prefab"):
                return self.of(wanted, UnityFile.load(path))
        except BinaryAssetError:
            pass
        return self.unread(wanted, path)

    def missing(self, key: str, wanted: str) -> Document:
        """Raises, unless an object that cannot be loaded is to be null."""
        if self._missing_scripts == "null":
            return {}
        remedy = "or run as Unity does when it is gone (--missing-scripts null)"
        file, document = self._read.get(key) or (None, {"objects": {}})
        if not file or not (source := document["objects"].get(int(wanted))):
            raise MissingScriptError(
                f"the asset uses &{wanted} of the file with the GUID {key}, which cannot be read from here",
                help=f"restore that file as text, {remedy}",
            )
        raise MissingScriptError(
            f"the assemblies have no class {source['class']}".strip()
            + f" for the script {source['script'] or '(none)'}",
            path=file.path,
            line=entry.line if (entry := file.get(int(wanted))) else None,
            help=f"let Unity compile the project again, add the folder of its assembly (--assemblies DIR), {remedy}",
        )

    def _source(self, kind: str, fields: Fields) -> Document:
        source = {"kind": kind, "fields": {key: value for key, value in fields.items() if key not in _HEADER}}
        if kind != "MonoBehaviour":
            return source
        reference, named = fields.get("m_Script"), str(fields.get("m_EditorClassIdentifier", ""))
        script = Script(guid(reference), file_id(reference), ".".join(filter(None, named.split(":")[1:])))
        name, order = self._game.class_of(script)
        is_stubbed = bool(file_id(fields.get("m_GameObject"))) and self._stubs.silences(name)
        return source | {"class": name, "script": script.guid, "order": order, "stubbed": is_stubbed}

    def _unread(self, wanted: str, path: Path | None) -> Document:
        if path:
            shown = (self._project and self._project.asset_path(path)) or path.name
            return {"unread": True, "name": path.stem, "path": shown, "file": str(path)}
        is_missing = self._guids.is_missing(wanted, None) if self._project else False
        if is_missing is not False:
            fate = "is not in the project, so it is null" if is_missing else "is not on disk, and was taken to exist"
            self.notes.append(f"the asset {wanted} {fate}")
        return {"unread": not is_missing}

    @cached_property
    def _project(self) -> Project | None:
        return Project.find(self._game.root)

    @cached_property
    def _guids(self) -> Guids:
        return Guids(self._project)

    @cached_property
    def _locate(self) -> Locate:
        return self._project.path_of if self._project else finder_in(self._folder)
