"""Checks one file and its `.meta`. This is the part that workers run."""

import os
from collections.abc import Set
from pathlib import Path
from typing import NamedTuple

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.project.evidence import Guids
from unity_bridge.project.lone_package import LonePackage, find_package_root
from unity_bridge.project.meta import is_guid
from unity_bridge.project.project import Project, find_root
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.structure.rules.findings import Diagnostic, Finding
from unity_bridge.structure.rules.site import Site
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import Fields, UnityFile
from unity_bridge.unityyaml.errors import RESTORE
from unity_bridge.unityyaml.values import all_values
from unity_bridge.validation.contents import Contents, Kind, read
from unity_bridge.validation.discovery import META
from unity_bridge.validation.engine import run_rules
from unity_bridge.validation.places import Locator
from unity_bridge.validation.rules.files import StrayMeta
from unity_bridge.validation.settings import Selection


class FileToCheck(NamedTuple):
    path: str
    """Absolute, since a worker may have another working folder."""
    shown: str
    selection: Selection
    named: bool = False
    """A file that was named is expected to be readable, whatever its ending."""
    used_by_other_files: Set[int] | None = frozenset()


class FileResult(NamedTuple):
    """The result of checking one file. The file's contents are not kept."""

    kind: Kind
    guid: str | None
    diagnostics: list[Diagnostic]
    unchecked: Set[str]
    fixable: bool
    is_readable: bool
    """Whether the file and its `.meta` could be read."""
    why_unchecked: str = ""


class Inspector:
    """Checks files. It caches what it reads of their projects, so each job needs a new one."""

    def __init__(self, loaded: Model | None = None) -> None:
        """`loaded` is for a job of one file: the model that was just read from it."""
        self._loaded = loaded
        self._by_folder: dict[str, Guids] = {}
        self._by_root: dict[Path | None, Guids] = {None: Guids(None)}

    def guids_around(self, path: str) -> Guids:
        folder = os.path.dirname(path)  # noqa: PTH120 - making a Path costs more than the call
        if folder not in self._by_folder:
            project_root = find_root(folder)
            if (root := project_root or find_package_root(folder)) and root not in self._by_root:
                self._by_root[root] = Guids(Project(folder) if project_root else LonePackage(folder), asks_git=True)
            self._by_folder[folder] = self._by_root[root]
        return self._by_folder[folder]

    @collector_paused()
    def inspect(self, target: FileToCheck) -> FileResult:
        site, diagnostics = self.site_of(target)
        contents = read(target.path, site, named=target.named, loaded=self._loaded)
        is_of_interest = contents.kind == "checked" or site.meta is None
        found = findings_in(contents, site, target.selection) if is_of_interest else []
        diagnostics += Locator(target.shown, contents.data, contents.document).shown(found, target.selection)
        if site.meta and contents.kind == "other" and not os.path.lexists(target.path):
            stray = run_rules(target.selection, StrayMeta(Path(target.path), site.meta, site.guids))
            diagnostics += Locator(target.shown + META).shown(stray, target.selection)
        if isinstance(contents.model, Asset) and contents.model is not self._loaded:
            _dismantle(contents.model)
        guid = str(site.meta["guid"]).lower() if site.meta else None
        fixable, is_readable = any(finding.fix for _, finding in found), not contents.error and site.meta != {}
        reason = site.guids.why_unchecked() if site.unchecked else ""
        return FileResult(contents.kind, guid, diagnostics, site.unchecked, fixable, is_readable, reason)

    def site_of(self, target: FileToCheck) -> tuple[Site, list[Diagnostic]]:
        """The file's project and `.meta` as the rules see them, and the findings if that `.meta` is unreadable."""
        path, data, problems = target.path + META, None, []
        meta: Fields | None = None
        try:
            if (data := files.existing_bytes(path)) is not None:
                meta = _meta_fields(data)
        except BridgeError as error:
            meta, locator = {}, Locator(target.shown + META, data or b"")
            problems = locator.shown(run_rules(target.selection, error), target.selection)
        return Site(target.path, self.guids_around(target.path), meta, target.used_by_other_files), problems


def findings_in(contents: Contents, site: Site, selection: Selection) -> list[tuple[Rule, Finding]]:
    if contents.model:
        system_of(contents.model).load_rules()
    return list(run_rules(selection, contents, contents.file, contents.model, contents.error, site, site.project))


def _dismantle(asset: Asset) -> None:
    """Cuts the reference cycles among an asset's objects, which is far cheaper than collecting them."""
    for entry in asset.stored:
        entry.__dict__.clear()


def _meta_fields(data: bytes) -> Fields:
    fields = UnityFile.from_bytes(data).objects[0].fields
    if not is_guid(str(fields.get("guid"))):
        raise BridgeError("the .meta file has no valid GUID", help=f"{RESTORE}; a new GUID would break every reference")
    if len(set(map(str, all_values(fields, "guid")))) > 1:
        raise BridgeError("the .meta file has two different GUIDs", help="keep the one that other files refer to")
    return fields
