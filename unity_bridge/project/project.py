"""A Unity project on disk."""

import re
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pyruntime.errors import BridgeError, StrPath, did_you_mean
from pyruntime.schema import AssetRef
from pyruntime.schema.scripts import Script, class_of
from unity_bridge import files
from unity_bridge.project.folders import IMPORTED_WHOLE, is_skipped
from unity_bridge.project.guids import GuidIndex
from unity_bridge.project.meta import derive_guid, meta_path, read_guid
from unity_bridge.project.packages import MANIFEST, Packages, find_packages
from unity_bridge.unityyaml import UnityFile

if TYPE_CHECKING:
    from unity_bridge.project.components import Scene
    from unity_bridge.project.csharp.scripts import Scripts
    from unity_bridge.project.csharp.tasks import TaskScript


class Project:
    """A Unity project: its GUIDs, packages, prefabs, scenes and C#.

    It reads only what a question needs, and remembers it. To see what other programs have changed, make a new one.
    """

    is_package = False
    """True for a package that is checked without a project."""

    def __init__(self, path: StrPath = ".") -> None:
        """Finds the project around `path`, which need not exist yet. Raises if there is none."""
        root = self._find_root(path)
        if root is None:
            raise BridgeError(
                "this is not inside a Unity project",
                path=path,
                help="a project has the folders Assets and ProjectSettings",
            )
        self.root = root
        self.guids = GuidIndex(lambda: [root / "Assets", *self.packages.folders.values()])
        self._prefabs: dict[str, AssetRef] = {}
        self._mirrors: dict[str, type] = {}

    @classmethod
    def find(cls, path: StrPath | None) -> Self | None:
        """The project around `path`, or None if there is none or `path` is None."""
        return cls(path) if path is not None and find_root(path) else None

    @cached_property
    def packages(self) -> Packages:
        """The folder of each package, and the packages that are missing or out of date."""
        return self._find_packages()

    @cached_property
    def predates_packages(self) -> bool:
        """Whether its editor is older than the package manager, which came with Unity 2017.2."""
        settings = files.read_or_empty(self.root / "ProjectSettings/ProjectVersion.txt")
        version = re.search(rb"m_EditorVersion: *(\d{1,9})\.(\d{1,9})", settings)
        return bool(version and (int(version[1]), int(version[2])) < (2017, 2) and not _has(self.root, MANIFEST))

    @cached_property
    def newline(self) -> str:
        """The line ending that version control gave the project's settings, or else its `.meta` files."""
        samples = chain(sorted(self.root.glob("ProjectSettings/*.asset")), self.root.glob("Assets/*.meta"))
        heads = (re.match(rb"[^\0\r\n]+(\r?\n)", files.existing_bytes(sample) or b"") for sample in samples)
        return next((head[1].decode() for head in heads if head), "\n")

    @cached_property
    def wraps(self) -> bool:
        """Whether the editor breaks a long reference over two lines."""
        settings = files.existing_bytes(self.root / "ProjectSettings/EditorSettings.asset") or b""
        return not re.search(rb"m_SerializeInlineMappingsOnOneLine: 1\b", settings)

    def asset_path(self, path: StrPath) -> str | None:
        """`path` as Unity writes it, `Assets/...` or `Packages/NAME/...`; None if it is under neither."""
        for place in (files.absolute(path), files.real_path(path)):
            if place.is_relative_to(self.root / "Assets"):
                return place.relative_to(self.root).as_posix()
            for name, folder in self.packages.folders.items():
                if place.is_relative_to(folder):
                    return Path("Packages", name, place.relative_to(folder)).as_posix()
        return None

    def locate(self, path: StrPath) -> Path:
        """The file on disk that `path` names. It is given as Unity writes it, or else from the working folder."""
        match Path(path).parts:
            case ("Packages", name, *rest) if name in self.packages.folders:
                return self.packages.folders[name].joinpath(*rest)
            case ("Assets" | "Packages", *_):
                return self.root / path
        return files.absolute(path)

    def imports(self, path: StrPath) -> bool:
        """Whether Unity sees the file or folder at `path`, and so gives it a `.meta`."""
        *folders, name = (self.asset_path(path) or ".").split("/")
        is_top = folders in ([], ["Packages"])
        hidden = any(is_skipped(folder, folder=True) for folder in folders)
        return not (is_top or hidden or is_skipped(name, folder=Path(path).is_dir()))

    def needs_meta(self, path: StrPath) -> bool:
        """Whether Unity imports `path`, and it is not inside a folder that Unity takes for one plug-in."""
        top, *names = (self.asset_path(path) or "").lower().split("/")
        folders = names[1:-1] if top == "packages" else names[:-1]  # A package's own name may end in ".framework".
        return self.imports(path) and not any(folder.endswith(IMPORTED_WHOLE) for folder in folders)

    def streams(self, path: StrPath) -> bool:
        """Whether `path` is in StreamingAssets, whose files Unity copies into a build without reading them."""
        return (self.asset_path(path) or "").startswith("Assets/StreamingAssets/")

    def guid_of(self, path: StrPath) -> str | None:
        """The GUID in the `.meta` of `path`, which is given as for `locate`. None if there is none."""
        return read_guid(meta_path(self.locate(path)))

    def path_of(self, guid: str, *endings: str) -> Path | None:
        """The file with this `guid`, or None. Giving its possible `endings`, such as ".cs", shortens the search."""
        return self.guids.path_of(guid.lower(), *endings)

    def new_guid(self, path: StrPath) -> str:
        """A GUID for a new file at `path`. It is the same in any copy of the project, unless it is already taken."""
        return derive_guid(self.asset_path(path) or Path(path).name, self.guids.is_taken)

    def prefab(self, path: StrPath) -> AssetRef:
        """A reference to the root GameObject of the prefab at `path`, for a field such as Spawn's."""
        from unity_bridge.project.prefabs import root_reference

        if str(path) not in self._prefabs:
            file = self.locate(path)
            if file.suffix != ".prefab" or not self.imports(file) or not file.exists():
                known = (self.asset_path(found) or found for found in self.guids.files(".prefab"))
                hint = did_you_mean(Path(path).as_posix(), known)
                raise BridgeError(f"the project has no prefab {str(path)!r}; {hint}")
            if not (guid := self.guid_of(file)):
                hint = "restore its .meta file, or let Unity import it"
                raise BridgeError("the prefab has no GUID", path=file, help=hint)
            root = root_reference(file, guid, self.path_of)
            self._prefabs[str(path)] = root._replace(path=self.asset_path(file) or "")
        return self._prefabs[str(path)]

    def scene(self, path: StrPath) -> "Scene":
        """The components of the scene or prefab at `path` that run a graph, a state machine or a tree."""
        from unity_bridge.project.components import read_scene

        return read_scene(UnityFile.load(self.locate(path)), self)

    @cached_property
    def scripts(self) -> "Scripts":
        """The project's C# types, by GUID and by name."""
        from unity_bridge.project.csharp.scripts import Scripts

        return Scripts(self.guids)

    def task_script(self, guid: str) -> "TaskScript | None":
        """The ports and methods of the C# task with this `guid`, if the project has its source."""
        from unity_bridge.project.csharp.tasks import read_task

        declaration = self.scripts.by_guid(guid)
        return read_task(self.scripts, declaration) if declaration else None

    def task(self, name: str) -> Any:
        """The class to place in a graph for the C# task with this full or short `name`.

        That is its Python twin if one is imported. Otherwise it is a class with the task's fields and ports, which can
        be saved but needs a stub to run.
        """
        from unity_bridge.project.csharp.classes import mirror

        declaration = self.scripts.by_name(name)
        if "abstract" in declaration.modifiers:
            raise BridgeError(f"{declaration.name} is abstract", path=declaration.path, line=declaration.line)
        twin = class_of(Script(self.guid_of(declaration.path) or "", name=declaration.name))
        if not twin and declaration.name not in self._mirrors:
            self._mirrors[declaration.name] = mirror(self.scripts, declaration).cls
        return twin or self._mirrors[declaration.name]

    @staticmethod
    def _find_root(path: StrPath) -> Path | None:
        return find_root(path)

    def _find_packages(self) -> Packages:
        return find_packages(self.root)

    def __repr__(self) -> str:
        return f"Project({str(self.root)!r})"


def find_root(path: StrPath) -> Path | None:
    """The nearest folder with Assets and the settings. Failing that, the one whose Assets folder the path is in."""
    places = dict.fromkeys([files.absolute(path), files.real_path(path)])
    folders = [folder for place in places for folder in (place, *place.parents)]
    for folder in folders:
        if _has(folder, "Assets") and (_has(folder, "ProjectSettings") or _has(folder, MANIFEST)):
            return folder
    tops = (folder for folder in folders if folder.name == "Assets" and not _has(folder.parent, "Assets.meta"))
    return next((top.parent for top in tops), None)


def _has(folder: Path, name: str) -> bool:
    return files.exists(f"{folder}/{name}")
