"""From typed values back to text. A field that still has the value it was read with keeps its text."""

import math
from collections.abc import Mapping
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef, Record, Serialized, Struct, kinds
from pyruntime.schema.kinds import Kind
from unity_bridge.assets.decoding import decoder, packed_code, read_asset_ref, text_reader
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields
from unity_bridge.unityyaml.numbers import pack, spell_double, spell_float
from unity_bridge.unityyaml.values import pair_up

_NULL = {"fileID": "0"}


class Encoder:
    def __init__(
        self, file_ids: Mapping[Serialized, int], loaded: Mapping[int, Serialized | None], project: Project | None
    ) -> None:
        """`loaded` has the object that each fileID of the old text stood for; None for one that was destroyed."""
        self._file_ids, self._loaded, self._project = file_ids, loaded, project

    def fields(self, record: Record, start: Fields) -> Fields:
        """`start` with the record's fields over it. Keys that the class does not declare stay, in their order."""
        encoded = dict(start)
        declared_fields = list(record.fields().values())
        for position, declared in enumerate(declared_fields):
            value = record.checked(declared, getattr(record, declared.name))
            key = record.former_keys.get(declared.key, declared.key)
            if key in encoded or record.raw is None:
                encoded[key] = self._value(declared.kind, value, encoded.get(key))
            elif (text := self._value(declared.kind, value)) != self._value(declared.kind, declared.new_default()):
                later_keys = {later.key for later in declared_fields[position + 1 :]}
                entries = list(encoded.items())
                at = next((at for at, (other, _) in enumerate(entries) if other in later_keys), len(entries))
                encoded = dict([*entries[:at], (declared.key, text), *entries[at:]])
        return encoded

    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        read = read_asset_ref(reference)
        target = self._loaded.get(read.file_id) if read and not read.guid else None
        return target if isinstance(target, expected) else None

    def _value(self, kind: Kind, value: Any, old: Any = None) -> Any:
        if type(old) is str and (read := text_reader(kind)):  # The usual case, so it goes first.
            return old if _same(read(old), value) else spell_scalar(kind, value)
        match kind:
            case kinds.Reference():
                if value is None and old is not None and self._is_broken(old, kind):
                    return old
                if value is None or value.external_ref:
                    return reference_fields(value and value.external_ref)
                return {"fileID": str(self._file_ids[value])}
            case kinds.Inline():
                return self._struct(value, old)
            case kinds.ListOf():
                return self._list(kind, value, old)
        if old is not None and _same(decoder(kind)(old, self), value):
            return old
        if kind is kinds.EXTERNAL:
            return reference_fields(with_guid(value, self._project))
        return spell_scalar(kind, value)

    def _struct(self, struct: Struct, old: Any) -> Any:
        version = {"serializedVersion": str(struct.serialized_version)} if struct.serialized_version else {}
        start = struct.raw if struct.raw is not None else old if isinstance(old, dict) else version
        struct.raw = self.fields(struct, start)
        return struct.raw or ("" if old == "" else {})

    def _list(self, kind: kinds.ListOf, items: list[Any], old: Any) -> Any:
        if isinstance(kind.item, kinds.Reference):
            broken = (raw for raw in old or () if self._is_broken(raw, kind.item))
            texts = [self._value(kind.item, item, None if item else next(broken, None)) for item in items]
        elif isinstance(kind.item, kinds.Inline):
            texts = [self._struct(item, None) for item in items]
        elif (code := packed_code(kind)) and not isinstance(old, list):
            return old if old is not None and decoder(kind)(old, self) == items else pack(items, code)
        else:
            was = [repr(decoder(kind.item)(raw, self)) for raw in old or ()]
            texts = [
                old[at] if at is not None and was[at] == repr(item) else self._value(kind.item, item)
                for at, item in zip(pair_up(was, map(repr, items)), items, strict=True)
            ]
        return "" if old == "" and not texts else texts

    def _is_broken(self, raw: Any, kind: kinds.Reference) -> bool:
        """Whether a reference loaded as null. If so its text stays, since a merge may yet bring its object back."""
        if raw == _NULL:
            return True
        read = read_asset_ref(raw)
        if read is None or read.guid:
            return read is None
        was_destroyed = read.file_id in self._loaded and self._loaded[read.file_id] is None
        return not was_destroyed and self.resolve(raw, kind.target) is None


def spell_scalar(kind: Kind, value: Any) -> str:
    if kind is kinds.FLOAT or kind is kinds.DOUBLE:
        return spell_float(value) if kind is kinds.FLOAT else spell_double(value)
    return str(value if kind is kinds.STRING else int(value))


def with_guid(target: AssetRef | None, project: Project | None) -> AssetRef | None:
    """Looks up a file that was given by its path."""
    if target is None or target.guid or not target.path:
        return target
    if project is None:
        raise BridgeError(f"the file {target.path!r} can be found only in a project", help="save inside the project")
    if not target.file_id:
        return project.prefab(target.path)
    if guid := project.guid_of(target.path):
        return target._replace(guid=guid)
    raise BridgeError(f"the project has no {target.path!r}, or it has no .meta", help="give the path from Assets/ on")


def reference_fields(target: AssetRef | None) -> Fields:
    if target is None or not target.guid:
        return {"fileID": str(target.file_id if target else 0)}
    return {"fileID": str(target.file_id), "guid": target.guid, "type": str(target.type)}


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, float):
        return math.isnan(new) if math.isnan(old) else old == new and math.copysign(1, old) == math.copysign(1, new)
    return bool(old == new)
