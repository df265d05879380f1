"""A field's text as a JSON value, and back. The class's declaration types it; an undeclared field stays text."""

import math
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

from pyruntime.dotnet import INT64_RANGE, NON_FINITE_TEXTS, float_to_json, non_finite_text
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import AssetRef, kinds
from pyruntime.schema.kinds import Kind
from unity_bridge.assets.decoding import decoder, located, packed_code, read_asset_ref
from unity_bridge.assets.encoding import reference_fields, spell_scalar, with_guid
from unity_bridge.assets.references import path_of_reference
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields
from unity_bridge.unityyaml.numbers import pack, read_int
from unity_bridge.unityyaml.values import RepeatedKey, mapping_of

ResultT = TypeVar("ResultT")

# JSON readers keep one entry a key, so the earlier ones of a repeated key are numbered.
_NUMBERED_KEY = re.compile(r"(.*): repeat \d+", re.DOTALL)
_VERSION_KEY = "serializedVersion"


class Values:
    def __init__(self, project: Project | None) -> None:
        self._project = project

    def fields_to_json(self, cls: type | None, raw: Fields) -> dict[str, Any]:
        declared, version = _schema(cls)
        converted = {}
        for position, (key, value) in enumerate(raw.items()):
            if isinstance(key, RepeatedKey) or (": " in key and _NUMBERED_KEY.fullmatch(key)):
                converted[f"{key}: repeat {position}"] = self._text_to_json(value)
            elif key in declared:
                converted[key] = self._to_json(declared[key], value)
            elif (key, value) != (_VERSION_KEY, version):
                converted[key] = self._text_to_json(value)
        return converted

    def fields_from_json(self, cls: type | None, given: Any) -> Fields:
        if not isinstance(given, dict):
            raise unexpected("an object", given)
        declared, version = _schema(cls)
        entries = [(_VERSION_KEY, version)] if version and _VERSION_KEY not in given else []
        for key, value in given.items():
            try:
                if key in declared:
                    entries.append((key, self._from_json(declared[key], value)))
                elif declared and not isinstance(value, (str, list, dict)):
                    raise BridgeError(f"there is no such field; {did_you_mean(key, declared)}")
                else:
                    numbered = _NUMBERED_KEY.fullmatch(key)
                    entries.append((numbered[1] if numbered else key, self._text_from_json(value)))
            except BridgeError as error:
                raise located(key, error) from None
        fields = dict(entries)
        return fields if len(fields) == len(entries) else mapping_of(entries)

    def _to_json(self, kind: Kind, raw: Any) -> Any:
        if isinstance(kind, kinds.Reference) or kind is kinds.EXTERNAL:
            return self._reference_to_json(read_asset_ref(raw))
        if isinstance(kind, kinds.Inline):
            return self.fields_to_json(kind.struct, raw or {})
        if not isinstance(kind, kinds.ListOf):
            return _read_scalar(kind, raw)
        if isinstance(raw, list):
            return [self._to_json(kind.item, item) for item in raw]
        return [_scalar_to_json(kind.item, item) for item in _decode(kind, raw)]

    def _from_json(self, kind: Kind, value: Any) -> Any:
        if isinstance(kind, kinds.Reference) or kind is kinds.EXTERNAL:
            return reference_fields(self._reference_from_json(value))
        if isinstance(kind, kinds.Inline):
            return self.fields_from_json(kind.struct, value)
        if not isinstance(kind, kinds.ListOf):
            return spell_scalar(kind, _scalar_from_json(kind, value))
        if not isinstance(value, list):
            raise unexpected("a list", value)
        if code := packed_code(kind):
            return pack([inside(at, _scalar_from_json, kind.item, item) for at, item in enumerate(value)], code)
        return [inside(at, self._from_json, kind.item, item) for at, item in enumerate(value)]

    def _text_to_json(self, raw: Any) -> Any:
        if isinstance(raw, list):
            return [self._text_to_json(item) for item in raw]
        return self.fields_to_json(None, raw) if isinstance(raw, dict) else raw

    def _text_from_json(self, value: Any) -> Any:
        if isinstance(value, list):
            return [inside(at, self._text_from_json, item) for at, item in enumerate(value)]
        if not isinstance(value, (str, dict)):
            raise unexpected("text, since no class declares this field", value)
        return value if isinstance(value, str) else self.fields_from_json(None, value)

    def _reference_to_json(self, target: AssetRef | None) -> Any:
        if target is None or not target.guid:
            return target and str(target.file_id)
        path = self._project and path_of_reference(target.guid, self._project)
        return ({"path": path} if path else {}) | {"guid": target.guid, "id": str(target.file_id), "type": target.type}

    def _reference_from_json(self, value: Any) -> AssetRef | None:
        match value:
            case None:
                return None
            case str():
                return AssetRef("", read_id(value))
            case {"path": str(path), **others} if not others:
                return with_guid(AssetRef.at(path), self._project)
            case {"guid": str(guid), "id": str(file_id), "type": int(of_type), **others} if others.keys() <= {"path"}:
                label = str(others.get("path", ""))
                if label and self._project and self._project.guid_of(label) not in (None, guid):
                    raise BridgeError(f"{label} has another GUID", help="to refer to that prefab, give only `path`")
                return AssetRef(guid, read_id(file_id), kinds.INT.check(of_type))
        raise unexpected("null, an id as text, or an object with `guid`, `id` and `type` or with only `path`", value)


