"""Names what a reference to another file leads to: a script, an asset, or a sprite or mesh inside one."""

import contextlib
import re
from posixpath import basename, splitext

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.instances import file_id, guid, mapping, mappings
from unity_bridge.project.project import Project
from unity_bridge.structure.package_scripts import PACKAGE_SCRIPTS
from unity_bridge.unityyaml import Fields, UnityFile

_BUILT_IN = re.compile("0{16}[def]0{15}")
_BUILT_IN_NAMES = {
    10202: "Cube", 10206: "Cylinder", 10207: "Sphere", 10208: "Capsule", 10209: "Plane", 10210: "Quad",
    10303: "Default-Material", 10754: "Sprites-Default", 10905: "UISprite",
}  # fmt: skip
_MAIN_OBJECT = 100_000  # A file's main object has its class ID times this as its fileID.


class AssetNames:
    """Each file is looked for and read only once."""

    def __init__(self, project: Project | None) -> None:
        self.project = project
        self._paths: dict[tuple[str, ...], str | None] = {}
        self._sub_assets: dict[str, dict[str, str]] = {}

    def path(self, guid: str, *endings: str) -> str | None:
        """Returns the path as Unity writes it. Giving the file's possible `endings` makes the search faster."""
        if (key := (guid, *endings)) not in self._paths:
            self._paths[key] = self._find(guid, *endings) if guid else None
        return self._paths[key]

    def script_name(self, fields: Fields) -> str:
        script = guid(fields.get("m_Script"))
        if script in PACKAGE_SCRIPTS or script in COMPONENTS:
            return PACKAGE_SCRIPTS.get(script) or COMPONENTS[script].name
        path = self.path(script, ".cs", ".dll")
        if path and path.endswith(".cs"):
            return stem(path)
        if saved := re.search(r"\w+$", str(fields.get("m_EditorClassIdentifier", ""))):
            return saved[0]
        return f"script in {basename(path)}" if path else f"script {script}" if script else "no script"

    def reference(self, reference: Fields) -> str:
        """The file's path, and which of its objects is meant unless that is the main one."""
        source, id = guid(reference), file_id(reference)
        if _BUILT_IN.fullmatch(source):
            return f"built-in {_BUILT_IN_NAMES.get(id, f'asset &{id}')}"
        path = (self.path(source, ".cs") if id == 115 * _MAIN_OBJECT else None) or self.path(source)
        if path and (name := self._inner_name(path, source, id)):
            return name
        return (path or f"asset {source}") + (f" &{id}" if id % _MAIN_OBJECT else "")

    def _inner_name(self, path: str, guid: str, id: int) -> str | None:
        """The path with the name of one object in that file, if its name is known."""
        return f"{path} ({name})" if (name := self._sub_asset_names(path).get(str(id))) else None

    def _sub_asset_names(self, path: str) -> dict[str, str]:
        """The sprites of a sheet or the meshes of a model, by fileID, as far as its `.meta` lists them."""
        if path not in self._sub_assets:
            names = self._sub_assets[path] = {}
            meta = None if path.endswith((".cs", ".asset", ".mat", ".prefab")) else self._load(f"{path}.meta")
            for importer in (value for entry in meta or () for value in entry.fields.values()):
                names |= mapping(mapping(importer).get("fileIDToRecycleName"))
                for row in mappings(mapping(importer).get("internalIDToNameTable")):
                    names |= dict.fromkeys(map(str, mapping(row.get("first")).values()), str(row.get("second")))
                for sprite in mappings(mapping(mapping(importer).get("spriteSheet")).get("sprites")):
                    names[str(sprite.get("internalID"))] = str(sprite.get("name"))
        return self._sub_assets[path]

    def _load(self, path: str) -> UnityFile | None:
        with contextlib.suppress(BridgeError):  # Its objects then go by their fileIDs.
            return UnityFile.from_bytes(self._read(path))
        return None

    def _find(self, guid: str, *endings: str) -> str | None:
        path = self.project.path_of(guid, *endings) if self.project else None
        return self.project.asset_path(path) if self.project and path else None

    def _read(self, path: str) -> bytes:
        return files.read_or_empty(self.project.locate(path)) if self.project else b""


def stem(path: str) -> str:
    return splitext(basename(path))[0]
