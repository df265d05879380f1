"""From a model to a file's objects. It knows no system: the classes' declarations say what to write."""

from collections.abc import Collection, Mapping

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, AssetRef, Script, Serialized
from pyruntime.schema.asset import links
from pyruntime.schema.snapshot import AssetT
from unity_bridge.assets.baseline import Baseline
from unity_bridge.assets.encoding import Encoder, reference_fields
from unity_bridge.assets.origin import Origin, origin_of, unity_file
from unity_bridge.assets.script_resolver import script_to_save
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject
from unity_bridge.unityyaml.objects import MONO_BEHAVIOUR
from unity_bridge.unityyaml.values import with_file_ids


@collector_paused()
def write_asset(asset: Asset, project: Project | None = None) -> UnityFile:
    """The file that says what the model now holds. A loaded asset keeps its own line endings and wrapping.

    New objects get their fileIDs here, and belong to the asset from now on.
    """
    file = unity_file(asset) or UnityFile()
    if project:
        file.wrap = project.wraps
        if not origin_of(asset).has_unity_text:
            file.newline = project.newline
    project = project or Project.find(asset.path)
    untouched = _untouched(asset, file)
    if file_ids := _same_objects(asset, file, untouched):
        loaded: dict[int, Serialized | None] = dict(zip(file_ids.values(), file_ids, strict=True))
    else:
        asset.before_save()
        file_ids = asset.planned_file_ids()
        refuse_other_assets(asset, file_ids)
        stored = {entry.file_id: entry for entry in asset.stored}
        loaded = {source.file_id: stored.get(source.file_id) for source in file.objects}
        untouched = _untouched(asset, file)
        # Any object may refer to one that has gone or has another fileID, if only in a field that is not declared.
        if stale_ids := {file_id for file_id, entry in loaded.items() if not entry or file_ids.get(entry) != file_id}:
            referrers = file.referrers(stale_ids)
            untouched = {
                entry for entry in untouched if entry.file_id not in stale_ids and entry.file_id not in referrers
            }
    # All is encoded before anything changes, so a refused value leaves the model and the file as they were.
    encoder, edited = Encoder(file_ids, loaded, project), [entry for entry in file_ids if entry not in untouched]
    encoded = {file_ids[entry]: encoder.fields(entry, header(entry, project)) for entry in edited}
    store(file, encoded, loaded.keys() - file_ids.values())
    for entry in edited:
        entry.file_id, entry.raw = file_ids[entry], file[file_ids[entry]].fields
    asset.stored, origin_of(asset).document = sorted(file_ids, key=file_ids.__getitem__), file
    return file


def _untouched(asset: Asset, file: UnityFile) -> set[Serialized]:
    """The objects whose text needs no change. Saving a copy of the model may have edited the file that they share."""
    if (baseline := origin_of(asset).baseline) is None:
        return set()
    as_loaded = {source.file_id for source in file.objects if not source.may_be_edited}
    return {entry for entry in baseline.untouched() if entry.file_id in as_loaded}


def _same_objects(asset: Asset, file: UnityFile, untouched: set[Serialized]) -> dict[Serialized, int] | None:
    """The fileID of each object, if none has come, gone or been renumbered. It tells without walking them all."""
    file_ids = [source.file_id for source in file.objects]
    if not untouched or file_ids != [entry.file_id for entry in asset.stored]:
        return None
    ids = dict(zip(asset.stored, file_ids, strict=True))
    targets = (target for entry in ids.keys() - untouched for _, target in links(entry))
    return ids if asset in ids and all(target in ids or target.external_ref for target in targets) else None


def store(file: UnityFile, encoded: Mapping[int, Fields], gone: Collection[int]) -> None:
    """Writes objects into the file. References to those that are gone become null, in undeclared fields too."""
    destroyed = set(map(str, gone))
    if gone:
        file.remove(*gone)
    for file_id in sorted(encoded):
        fields = encoded[file_id]
        if destroyed:
            fields = with_file_ids(fields, lambda old: "0" if old in destroyed else old)
        (file.get(file_id) or file.add(UnityObject(file_id, MONO_BEHAVIOUR, "MonoBehaviour", {}))).fields = fields


def as_saved(asset: AssetT) -> AssetT:
    """A copy of the model as a save would leave it, with its file. The model itself stays as it is."""
    copy, origin = asset.copy(), asset.origin or Origin()
    file = unity_file(asset)
    copy.origin = Origin(origin.format, file.copy() if file else origin.document)
    if file and (untouched := _untouched(asset, file)):
        pairs = zip(asset.stored, copy.stored, strict=True)
        copy.origin.baseline = Baseline([copied for entry, copied in pairs if entry in untouched])
    write_asset(copy)
    return copy


def refuse_other_assets(asset: Asset, objects: Collection[Serialized]) -> None:
    """Refuses a reference to another asset, which would draw all of it into this file under new fileIDs."""
    others = {entry for entry in objects if isinstance(entry, Asset) and entry is not asset}
    if others and (others := others.difference(asset.stored)):
        for entry in asset.objects():
            for declared, target in links(entry):
                if target in others:
                    raise BridgeError(
                        f"the `{declared.key}` of {entry!r} refers to another asset; nothing was written",
                        help="an object belongs to one asset, so make a new one in this asset",
                    )


def header(entry: Serialized, project: Project | None) -> Fields:
    """The fields that an object's text starts from: those that it was read with, or else the editor's usual ones."""
    if entry.raw is not None:
        was_named = entry.raw.get("m_Name", "")
        renamed = entry.name != (was_named if isinstance(was_named, str) else "")
        return {**entry.raw, "m_Name": entry.name} if renamed else entry.raw
    return standard_header(script_to_save(entry.script, project), entry.name, entry.hide_flags)


def standard_header(script: Script, name: str, hide_flags: int) -> Fields:
    """The fields with which the editor begins every ScriptableObject."""
    return {
        "m_ObjectHideFlags": str(hide_flags),
        "m_CorrespondingSourceObject": {"fileID": "0"},
        "m_PrefabInstance": {"fileID": "0"},
        "m_PrefabAsset": {"fileID": "0"},
        "m_GameObject": {"fileID": "0"},
        "m_Enabled": "1",
        "m_EditorHideFlags": "0",
        "m_Script": reference_fields(AssetRef(script.guid, script.file_id) if script.guid else None),
        "m_Name": name,
        "m_EditorClassIdentifier": "",
    }
