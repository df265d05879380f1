"""Writes a built asset over the file of another, so that only what differs between the two changes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, Record, Rect, Serialized
from pyruntime.schema.records import with_structs
from pyruntime.vars import Value
from unity_bridge.assets.encoding import Encoder
from unity_bridge.assets.origin import origin_of
from unity_bridge.assets.replacing.matching import match
from unity_bridge.assets.replacing.parts import parts_of
from unity_bridge.assets.script_resolver import ScriptResolver
from unity_bridge.assets.writer import header, refuse_other_assets, store
from unity_bridge.project.instances import HEADER
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields, UnityFile, references
from unity_bridge.unityyaml.values import with_file_ids

Counterparts = Mapping[Serialized, Serialized]
"""From an object of the built asset to the one of the file that it matches."""
EditorState = Callable[[Any, Any, Counterparts], Iterable[tuple[Serialized, str]]]
"""Given the built asset and the old one: each object and key for which the old text holds just as well."""


class Replacement:
    """Edits the file of `old`, which is used up, until it holds what `asset` does. The result is `file`."""

    @collector_paused()
    def __init__(self, asset: Asset, old: Asset, project: Project | None, editor_state: EditorState | None) -> None:
        self.file: UnityFile = origin_of(old).document
        self.file.wrap = project.wraps if project and old.origin.format == "asset" else self.file.wrap
        self._project = project = project or Project.find(asset.path)
        built = asset.copy()
        self._originals = dict(zip(built.objects(), asset.objects(), strict=True))
        refuse_other_assets(built, self._originals)
        ScriptResolver(old.path, project).declare_all_fields(old)
        pairs = match(parts_of(old, project), parts_of(built, project))
        records = [(part.source, counterpart.source) for part, counterpart in pairs.items()]
        counterparts = {entry: counterpart for entry, counterpart in records if isinstance(entry, Serialized)}
        kept_keys = list(editor_state(built, old, counterparts)) if editor_state else []
        for record, counterpart in records:
            if isinstance(record, Rect):
                _take_suggested(record, counterpart)
        self._give_file_ids(built, counterparts)
        self._take_over_text(records, keeps_names=origin_of(asset).conversion is not None)

        file_ids = {entry: entry.file_id or 0 for entry in self._originals}
        encoder = Encoder(file_ids, {entry.file_id or 0: entry for entry in old.stored}, project)
        encoded = {file_ids[entry]: self._encoded(entry, counterparts.get(entry), encoder) for entry in file_ids}
        for entry, key in kept_keys:
            _keep(encoded[file_ids[entry]], counterparts[entry].raw or {}, key)
        # What the old asset did not own, it may hold in a field that no class declares.
        owned = set(old.owned_objects())
        encoded |= {entry.file_id or 0: entry.raw or {} for entry in old.stored if entry not in owned}
        gone = {source.file_id for source in self.file} - encoded.keys()
        referrers = self.file.referrers(gone)
        for source in self.file:
            if source.file_id not in referrers and encoded.get(source.file_id) == source.view:
                del encoded[source.file_id]  # Its text stays, and need not be compared again.
        store(self.file, encoded, gone)

    def settle(self) -> None:
        """As any save does, gives the asset's own new objects the fileIDs and places that they have in the file."""
        taken = {original.file_id for original in self._originals.values()}
        for entry, original in self._originals.items():
            if original.file_id is None and entry.file_id not in taken:
                original.file_id = entry.file_id
                for own, saved in zip(with_structs(original), with_structs(entry), strict=True):
                    if isinstance(own, Rect):
                        _take_suggested(own, saved)

    def _give_file_ids(self, built: Asset, counterparts: Counterparts) -> None:
        """Gives each object its counterpart's fileID, or else one that the old file does not mention."""
        for entry in self._originals:
            entry.file_id = counterparts[entry].file_id if entry in counterparts else None
        if len(counterparts) < len(self._originals):
            built.before_save()
            mentioned = {found["fileID"] for source in self.file for _, found in references(source.view)}
            reserved = {source.file_id for source in self.file}
            reserved |= {int(text) for text in mentioned if text.removeprefix("-").isdecimal() and len(text) <= 20}
            for entry, original in self._originals.items():
                if entry not in counterparts and original.file_id not in reserved:
                    entry.file_id = original.file_id
            for entry, file_id in built.planned_file_ids(reserved).items():
                entry.file_id = file_id

    def _take_over_text(self, records: list[tuple[Record, Record]], *, keeps_names: bool) -> None:
        """Gives each record its counterpart's text. `keeps_names` is for a format that names only its variables."""
        file_ids = {str(original.file_id): str(entry.file_id) for entry, original in self._originals.items()}
        for entry in self._originals:
            for record in with_structs(entry):
                if record.raw:  # It has been saved elsewhere, or was taken from a loaded asset.
                    record.raw = with_file_ids(record.raw, lambda old: file_ids.get(old, "0"))
        for record, counterpart in records:
            vars(record).update(raw=(counterpart.raw or {}) | _undeclared(record), former_keys=counterpart.former_keys)
            if keeps_names and isinstance(counterpart, Serialized) and not isinstance(counterpart, Value | Asset):
                vars(record)["name"] = vars(record).get("name") or counterpart.name

    def _encoded(self, entry: Serialized, counterpart: Serialized | None, encoder: Encoder) -> Fields:
        start = header(entry, self._project)
        if counterpart and counterpart.load_error:
            # It lacks a field whose default would be a guess, so spell out every one.
            for record in with_structs(entry):
                record.raw = None
        return encoder.fields(entry, start)


def replacement(asset: Asset, old: Asset, project: Project | None, state: EditorState | None) -> Replacement | None:
    """The replacement, or None if the old text is of no use, as when a field does not fit its type."""
    try:
        return Replacement(asset, old, project, state) if type(old) is type(asset) else None
    except BridgeError:
        return None  # If the fault is the asset's own, that save reports it.


def _undeclared(record: Record) -> Fields:
    if not record.raw:
        return {}
    known = {*HEADER, *record.former_keys.values(), *(field.key for field in record.fields().values())}
    return {key: text for key, text in record.raw.items() if key not in known}


def _take_suggested(rect: Rect, other: Record) -> None:
    """Gives the fields that no script has assigned the values of another rect. They still count as suggested."""
    vars(rect).update({name: getattr(other, name) for name in rect.suggested})


def _keep(fields: Fields, old: Fields, key: str) -> None:
    if key in old:
        fields[key] = old[key]
    else:
        fields.pop(key, None)
