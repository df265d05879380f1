"""Exchanges objects with unityparser by value, since it misreads the text of some real files."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml.emitter import is_flow_map
from unity_bridge.unityyaml.objects import UnityObject

try:
    from unityparser import UnityDocument
    from unityparser.constants import UNITY_TAG_URI, OrderedFlowDict, UnityClass, UnityClassIdMap
except ImportError:
    raise BridgeError(
        "unityparser is not installed",
        help='run `pip install unityparser`, or `pip install ".[unityparser]"` in a clone of unity-bridge',
    ) from None


def to_document(objects: Iterable[UnityObject], newline: str, path: Path | None) -> Any:
    entries = []
    for source in objects:
        fields = _to_theirs(source.fields)
        if not source.type_name:
            return UnityDocument([fields], newline=newline, file_path=path)
        if clash := fields.keys() & {"anchor", "extra_anchor_data"}:
            raise BridgeError(f"unityparser cannot hold a field named {clash.pop()!r}", path=path, line=source.line)
        entry_class = UnityClassIdMap.get_or_create_class_id(str(source.class_id), source.type_name)
        entry = entry_class(str(source.file_id), " stripped" if source.stripped else "")
        entry.update_dict(fields)
        entries.append(entry)
    return UnityDocument(entries, newline=newline, file_path=path, version=(1, 1), tags={"!u!": UNITY_TAG_URI})


def from_document(document: Any) -> list[UnityObject]:
    return [_to_object(entry) for entry in document.entries]


def _to_object(entry: Any) -> UnityObject:
    if not isinstance(entry, UnityClass):
        return UnityObject(0, 0, "", _to_ours(entry))
    class_id, fields = int(getattr(entry, "__class_id")), _to_ours(entry.get_serialized_properties_dict())
    stripped = "stripped" in (entry.extra_anchor_data or "")
    return UnityObject(int(entry.anchor), class_id, type(entry).__name__, fields, stripped=stripped)


def _to_theirs(value: Any) -> Any:
    if isinstance(value, list):
        return [_to_theirs(item) for item in value]
    if isinstance(value, dict):
        mapping = OrderedFlowDict((key, _to_theirs(item)) for key, item in value.items())
        mapping.set_flow_style(is_flow_map(value))
        return mapping
    return None if value == "" else value


def _to_ours(value: Any) -> Any:
    if isinstance(value, list):
        # Numbers that unityparser has typed were a block list, so they must not be packed.
        return [str(item) if type(item) is int else _to_ours(item) for item in value]
    if isinstance(value, Mapping):
        return {"" if key is None else key: _to_ours(item) for key, item in value.items()}
    return "" if value is None else value
