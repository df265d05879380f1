"""Files that cannot be read, and `.meta` files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge.files import exists, portable
from unity_bridge.project.evidence import Guids
from unity_bridge.project.meta import meta_path
from unity_bridge.structure.rules import Finding, Severity, Site, at, at_line, rule
from unity_bridge.unityyaml import DuplicateFileIdError, Fields, MergeConflictError, UnityFile
from unity_bridge.validation.contents import Contents
from unity_bridge.validation.rules.subassets import main_file_id

RULE_FAILED = "UNI000"
MERGE_CONFLICT = "UNI002"
READING_RULES = ("UNI001", MERGE_CONFLICT, "UNI003")
"""The codes of the findings about a file that cannot be read."""


class RuleError(Exception):
    """A rule raised an exception. That is itself something for the rules to look at."""


class SharedGuid(NamedTuple):
    guid: str
    paths: list[str]
    line: int


class StrayMeta(NamedTuple):
    owner: Path
    """The file or folder that is not there."""
    meta: Fields
    guids: Guids


@rule(RULE_FAILED, "rule-failed", Severity.ERROR)
def rule_failed(error: RuleError) -> Iterator[Finding]:
    """A rule raised an exception, so the file has not been checked by it.

    The other rules and files are still checked. This finding goes away only with the rule that failed.
    """
    yield Finding(at_line(), f"the rule {error}", "fix the rule if it is yours; otherwise report this, and ignore it")


@rule("UNI001", "unreadable-file", Severity.ERROR)
def unreadable_file(error: BridgeError) -> Iterator[Finding]:
    """The file cannot be read, or a field does not hold what its class declares.

    It may be empty, cut short, wrongly indented, or a Git LFS pointer. No other rule can look at it until that is
    fixed. A binary asset is not a finding: it is counted and skipped.
    """
    if not isinstance(error, MergeConflictError | DuplicateFileIdError):
        yield _finding(error)


@rule(MERGE_CONFLICT, "merge-conflict", Severity.ERROR)
def merge_conflict(error: MergeConflictError) -> Iterator[Finding]:
    """The file, or its `.meta`, holds the markers of an unfinished merge.

    Neither side is chosen for you. In a `.meta`, keep the GUID that other files refer to.
    """
    yield _finding(error)


@rule("UNI003", "duplicate-file-id", Severity.ERROR)
def duplicate_file_id(error: DuplicateFileIdError) -> Iterator[Finding]:
    """Two objects of one file have the same fileID, so a reference to it is ambiguous.

    This follows a merge that kept both sides' version of one object.
    """
    yield _finding(error)


@rule("UNI008", "missing-meta", Severity.WARNING)
def missing_meta(contents: Contents, site: Site) -> Iterator[Finding]:
    """A file under `Assets` or in a package has no `.meta` file.

    Each copy of the project then gives it a GUID of its own, and references to it work on one machine only. There is no
    fix, since a new GUID would break the references to the old one. For a folder, this is a note.
    """
    if site.meta is not None or not (site.project and site.path and site.project.needs_meta(site.path)):
        return
    path = Path(site.path)
    if exists(path) and not site.guids.in_another_case(meta_path(path)):
        yield Finding(
            at_line(),
            f"the {'folder' if path.is_dir() else 'file'} has no .meta, so each checkout will give it a different GUID",
            "commit the .meta that Unity made for it, or restore that from version control"
            + ("; for a new task, run `unity-bridge new task --from` on it" if contents.kind == "script" else ""),
            Severity.NOTE if path.is_dir() else None,
        )


@rule("UNI019", "stray-meta", Severity.WARNING)
def stray_meta(stray: StrayMeta) -> Iterator[Finding]:
    """A `.meta` under `Assets` or in a package has no file, so Unity deletes it, and its GUID and settings are lost.

    The file was moved or deleted outside Unity, or was never committed. This is a note for the `.meta` of a folder,
    since Git keeps no empty folder, and where the names differ only in case, which Windows and macOS overlook.
    """
    if not (stray.guids.project and stray.guids.project.needs_meta(stray.owner)):
        return
    if namesake := stray.guids.in_another_case(stray.owner):
        message = f"the .meta differs in case from {namesake}, so on Linux they do not belong together"
        yield Finding(at_line(), message, "rename one of them with `git mv`", Severity.NOTE)
    elif stray.meta.get("folderAsset") == "yes" or not stray.owner.suffix:  # Old versions do not mark a folder.
        remedy = "delete the .meta, or put a .gitkeep into the folder"
        yield Finding(at_line(), "the folder of this .meta is not there", remedy, Severity.NOTE)
    else:
        remedy = "commit or restore the file, or delete the .meta; if the file was moved, move the .meta after it"
        yield Finding(at_line(), "the file of this .meta is not there", remedy)


@rule("UNI009", "duplicate-guid", Severity.ERROR)
def duplicate_guid(shared: SharedGuid) -> Iterator[Finding]:
    """Several `.meta` files have one GUID, so references can end up at the wrong file.

    This follows copying a file with its `.meta` outside Unity. In a project, all that Unity imports is compared;
    elsewhere, the files being checked are. One finding names them all.
    """
    *others, last = shared.paths
    yield Finding(
        at_line(shared.line),
        f"{', '.join(others)} and {last} have the same GUID, {shared.guid}",
        "delete the .meta of the copy, and commit the one that Unity makes for it",
    )


@rule("UNI017", "name-differs-from-file", Severity.WARNING)
def name_differs_from_file(contents: Contents, file: UnityFile, site: Site) -> Iterator[Finding]:
    """The main object of an `.asset` has another name than its file. Unity warns of that, and can refuse to save it.

    This follows renaming or copying the file outside Unity. In an asset of some other package it is a note.
    """
    path, main = Path(site.path or ""), file.get(main_file_id(site.meta))
    name = main and main.fields.get("m_Name")
    if not (main and name and isinstance(name, str) and path.suffix == ".asset"):
        return
    if portable(name) != portable(path.stem) and site.project and site.project.imports(path):
        message = f"the main object is named {name!r}, but its file is {path.name}"
        remedy = f"change m_Name to {path.stem!r}, or rename the file and its .meta"
        yield Finding(at(main, "m_Name"), message, remedy, None if contents.model else Severity.NOTE)


def _finding(error: BridgeError) -> Finding:
    return Finding(at_line(error.line), error.message, error.help or "fix the file, or restore it from version control")
