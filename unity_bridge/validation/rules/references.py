"""References that lead nowhere."""

import re
from collections.abc import Iterator
from typing import Any

from pyruntime.schema import Asset, Record, Serialized, kinds
from pyruntime.schema.scripts import CS_FILE_ID
from unity_bridge.assets.reader import script_of
from unity_bridge.project.behaviour_packages import PREFIX, SAMPLE_SCRIPTS, WORKING_TASKS, package_of
from unity_bridge.project.meta import is_guid
from unity_bridge.project.packages import MANIFEST
from unity_bridge.structure.rules import Finding, Severity, Site, analysis, at, rule
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject, path_text
from unity_bridge.validation.rules.mentions import NULL, Mentions
from unity_bridge.validation.rules.wording import target_of, words

_NO_SCRIPT = re.compile(rb"m_Script:(?! *{ *fileID: *-?[1-9])")


@analysis
class Unresolved:
    """The references to a GUID that is certainly in no file, grouped by that GUID or by the package that has it."""

    def __init__(self, mentions: Mentions, site: Site) -> None:
        self.scripts: dict[str, list[UnityObject]] = {}
        self.assets: dict[str, list[tuple[UnityObject, FieldPath]]] = {}
        doubtful = {guid for guid in mentions.guids if not site.guids.resolves(guid.decode())}
        for entry, path, reference in mentions.references_near(doubtful):
            guid = str(reference.get("guid", ""))
            is_script = path == ("m_Script",)
            is_in_dll = is_script and reference["fileID"] != str(CS_FILE_ID)
            if guid.encode() not in doubtful or entry.stripped or is_in_dll or not site.is_missing(guid):
                continue
            if is_script:
                package = None if guid in SAMPLE_SCRIPTS else package_of(guid)
                self.scripts.setdefault(package or guid, []).append(entry)
            else:
                self.assets.setdefault(guid, []).append((entry, path))


@rule("UNI004", "dangling-reference", Severity.ERROR)
def dangling_reference(mentions: Mentions, file: UnityFile) -> Iterator[Finding]:
    """A field refers to an object of the same file that is not there, so it loads as null.

    This follows a merge in which one side deleted the object and the other began to use it.
    """
    for entry, path, reference in mentions.references_near(mentions.absent):
        if "guid" not in reference and reference["fileID"].encode() in mentions.absent:
            yield Finding(
                at(entry, *path),
                f"{path_text(path)} of {words(entry, file)} refers to &{reference['fileID']}, which the file lacks",
                "restore the object from version control, or set the field again in Unity",
            )


@rule("UNI006", "missing-script", Severity.ERROR)
def missing_script(unresolved: Unresolved, mentions: Mentions, file: UnityFile) -> Iterator[Finding]:
    """An object's script is not in the project, so the object loads as null or as a missing component.

    A GUID is only reported if its `.meta` was left behind, or where every package is on disk in the version that the
    project asks for, which takes a `Library/PackageCache`. Scripts that are built in or in a DLL never are. An object
    with no script and no class name is always reported, and so is a working task that the manifest does not provide
    for. A script of a Behaviour package is reported, once for the package, if nothing in the project can supply it.
    `ColorState` needs the HFSM package's sample to be imported.
    """
    for lost, (first, *others) in unresolved.scripts.items():
        source = f"package {lost}" if lost.startswith(PREFIX) else f"GUID {lost}"
        yield Finding(
            at(first, "m_Script"),
            f"the script of {words(first, file)}{_and_more(others)} is not in the project ({source})",
            _remedy(lost),
        )
    suspects = mentions.matching(_NO_SCRIPT) if mentions.without_class is None else mentions.without_class
    for entry in suspects:
        script = script_of(entry)
        if entry.type_name == "MonoBehaviour" and not (entry.stripped or is_guid(script.guid) or script.name):
            yield Finding(
                at(entry, "m_Script"), f"{words(entry, file)} has no script", "assign one, or remove the object"
            )


@rule("UNI007", "missing-asset", Severity.WARNING)
def missing_asset(unresolved: Unresolved, file: UnityFile) -> Iterator[Finding]:
    """A field refers to a file that is not in the project, so it loads as null.

    The file was deleted, or was moved without its `.meta`. As with `missing-script`, this is only reported where that
    is certain. There is one finding for each missing file.
    """
    for guid, ((entry, path), *others) in unresolved.assets.items():
        yield Finding(
            at(entry, *path),
            f"{path_text(path)} of {words(entry, file)}{_and_more(others)} refers to a missing file (GUID {guid})",
            "restore the file with its .meta, or set the field again in Unity",
        )


@rule("UNI010", "reference-of-wrong-class", Severity.ERROR)
def reference_of_wrong_class(asset: Asset, file: UnityFile) -> Iterator[Finding]:
    """A field of a graph, state machine, tree or dialog refers to an object of another class, so it loads as null."""
    for entry in () if asset.origin.is_tidy else asset.stored:
        for path, expected, raw in _null_references(entry, ()):
            if found := target_of(raw, file):
                yield Finding(
                    at(entry, *path),
                    f"{path_text(path)} takes the class {expected.__name__}, but refers to {words(found, file)}",
                    "set the field again in Unity, or restore the file from version control",
                )


def _null_references(record: Record, above: FieldPath) -> list[tuple[FieldPath, type[Serialized], Any]]:
    """Each reference that loaded as null, with the class that it should name and its text."""
    found = []
    for name, key, kind, *_ in record.reference_fields():
        value = getattr(record, name)
        if isinstance(value, Serialized) or not (raw := record.raw and record.raw.get(key)) or raw == NULL:
            continue
        listed = isinstance(kind, kinds.ListOf)
        item_kind = kind.item if isinstance(kind, kinds.ListOf) else kind
        for index, item in enumerate(value if listed else [value]):
            if not isinstance(item, Serialized):
                path = (*above, key, index) if listed else (*above, key)
                if isinstance(item_kind, kinds.Reference):
                    found.append((path, item_kind.target, raw[index] if listed else raw))
                elif isinstance(item, Record):
                    found += _null_references(item, path)
    return found


def _remedy(lost: str) -> str:
    if lost.startswith(PREFIX):
        return f"add the package to {MANIFEST}"
    if lost in SAMPLE_SCRIPTS:
        return f"in the Package Manager, import the sample {SAMPLE_SCRIPTS[lost]!r} of {package_of(lost)}"
    if lost in WORKING_TASKS:
        return "run `unity-bridge install`"
    return "restore the script with its .meta, add its package, or remove the object"


def _and_more(others: list[Any]) -> str:
    return f" (and {len(others):,} more)" if others else ""
