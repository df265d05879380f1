"""`diff`: what changed between two files or models, in a designer's terms."""

import os
from collections.abc import Iterable
from typing import cast

from pyruntime.allocation import collector_paused
from pyruntime.errors import StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.origin import Model
from unity_bridge.assets.references import path_of_reference
from unity_bridge.assets.writer import as_saved
from unity_bridge.changes.change import Change
from unity_bridge.changes.comparison import Comparison
from unity_bridge.project.project import Project
from unity_bridge.storage.io import load_any
from unity_bridge.structure.facts import Fact, facts_of
from unity_bridge.structure.items import Item, Items, asset_items, json_text, unity_items
from unity_bridge.structure.wording import paths_around
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile

Subject = Model | UnityFile


@collector_paused()
def diff(old: Subject | StrPath, new: Subject | StrPath) -> list[Change]:
    """The differences between two files, models or `UnityFile`s. The list is empty only if no field differs."""
    return diff_loaded(_up_to_date(old), _up_to_date(new))


@collector_paused()
def diff_loaded(before: Subject, after: Subject) -> list[Change]:
    """`diff`, for what has not been edited since it was loaded."""
    old_kind, new_kind = kinds = _kind(before), _kind(after)
    # An asset whose main script is lost is a plain Unity file, and its objects still show what happened.
    if old_kind != new_kind and ("behavior3" in kinds or "Unity file" not in kinds):
        return [Change("changed", "the file", old_kind, new_kind, "the kind")]
    comparison = Comparison(_items(before), _items(after))
    changes = comparison.changes(_facts(before), _facts(after)) if old_kind == new_kind else comparison.changes()
    if any(map(_is_of_reference, changes)) and (project := Project.find(after.path)):
        changes = [_with_paths(change, project) if _is_of_reference(change) else change for change in changes]
    if changes:
        return changes
    # An importer can pass over keys, and one id can hide another. Those may be all that differs.
    sources = _json_items(before), _json_items(after)
    return Comparison(*sources).changes() if all(sources) else []


def _is_of_reference(change: Change) -> bool:
    return change.kind == "changed" and change.aspect.endswith(".guid")


def _with_paths(change: Change, project: Project) -> Change:
    old, new = (path_of_reference(guid, project) or guid for guid in (change.old, change.new))
    return change._replace(old=old, new=new, aspect=change.aspect.removesuffix(".guid"))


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
