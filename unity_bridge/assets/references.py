"""Gives the prefabs and other files that a model refers to their paths."""

from collections.abc import Iterator
from typing import Any

from pyruntime.schema import Asset, AssetRef, Field, Record, kinds
from pyruntime.schema.records import per_class
from unity_bridge.project.project import Project


def name_references(model: object, project: Project | None = None) -> None:
    """Fills in `AssetRef.path` where the project has the file. That changes nothing that is saved."""
    if not isinstance(model, Asset):
        return
    slots = [slot for entry in model.objects() for slot in _slots(entry)]
    if slots and (project := project or Project.find(model.path)):
        for holder, key in slots:
            holder[key] = holder[key]._replace(path=path_of_reference(holder[key].guid, project) or holder[key].path)


def path_of_reference(guid: str, project: Project) -> str | None:
    path = project.path_of(guid, ".prefab") or project.path_of(guid)
    return project.asset_path(path) if path else None


def _slots(record: Record) -> Iterator[tuple[Any, Any]]:
    """Where each reference to another file is held: a dict or a list, and the key."""
    for declared in _outward_fields(type(record)):
        value = getattr(record, declared.name)
        holder: Any
        holder, keys = (value, range(len(value))) if isinstance(value, list) else (vars(record), [declared.name])
        for key in keys:
            item = holder[key]
            if isinstance(item, Record):
                yield from _slots(item)
            elif isinstance(item, AssetRef) and item.guid:
                yield holder, key


@per_class
def _outward_fields(cls: type[Record]) -> list[Field]:
    return [declared for declared in cls.fields().values() if kinds.EXTERNAL in declared.kind.leaves()]
