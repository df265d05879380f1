"""References that lead nowhere."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pyruntime.schema import Asset, Record, Serialized, kinds
from pyruntime.schema.scripts import CS_FILE_ID
from unity_bridge.assets.origin import is_tidy
from unity_bridge.assets.reader import script_of
from unity_bridge.project.behaviour_packages import PREFIX, SAMPLE_SCRIPTS, WORKING_TASKS, package_of
from unity_bridge.project.meta import is_guid
from unity_bridge.project.packages import MANIFEST
from unity_bridge.structure.rules import Finding, Severity, Site, analysis, at, rule
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject, path_text
from unity_bridge.validation.rules.leftovers import is_never_loaded, names_override_target
from unity_bridge.validation.rules.mentions import NULL, Mentions
from unity_bridge.validation.rules.subassets import is_left_by_another_package
from unity_bridge.validation.rules.wording import field_words, target_of, words

if TYPE_CHECKING:
    from unity_bridge.project.history import Loss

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
            if guid.encode() not in doubtful or entry.stripped or names_override_target(path):
                continue
            if not (site.guids.loss_of(guid) if is_in_dll else site.is_missing(guid)):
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
def missing_script(unresolved: Unresolved, mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """An object's script is not in the project, so the object loads as null or as a missing component.

    A GUID is only reported if Git's history shows that the project lost it, if its `.meta` was left behind, or where
    every package is on disk in the version that the project asks for. For a script in a DLL, only the history counts.
    An object with no script and no class name is always reported, and so is a working task that the manifest does not
    provide for. A script of a Behaviour package is reported, once for the package, if nothing in the project can supply
    it. `ColorState` needs the HFSM package's sample to be imported. A missing script is a note for an orphan in an
    asset of some other package, as in URP's template, unless the history shows the loss.
    """
    for lost, (first, *others) in unresolved.scripts.items():
        source = f"package {lost}" if lost.startswith(PREFIX) else f"GUID {lost}"
        loss = None if lost.startswith(PREFIX) else site.guids.loss_of(lost)
        is_unused = not loss and all(is_left_by_another_package(entry, mentions, site) for entry in (first, *others))
        yield Finding(
            at(first, "m_Script"),
            f"the script of {words(first, file)}{_and_more(others)} is not in the project ({loss or source})",
            _undo(loss, lost, "remove the object") if loss else _remedy(lost),
            Severity.NOTE if is_unused else None,
        )
    suspects = mentions.matching(_NO_SCRIPT) if mentions.without_class is None else mentions.without_class
    for entry in suspects:
        script = script_of(entry)
        if entry.type_name == "MonoBehaviour" and not (entry.stripped or is_guid(script.guid) or script.name):
            yield Finding(
                at(entry, "m_Script"), f"{words(entry, file)} has no script", "assign one, or remove the object"
            )


@rule("UNI007", "missing-asset", Severity.WARNING)
def missing_asset(unresolved: Unresolved, file: UnityFile, site: Site) -> Iterator[Finding]:
    """A field refers to a file that is not in the project, so it loads as null.

    The file was deleted, or was moved without its `.meta`. As with `missing-script`, this is only reported where that
    is certain. There is one finding for each missing file. It is an error if Git's history shows the loss, and then
    names the file and the commit. It is a note if only a `stale-field` or a `stale-override` refers to the file.
    """
    for guid, uses in unresolved.assets.items():
        loaded = [use for use in uses if not is_never_loaded(*use, site)]
        (entry, path), *others = loaded or uses
        loss, remedy = site.guids.loss_of(guid), "set the field again in Unity"
        yield Finding(
            at(entry, *path),
            f"{field_words(entry, path, file)}{_and_more(others)} refers to a missing file ({loss or f'GUID {guid}'})",
            _undo(loss, guid, remedy) if loss else f"restore the file with its .meta, or {remedy}",
            Severity.NOTE if not loaded else Severity.ERROR if loss else None,
        )


@rule("UNI010", "reference-of-wrong-class", Severity.ERROR)
def reference_of_wrong_class(asset: Asset, file: UnityFile) -> Iterator[Finding]:
    """A field of a graph, state machine, tree or dialog refers to an object of another class, so it loads as null."""
    for entry in () if is_tidy(asset) else asset.stored:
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


def _undo(loss: "Loss", guid: str, otherwise: str) -> str:
    if loss.is_deleted:
        what = "the .meta" if loss.path.endswith(".meta") else "the file with its .meta"
        return f"restore {what}, which had the GUID {guid}, or {otherwise}"
    return f"put the GUID {guid} back if nothing uses the new one, or {otherwise}"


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
