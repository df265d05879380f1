"""Sub-assets that nothing lists, and lists that have lost one."""

import re
from collections.abc import Iterator

from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.schema.scripts import class_of
from pyruntime.vars import Value
from unity_bridge.assets.reader import main_class, script_of
from unity_bridge.structure.rules import Finding, Fix, Severity, Site, at, rule
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject
from unity_bridge.validation.rules.mentions import NULL, Mentions
from unity_bridge.validation.rules.wording import words

_NULL_ENTRY = re.compile(rb"\n  - {fileID: 0}")
_NAMES_A_VARIABLE = ("valueId", "varName")


@rule("UNI005", "orphan-object", Severity.WARNING)
def orphan_object(mentions: Mentions, site: Site) -> Iterator[Finding]:
    """A script object in an `.asset` file is reached neither by the main object nor by another file.

    Editors leave these behind when they forget to destroy a sub-asset. They do nothing, but are loaded and shipped.
    In an asset of some other package this is a note: Unity's own templates have such objects.

    `--unsafe-fixes` deletes them from a graph, state machine, tree or dialog that is in a project, once all of the
    project has been searched for references. Other assets are left alone, as their code may load sub-assets by name.
    """
    file = mentions.file
    if (reached := _reached(mentions, site)) is None:
        return
    unreached = [entry for entry in file.objects if entry.file_id not in reached]
    orphans = [entry for entry in unreached if entry.type_name == "MonoBehaviour" and not entry.stripped]
    wanted = _still_named(orphans, [file[file_id] for file_id in reached if file_id in file]) if orphans else []
    # All go or none, so that no reference is left dangling.
    prunable = orphans and orphans == unreached and not wanted and _was_searched_for(site) and _is_of_a_system(file)
    remedy = "delete it; --fix --unsafe-fixes will" if prunable else "delete it, unless your code loads it by name"
    for entry in orphans:
        yield Finding(
            at(entry),
            f"nothing refers to {words(entry, file)}{'' if script_of(entry).guid else ', which has no script'}",
            f"the asset still uses its name, so put `- {{fileID: {entry.file_id}}}` back into `values`"
            if entry in wanted
            else remedy,
            fix=Fix(remove=[at(entry)], unsafe=True) if prunable else None,
            severity=None if _is_of_a_system(file) else Severity.NOTE,
        )


@rule("UNI011", "null-entry", Severity.WARNING)
def null_entry(mentions: Mentions, site: Site) -> Iterator[Finding]:
    """In an `.asset` of some other package, a list of sub-assets has a null entry.

    That is what a node graph looks like after a node's script was renamed or lost, and such editors tend to throw on
    it. Where the file has no sub-assets, or the list names other files, an empty slot is usual, and this is a note.
    """
    file = mentions.file
    if not _is_asset(site) or _is_of_a_system(file) or not (suspects := mentions.matching(_NULL_ENTRY)):
        return
    has_sub_assets = sum(entry.type_name == "MonoBehaviour" for entry in file.objects) > 1
    for entry in suspects:
        for key, items in entry.fields.items() if entry.type_name == "MonoBehaviour" else ():
            if isinstance(items, list) and NULL in items:
                is_local = all(isinstance(item, dict) and "guid" not in item for item in items)
                yield Finding(
                    at(entry, key, items.index(NULL)),
                    f"the list {key} of {words(entry, file)} has a null entry",
                    "restore the object that was there, or remove the entry",
                    None if has_sub_assets and is_local and entry.file_id == main_file_id(site.meta) else Severity.NOTE,
                )


def is_left_by_another_package(entry: UnityObject, mentions: Mentions, site: Site) -> bool:
    """Whether the object is an orphan in an asset whose classes are not known."""
    reached = None if _is_of_a_system(mentions.file) else _reached(mentions, site)
    return reached is not None and entry.file_id not in reached


def _reached(mentions: Mentions, site: Site) -> set[int] | None:
    """The fileIDs of the objects of an `.asset` that are in use. None if no object can be ruled out."""
    main = main_file_id(site.meta)
    if mentions.is_tidy or not _is_asset(site) or main not in mentions.file or site.used_by_other_files is None:
        return None
    reached = {main, *site.used_by_other_files}
    queue = list(reached)
    for file_id in queue:
        for target in mentions.targets_of(file_id):
            if target not in reached:
                reached.add(target)
                queue.append(target)
    return reached


def _still_named(orphans: list[UnityObject], reached: list[UnityObject]) -> list[UnityObject]:
    """The orphaned variables whose name a task still uses, unless the asset has another variable of that name."""
    texts = {str(entry.fields[key]) for entry in reached for key in _NAMES_A_VARIABLE if key in entry.fields}
    texts -= {str(entry.fields.get("m_Name")) for entry in reached if class_of(script_of(entry)) is Value}
    return [at for at in orphans if class_of(script_of(at)) is Value and str(at.fields.get("m_Name")) in texts]


def main_file_id(meta: Fields | None) -> int:
    importer = (meta or {}).get("NativeFormatImporter")
    given = str(importer.get("mainObjectFileID")) if isinstance(importer, dict) else ""
    return int(given) if re.fullmatch("-?[1-9][0-9]{0,19}", given) else MAIN_FILE_ID


def _is_asset(site: Site) -> bool:
    return (site.path or "").lower().endswith(".asset")


def _was_searched_for(site: Site) -> bool:
    """Whether every file that could refer to this one has been searched."""
    project = site.project  # The users of a lone package are out of sight.
    return bool(site.meta and project and not project.is_package and site.path and project.imports(site.path))


def _is_of_a_system(file: UnityFile) -> bool:
    return bool((cls := main_class(file)) and cls.system)
