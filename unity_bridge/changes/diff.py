"""`diff`: what changed between two files or models, in a designer's terms."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import cast

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.origin import Model
from unity_bridge.assets.writer import as_saved
from unity_bridge.changes.change import Change
from unity_bridge.changes.comparison import Comparison
from unity_bridge.changes.scenes import SceneComparison
from unity_bridge.project.project import Project, find_root
from unity_bridge.storage.io import load_any
from unity_bridge.structure.facts import Fact, facts_of
from unity_bridge.structure.items import Item, Items, asset_items, json_text, unity_items
from unity_bridge.structure.scene_names import ProjectAssets, SceneNames
from unity_bridge.structure.scene_tree import has_hierarchy
from unity_bridge.structure.wording import count, paths_around
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile

Subject = Model | UnityFile

_CLASS_IDENTIFIER = "m_EditorClassIdentifier"


@collector_paused()
def diff(old: Subject | StrPath, new: Subject | StrPath) -> list[Change]:
    """The differences between two versions of a file. The list is empty only if no field differs.

    Args:
        old: The earlier version: a path, a model or a `UnityFile`. A model counts with its unsaved edits.
        new: The later version, in any of those forms.
    """
    before, after = _up_to_date(old), _up_to_date(new)
    for one, other in (before, after), (after, before):
        if _is_meta(one) and str(one.path).endswith(".meta") and not _is_meta(other):
            hint = "name the file that it belongs to, without .meta"
            raise BridgeError("a .meta file can only be compared with another .meta file", path=one.path, help=hint)
    old_root, new_root = (side.path and find_root(side.path) for side in (before, after))
    # A copy that lies outside any project is taken for a file of the other side's.
    assets = {root: ProjectAssets(Project.find(root)) for root in (old_root, new_root)}
    return diff_loaded(before, after, assets[old_root or new_root], assets[new_root or old_root])


@collector_paused()
def diff_loaded(before: Subject, after: Subject, old_assets: ProjectAssets, new_assets: ProjectAssets) -> list[Change]:
    """`diff`, for what has not been edited since it was loaded."""
    old_kind, new_kind = kinds = _kind(before), _kind(after)
    # An asset whose main script is lost is a plain Unity file, and its objects still show what happened.
    if old_kind != new_kind and ("behavior3" in kinds or "Unity file" not in kinds):
        return [Change("changed", "the file", old_kind, new_kind, "the kind")]
    changes = []
    if isinstance(before, UnityFile) and isinstance(after, UnityFile) and any(map(has_hierarchy, (before, after))):
        if _objects(before) == _objects(after):
            return []
        changes = SceneComparison(SceneNames(before, old_assets), SceneNames(after, new_assets)).changes()
    if not changes:  # In a scene, all that differs may be what a reviewer is otherwise spared.
        comparison = Comparison(_items(before), _items(after), old_assets.reference, new_assets.reference)
        changes = comparison.changes(_facts(before), _facts(after)) if old_kind == new_kind else comparison.changes()
    if changes:
        return _with_class_identifiers_counted(changes)
    # An importer can pass over keys, and one id can hide another. Those may be all that differs.
    sources = _json_items(before), _json_items(after)
    return Comparison(*sources).changes() if all(sources) else []


def _is_meta(subject: Subject) -> bool:
    """By content, as version control gives its copies any name. Unlike an asset, a .meta file has no typed objects."""
    return isinstance(subject, UnityFile) and not any(entry.type_name for entry in subject.objects)


def _objects(file: UnityFile) -> dict[int, object]:
    return {entry.file_id: (entry.class_id, entry.type_name, entry.stripped, entry.fields) for entry in file.objects}


def _with_class_identifiers_counted(changes: list[Change]) -> list[Change]:
    """Newer editors write each script's class beside its GUID at the first save, and older ones empty it again."""
    kept, counts = [], Counter[str]()
    for change in changes:
        if change.aspect == _CLASS_IDENTIFIER and change.kind == "changed" and '""' in (change.old, change.new):
            counts["filled in" if change.old == '""' else "emptied"] += 1
        else:
            kept.append(change)
    return kept + [
        Change("changed", "the file", aspect=f"{_CLASS_IDENTIFIER} ({what} for {count(number, 'object')})")
        for what, number in counts.items()
    ]


def _up_to_date(side: Subject | StrPath) -> Subject:
    if isinstance(side, (str, os.PathLike)):
        return load_any(side)
    return as_saved(side) if isinstance(side, Asset) else side


def _kind(subject: Subject) -> str:
    return "Unity file" if isinstance(subject, UnityFile) else subject.system


def _items(subject: Subject) -> Items:
    if isinstance(subject, UnityFile):
        return unity_items(subject)
    system = system_of(subject)
    return system.items(subject) if system.items else asset_items(cast(Asset, subject))


def _facts(subject: Subject) -> Iterable[Fact]:
    if not isinstance(subject, UnityFile):
        system = system_of(subject)
        with paths_around(subject.path):
            facts = list(system.facts(subject) if system.facts else facts_of(system.describe(subject)))
        yield from facts


def _json_items(subject: Subject) -> Items:
    holder = (subject.origin and subject.origin.document) if isinstance(subject, Asset) else subject
    data = getattr(holder, "data", None)
    return {"file": Item("file", "the file", json_text(data))} if isinstance(data, dict) else {}
