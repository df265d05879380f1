"""An asset as the parts that are matched. It knows no system: the classes' declarations say what owns what."""

from functools import cache, partial
from typing import Any

from pyruntime.schema import Asset, AssetRef, Record, Rect, Serialized, Struct
from pyruntime.vars import Value
from unity_bridge.assets.encoding import with_guid
from unity_bridge.assets.replacing.matching import Part
from unity_bridge.assets.script_resolver import script_to_save
from unity_bridge.project.project import Project


def parts_of(asset: Asset, project: Project | None) -> Part:
    """The tree under the asset. Of the objects that refer to one, the nearest to the asset owns it."""
    complete = cache(partial(script_to_save, project=project))

    def part_for(record: Record) -> Part:
        if not isinstance(record, Serialized):
            return Part(record, "struct")
        script = record.script if record.raw is not None else complete(record.script)
        # Only a variable goes by its `m_Name`. The editor gives other objects that of their class, or none.
        name = record.name if isinstance(record, Value) else vars(record).get("title", "")
        return Part(record, (script.guid or script.name, script.file_id), str(name))

    known: dict[Serialized, Part] = {asset: part_for(asset)}
    parts = [known[asset]]
    for part in parts:
        settings: list[tuple[str, str]] = []
        for declared in part.source.fields().values():
            value, key = getattr(part.source, declared.name), declared.key
            if declared.back or declared.name == "title":
                continue
            is_list = isinstance(value, list)
            for item in value if is_list else (value,):
                if isinstance(item, Serialized) and item in known:
                    part.references.append((key, known[item]))
                elif isinstance(item, Struct) or (isinstance(item, Serialized) and not item.external_ref):
                    parts.append(child := part_for(item))
                    part.own(key, child, listed=is_list)
                    if isinstance(item, Serialized):
                        known[item] = child
                elif item is not None and not isinstance(part.source, Rect):
                    settings.append((key, _text(item, project)))
        part.settings = settings
    return parts[0]


def _text(value: Any, project: Project | None) -> str:
    value = value.external_ref if isinstance(value, Serialized) else value
    target = with_guid(value, project) if isinstance(value, AssetRef) else None
    return repr(target[:2] if target else value)