def read_id(text: Any) -> int:
    if not isinstance(text, str):
        raise unexpected("the number as text, since JavaScript would round it", text)
    if (number := read_int(text)) not in INT64_RANGE:
        raise BridgeError(f"{number} does not fit in 64 bits")
    return number


def inside(step: str | int, convert: Callable[..., ResultT], *arguments: Any) -> ResultT:
    """Calls `convert`, and adds `step` to the place of any error."""
    try:
        return convert(*arguments)
    except BridgeError as error:
        raise located(step, error) from None


@cache
def _schema(cls: Any) -> tuple[dict[str, Kind], str | None]:
    """The kind of each key, and the `serializedVersion`."""
    version = getattr(cls, "serialized_version", None)
    by_key = {declared.key: declared.kind for declared in cls.fields().values()} if cls else {}
    return by_key, str(version) if version else None


def _decode(kind: Kind, text: str) -> Any:
    no_resolver: Any = None  # Only references need one.
    return decoder(kind)(text, no_resolver)


@lru_cache(maxsize=4096)
def _read_scalar(kind: Kind, text: str) -> Any:
    return _scalar_to_json(kind, _decode(kind, text))


def _scalar_to_json(kind: Kind, value: Any) -> Any:
    if isinstance(kind, kinds.EnumOf):
        return value.label if _labels(kind).get(value.label) == value else int(value)
    if kind is kinds.FLOAT:
        return float_to_json(value)
    if kind is kinds.DOUBLE and not math.isfinite(value):
        return non_finite_text(value)
    return str(value) if kind is kinds.LONG else value


def _scalar_from_json(kind: Kind, value: Any) -> Any:
    if isinstance(kind, kinds.EnumOf) and isinstance(value, str):
        if value not in _labels(kind):
            raise BridgeError(f"{kind.enum.__name__} has no member {value!r}; {did_you_mean(value, _labels(kind))}")
        return _labels(kind)[value]
    if kind in (kinds.FLOAT, kinds.DOUBLE) and value in NON_FINITE_TEXTS:
        return float(value)
    return read_id(value) if kind is kinds.LONG else kind.check(value)


@cache
def _labels(kind: kinds.EnumOf) -> dict[str, Any]:
    return {member.label: member for member in kind.enum}


def unexpected(expected: str, value: Any) -> BridgeError:
    names = {dict: "an object", list: "a list", type(None): "null"}
    return BridgeError(f"expected {expected}, but found {names.get(type(value)) or repr(value)[:40]}")
