"""`merge`: a three-way merge of a Unity text file or a Behavior3 file.

1. `versions` turns each of the three files into parts by id. A system's `MergeRules` make indexes and names links.
2. `parts` merges them, with `values`, `lists` and `order` for a part that both sides have changed.
3. `settling` decides every dispute for one side, by the `withdrawal` of the other's edits, until the result is sound.
4. If there were disputes, that is done for each side, and `markers` surround the lines in which the results differ.
"""

import os
import re
from collections.abc import Sequence
from typing import Literal

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.formats import has_variables, looks_like_json
from unity_bridge.changes.merge.parts import Dispute, PartMerge
from unity_bridge.changes.merge.result import Conflict, Merge
from unity_bridge.changes.merge.settling import settle
from unity_bridge.changes.merge.unity_versions import UnityVersions
from unity_bridge.changes.merge.versions import Source, Versions
from unity_bridge.structure.merging import Sides
from unity_bridge.unityyaml import UnityFile

__all__ = ["Conflict", "Merge", "merge"]

Side = Literal["ours", "theirs"]


class _UnrelatedError(Exception):
    """The sides have no base in common, or are not the same kind of file."""


@collector_paused()
def merge(
    base: bytes | StrPath,
    ours: bytes | StrPath,
    theirs: bytes | StrPath,
    output: StrPath | None = None,
    *,
    path: StrPath | None = None,
    prefer: Side | None = None,
    marker_size: int = 7,
) -> Merge:
    """Merges two versions of a Unity text file or a Behavior3 file. A conflict is in the result, and is not raised.

    Args:
        base: The version that both sides come from, as a path or as bytes. It is empty if both have added the file.
        ours: Our version, likewise. Where both sides insert at one place, its items come first.
        theirs: Their version, likewise.
        output: Where to write the result, in one step. It may be `ours`. By default nothing is written.
        path: Where the file belongs, by default where `ours` is. The project there has its scripts and prefabs.
        prefer: The side that wins each conflict, so that the result has no markers.
        marker_size: How many characters a conflict marker has.
    """
    if prefer not in (None, "ours", "theirs"):
        raise BridgeError(f"expected 'ours' or 'theirs' to prefer, but got {prefer!r}")
    given = {"base": base, "ours": ours, "theirs": theirs}
    sources = [_source(version, role, path) for role, version in given.items()]
    try:
        result = _merge(sources, path or (None if isinstance(ours, bytes) else ours), prefer, marker_size)
    except BridgeError as error:
        if error.path is None:  # It is about an object that was parsed late, and by itself.
            for source in sources:
                with source.blamed():
                    if source.data and not looks_like_json(source.data):
                        UnityFile.from_bytes(source.data)
        raise
    if output is not None and files.existing_bytes(output) != result.data:
        files.write_bytes(output, result.data)
    return result


def _source(version: bytes | StrPath, role: str, path: StrPath | None) -> Source:
    if not isinstance(version, bytes | str | os.PathLike):
        raise BridgeError(f"expected a path or bytes as {role}, but got {type(version).__name__}")
    name = f"{path} ({role})" if path else role if isinstance(version, bytes) else os.fspath(version)
    return Source(version if isinstance(version, bytes) else files.read_bytes(version), name)


def _merge(sources: list[Source], path: StrPath | None, prefer: Side | None, marker_size: int) -> Merge:
    base, ours, theirs = (source.data for source in sources)
    try:
        versions = _read(sources, path)
    except _UnrelatedError:
        found = _differences(sources[1], sources[2], path) if base not in (ours, theirs) else []
        if not found:
            return Merge(theirs if base == ours else ours, [], [], {})
        return _with_conflicts(ours, theirs, found, {}, prefer, marker_size)
    if ours in (base, theirs) or theirs == base:
        return Merge(theirs if ours == base else ours, [], [], {})
    new_ids = versions.new_ids[1] | versions.new_ids[2]
    merged, disputes = settle(versions.sides, versions.rules, versions.check, ours_win=True)
    disputes += versions.order_disputes(merged)
    if not disputes:
        return Merge(versions.render(merged), [], [], new_ids)
    from unity_bridge.changes.merge.wording import conflicts

    other = settle(versions.sides, versions.rules, versions.check, ours_win=False).merged
    results = versions.render(merged), versions.render(other, ours_win=False)
    return _with_conflicts(*results, conflicts(versions, disputes), new_ids, prefer, marker_size)


def _read(sources: Sequence[Source], path: StrPath | None) -> Versions:
    if not sources[0].data.strip() or len({looks_like_json(source.data) for source in sources}) > 1:
        for source in sources if sources[0].data.strip() else ():
            _read([source] * 3, path)
        raise _UnrelatedError
    if looks_like_json(sources[1].data):
        from unity_bridge.changes.merge.json_versions import JsonVersions

        return JsonVersions(sources, path)
    # Every system's main object has variables.
    if any(b"&11400000" in source.data and has_variables(source.data) for source in sources):
        from unity_bridge.changes.merge.asset_versions import AssetVersions, read_layer

        models = []
        for source in sources:
            with source.blamed():
                models.append(read_layer(UnityFile.from_bytes(source.data)))
        if len({model and model.system for model in models}) > 1:
            raise _UnrelatedError
        if any(models):
            return AssetVersions(list(filter(None, models)), sources, path)
    return UnityVersions(sources, path)


def _differences(ours: Source, theirs: Source, path: StrPath | None) -> list[Conflict]:
    """Without a base, nothing says whether one side added a thing or the other removed it. Each difference counts."""
    from unity_bridge.changes.merge.wording import conflicts

    try:
        versions = _read([ours, ours, theirs], path) if ours.data.strip() else UnityVersions([ours] * 3, path)
    except _UnrelatedError:
        return [Conflict("the file: it is another kind of file on each side", "the file")]
    _, mine, other = versions.sides
    contents = [{id: (part.kind, part.fields) for id, part in side.items()} for side in (mine, other)]
    if contents[0] == contents[1] and _root_orders(ours) == _root_orders(theirs):
        return []
    found = PartMerge(Sides({}, mine, other), versions.rules, ours_win=True).disputes
    disputes = [each for each in found if each.clash and not each.clash.trait]
    added = Dispute("error", "", text="both sides add the file, with different content")
    return conflicts(versions, [added, *(disputes if mine.keys() == other.keys() else ())])


def _root_orders(source: Source) -> list[bytes]:
    return re.findall(rb"m_RootOrder\D+(\d+)", source.data)


def _with_conflicts(
    ours: bytes, theirs: bytes, conflicts: list[Conflict], new_ids: dict[str, str], prefer: Side | None, size: int
) -> Merge:
    if prefer:
        return Merge(ours if prefer == "ours" else theirs, [], conflicts, new_ids)
    from unity_bridge.changes.merge.markers import with_markers

    return Merge(with_markers(ours, theirs, size), conflicts, [], new_ids)
