"""A file as `diff` compares it: items by id, whose fields are text and `Ref`s."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pyruntime.schema import Asset
from unity_bridge.assets.origin import unity_file
from unity_bridge.assets.writer import write_asset
from unity_bridge.structure.objects import object_name
from unity_bridge.structure.wording import literal
from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.unityyaml.templates import Template, filled


class Ref(NamedTuple):
    """A reference within the file. The id of null is "0"."""

    id: str


class Item(NamedTuple):
    kind: str
    """Items of different kinds are never paired."""
    name: str
    fields: dict[str, Any]
    layout: Any = None
    """Its place on the canvas, kept apart from the fields."""
    inside: str = ""
    """For an item that has no id in the file, the id of the object that holds it."""
    id_is_made_up: bool = False
    """Whether the id was generated on import, and so cannot pair the item with another version."""
    id_may_shift: bool = False
    """Whether its id can come from its place in a list, as when a script builds the asset anew."""
    hint: str = ""
    """If several edited items could be its other version, the one with the same hint is chosen."""
    incidental: str = ""
    """A key whose value is ignored when items are paired."""


Items = Mapping[str, Item]


def unity_items(file: UnityFile, model: Asset | None = None) -> Items:
    """Returns a file's items. Given its model, they are named by class, and nodes have a layout."""
    entries = {str(entry.file_id): entry for entry in file.objects}
    known = {str(entry.file_id): entry for entry in model.stored if entry.script.name} if model else {}
    items = {}
    for id, entry in entries.items():
        fields, layout = _fields_with_refs(entry), None
        if typed := known.get(id):
            title = typed.name or getattr(typed, "title", "")
            name = f"{typed.script.short_name}{f' {literal(title)}' if title else ''} &{id}"
            layout = fields.pop("rect", None) if typed.script.short_name == "Node" else None
        else:
            name = _name_in(entries, entry)
        items[id] = Item(f"{entry.class_id} {entry.type_name} {entry.stripped}", name, fields, layout)
    return items


def asset_items(model: Asset) -> Items:
    return unity_items(unity_file(model) or write_asset(model), model)


def json_text(value: Any, stand_ins: dict[int, Ref] | None = None) -> Any:
    """Replaces each scalar with its JSON text, so that `1`, `true` and `"1"` all differ.

    `stand_ins` gives what to put in place of certain lists and objects, keyed by their Python `id()`.
    """
    if stand_ins and id(value) in stand_ins:
        return stand_ins[id(value)]
    if isinstance(value, dict):
        return {key: json_text(child, stand_ins) for key, child in value.items()}
    if isinstance(value, list):
        return [json_text(child, stand_ins) for child in value]
    return json.dumps(value, ensure_ascii=False)


def refs(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """The id of each reference, with the keys that lead to it. List indexes are left out, as they shift."""
    if isinstance(value, Ref):
        if value.id != "0":
            yield path, value.id
    elif isinstance(value, dict):
        for key, child in value.items():
            if isinstance(child, Ref):
                if child.id != "0":
                    yield f"{path}/{key}", child.id
            elif not isinstance(child, str):
                yield from refs(child, f"{path}/{key}")
    elif isinstance(value, list):
        for child in value:
            yield from refs(child, path)


def renamed(value: Any, ids: Mapping[str, str]) -> Any:
    """Returns a copy in which the references are mapped to new ids."""
    if isinstance(value, Ref):
        return Ref(ids[value.id]) if value.id in ids else value
    if isinstance(value, dict):
        return {key: child if isinstance(child, str) else renamed(child, ids) for key, child in value.items()}
    return [renamed(child, ids) for child in value] if isinstance(value, list) else value


def _fields_with_refs(entry: UnityObject) -> Any:
    if row := entry.row:
        return filled(_head_with_refs(row.template).copy(), row.template.slots, row.texts, Ref)
    return _with_refs(entry.fields, is_root=True)


@lru_cache(maxsize=256)
def _head_with_refs(template: Template) -> Any:
    return _with_refs(template.head, is_root=True)


def _with_refs(value: Any, *, is_root: bool = False) -> Any:
    if isinstance(value, list):
        return [child if isinstance(child, str) else _with_refs(child) for child in value]
    if len(value) == 1 and not is_root and isinstance(file_id := value.get("fileID"), str):
        return Ref(file_id)
    return {key: child if isinstance(child, str) else _with_refs(child) for key, child in value.items()}


def _name_in(entries: Mapping[str, UnityObject], entry: UnityObject) -> str:
    """A component has no name of its own, so it is called after its GameObject, as a prefab instance is."""
    if not entry.type_name:
        return "the file"
    reference = entry.fields.get("m_GameObject")
    owner = entries.get(str(reference.get("fileID"))) if isinstance(reference, dict) else None
    name = owner.fields.get("m_Name") if owner else _instance_name(entry)
    return f"{entry.type_name} of {literal(name)} &{entry.file_id}" if name else object_name(entry)


def _instance_name(entry: UnityObject) -> Any:
    match entry.fields:
        case {"m_Modification": {"m_Modifications": list(overrides)}}:
            named = (each for each in overrides if isinstance(each, dict) and each.get("propertyPath") == "m_Name")
            return next(named, {}).get("value")
    return None
