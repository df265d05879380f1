"""An asset as the parts that are matched. It knows no system: the classes' declarations say what owns what."""

from functools import cache
from typing import Any

from pyruntime.schema import Asset, AssetRef, Record, Rect, Script, Serialized, Struct
from pyruntime.schema.records import per_class
from pyruntime.vars import Value
from unity_bridge.assets.encoding import with_guid
from unity_bridge.assets.replacing.matching import Part
from unity_bridge.assets.script_resolver import script_to_save
from unity_bridge.project.project import Project


def parts_of(asset: Asset, project: Project | None) -> Part:
    """The tree under the asset. Of the objects that refer to one, the nearest to the asset owns it."""

    @cache
    def kind_of(script: Script, has_text: bool) -> tuple[str, int]:
        script = script if has_text else script_to_save(script, project)
        return script.guid or script.name, script.file_id

    def part_for(record: Record) -> Part:
        if not isinstance(record, Serialized):
            return Part(record, "struct")
        # Only a variable goes by its `m_Name`. The editor gives other objects that of their class, or none.
        name = record.name if isinstance(record, Value) else vars(record).get("title", "")
        return Part(record, kind_of(record.script, record.raw is not None), str(name))

    known: dict[Serialized, Part] = {asset: part_for(asset)}
    parts = [known[asset]]
    for part in parts:
        settings: list[tuple[str, str]] = []
        for name, key in _compared_fields(type(part.source)):
            value = getattr(part.source, name)
            is_list = isinstance(value, list)
            for item in value if is_list else (value,):
                if isinstance(item, Serialized) and item in known:
                    part.references.append((key, known[item]))
                elif isinstance(item, Struct) or (isinstance(item, Serialized) and not item.external_ref):
                    parts.append(child := part_for(item))
                    part.own(key, child, listed=is_list)
                    if isinstance(item, Serialized):
                        known[item] = child
                elif item is not None:
                    settings.append((key, _text(item, project)))
        part.settings = settings
    return parts[0]


@per_class
def _compared_fields(cls: type[Record]) -> list[tuple[str, str]]:
    """The name and key of each field that helps to match. A title is the part's name, and a rect tells nothing."""
    fields = () if issubclass(cls, Rect) else cls.fields().values()
    return [(declared.name, declared.key) for declared in fields if not declared.back and declared.name != "title"]


def _text(value: Any, project: Project | None) -> str:
    value = value.external_ref if isinstance(value, Serialized) else value
    target = with_guid(value, project) if isinstance(value, AssetRef) else None
    return repr(target[:2] if target else value)
