"""Checks one file and its `.meta`. This is the part that workers run."""

import os
from collections.abc import Set
from pathlib import Path
from typing import Literal, NamedTuple

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.formats import looks_like_json
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError, read_asset
from unity_bridge.project.evidence import Guids
from unity_bridge.project.meta import is_guid
from unity_bridge.project.project import Project, find_root
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.findings import Diagnostic, Finding
from unity_bridge.structure.rules import Rule
from unity_bridge.structure.site import Site
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import BinaryAssetError, Fields, UnityFile
from unity_bridge.unityyaml.errors import RESTORE
from unity_bridge.unityyaml.values import all_values
from unity_bridge.validation.catalogue import load_file_rules
from unity_bridge.validation.discovery import ALWAYS_OURS, META, is_unity_text, may_be_our_json
from unity_bridge.validation.engine import run_rules
from unity_bridge.validation.places import Locator
from unity_bridge.validation.settings import Selection

Kind = Literal["checked", "binary", "script", "other"]


class Target(NamedTuple):
    path: str
    """From the root, since a worker may be in another folder."""
    shown: str
    selection: Selection
    named: bool = False
    """A file that was named is expected to be readable, whatever its ending."""
    used_by_other_files: Set[int] | None = frozenset()


class Outcome(NamedTuple):
    """All that is kept of a file."""

    kind: Kind
    guid: str | None
    diagnostics: list[Diagnostic]
    unchecked: Set[str]
    fixable: bool
    is_readable: bool
    """Whether the file and its `.meta` could be read."""


class Contents(NamedTuple):
    kind: Kind
    data: bytes = b""
    file: UnityFile | None = None
    model: Model | None = None
    error: BridgeError | None = None

    @property
    def document(self) -> object:
        """What knows the line of each value."""
        origin = self.model.origin if self.model else None
        # The document of our own JSON is a Unity file made from it, whose lines are not the file's.
        return self.file or (origin.document if origin and origin.format != "json" else None)


class Inspector:
    """Remembers what it learns of projects, so it serves one job and no more."""

    def __init__(self) -> None:
        self._by_folder: dict[str, Guids] = {}
        self._by_root: dict[Path | None, Guids] = {None: Guids(None)}
        load_file_rules()

    def guids_around(self, path: str) -> Guids:
        folder = os.path.dirname(path)  # noqa: PTH120 - making a Path costs more than the call
        if folder not in self._by_folder:
            if (root := find_root(folder)) and root not in self._by_root:
                self._by_root[root] = Guids(Project(folder))
            self._by_folder[folder] = self._by_root[root]
        return self._by_folder[folder]

    @collector_paused()
    def inspect(self, target: Target) -> Outcome:
        site, diagnostics = self.site_of(target)
        contents = read(target, site)
        is_of_interest = contents.kind == "checked" or (contents.kind == "script" and site.meta is None)
        found = findings_in(contents, site, target.selection) if is_of_interest else []
        diagnostics += Locator(target.shown, contents.data, contents.document).shown(found, target.selection)
        if isinstance(contents.model, Asset):
            _dismantle(contents.model)
        guid = str(site.meta["guid"]).lower() if site.meta else None
        fixable, is_readable = any(finding.fix for _, finding in found), not contents.error and site.meta != {}
        return Outcome(contents.kind, guid, diagnostics, site.unchecked, fixable, is_readable)

    def site_of(self, target: Target) -> tuple[Site, list[Diagnostic]]:
        """The file's surroundings, and what is wrong with its `.meta`."""
        path, data, problems = target.path + META, None, []
        meta: Fields | None = None
        try:
            if (data := files.existing_bytes(path)) is not None:
                meta = _meta_fields(data)
        except BridgeError as error:
            meta, locator = {}, Locator(target.shown + META, data or b"")
            problems = locator.shown(run_rules(target.selection, error), target.selection)
        return Site(target.path, self.guids_around(target.path), meta, target.used_by_other_files), problems


def read(target: Target, site: Site) -> Contents:
    path, data = target.path, b""
    ending = path[path.rfind(".") :].lower()
    # A file with a .meta is some importer's, as when a shell expands `Assets/*`.
    insist = ending in ALWAYS_OURS or (target.named and site.meta is None)
    try:
        if not target.named and not files.is_file(path):
            return _not_a_file(path, insist=insist)
        if ending == ".cs" and files.is_file(path):
            return Contents("script")
        if not (insist or ending == ".json" or is_unity_text(path)):
            return Contents("other")
        data = files.read_bytes(path)
        if ending in (".json", ".b3") or looks_like_json(data):
            # Some of the editor's own settings are JSON in an .asset file.
            is_ours = ending != ".asset" and (insist or target.named or may_be_our_json(data))
            return _read_json(data, path, insist=insist) if is_ours else Contents("other")
    except BridgeError as error:
        return Contents("checked", data, error=error)
    return read_unity(data, path, site)


def read_unity(data: bytes, path: str, site: Site) -> Contents:
    file = None
    try:
        file = UnityFile.from_bytes(data)
        file.path = Path(path)  # Given it at once, the file would resolve every link in it, in order to save safely.
        return Contents("checked", data, file, read_asset(file, site.project))
    except NotAModelError:
        return Contents("checked", data, file)
    except BinaryAssetError:
        return Contents("binary")
    except BridgeError as error:
        return Contents("checked", data, file, error=error)


def findings_in(contents: Contents, site: Site, selection: Selection) -> list[tuple[Rule, Finding]]:
    if contents.model:
        system_of(contents.model).load_rules()
    return list(run_rules(selection, contents, contents.file, contents.model, contents.error, site, site.project))


def _not_a_file(path: str, *, insist: bool) -> Contents:
    """A folder, a `.meta` whose file is gone, or a link that leads nowhere."""
    if os.path.lexists(path) and not os.access(path, os.R_OK) and (insist or Path(path).is_dir()):
        raise BridgeError("this cannot be opened", help="fix its permissions or its link, or exclude it")
    return Contents("other")


def _read_json(data: bytes, path: str, *, insist: bool) -> Contents:
    try:
        return Contents("checked", data, model=from_bytes(data, path))
    except NotAModelError as error:
        return Contents("checked", data, error=error) if insist else Contents("other")


def _dismantle(asset: Asset) -> None:
    """Its objects refer to each other in circles, and cutting those is far cheaper than collecting them."""
    for entry in asset.stored:
        entry.__dict__.clear()


def _meta_fields(data: bytes) -> Fields:
    fields = UnityFile.from_bytes(data).objects[0].fields
    if not is_guid(str(fields.get("guid"))):
        raise BridgeError("the .meta file has no valid GUID", help=f"{RESTORE}; a new GUID would break every reference")
    if len(set(map(str, all_values(fields, "guid")))) > 1:
        raise BridgeError("the .meta file has two different GUIDs", help="keep the one that other files refer to")
    return fields
