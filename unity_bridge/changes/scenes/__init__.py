"""What changed in a scene or prefab, with each object named by its place in the hierarchy."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from unity_bridge.changes.change import Change
from unity_bridge.changes.fields import AXES, FieldChange, field_changes, trimmed, worded
from unity_bridge.changes.list_keys import ItemKey, is_reordered, item_key, keyed
from unity_bridge.changes.scenes.pairing import pair_objects
from unity_bridge.changes.scenes.wording import game_object_text, parent_text, position_text, settings_text, short_name
from unity_bridge.project.instances import TRANSFORMS, file_id, is_instance, modification, overrides_of
from unity_bridge.structure.scene_names import SceneNames, ScenePath, is_users_script, property_text
from unity_bridge.structure.wording import count
from unity_bridge.unityyaml import Fields, UnityObject, references
from unity_bridge.unityyaml.values import with_file_ids

_MEMBER_LISTS = {
    "m_Children": "children",
    "m_Component": "components",
    "m_Roots": "root objects",
    "m_AddedGameObjects": "added children",
    "m_AddedComponents": "added components",
}
_REMOVAL_LISTS = ("m_RemovedComponents", "m_RemovedGameObjects")
_PARENT_KEYS = ("m_Father", "m_TransformParent")
_MOST_LINES_FOR_A_LIST = 10
_FEWEST_ALIKE = 4


class SceneComparison:
    """Old objects are given the fileIDs of their new twins, so from then on a fileID means the same on both sides."""

    def __init__(self, old: SceneNames, new: SceneNames) -> None:
        self._old, self._new = old, new
        self._twins = pair_objects(old, new)
        self._old_ids = {to: id for id, to in self._twins.items()}
        self._new_ids = {str(id): str(to) for id, to in self._twins.items() if id != to}
        self._renumbered: set[int] = set()

    def changes(self) -> list[Change]:
        changes = [*self._came_or_went(self._new, self._old_ids), *self._came_or_went(self._old, self._twins)]
        edits = []
        for entry in self._new.file.objects:
            if entry.file_id in self._old_ids:
                was = self._old.file[self._old_ids[entry.file_id]]
                fields = with_file_ids(was.fields, self._as_renumbered) if self._new_ids else was.fields
                if fields != entry.fields:
                    edits += [(entry, change) for change in self._edits(was, entry, fields)]
        changes += self._merged(edits)
        changes += self._stand_in_changes()
        changes.sort(key=self._reading_order)
        if self._renumbered:
            changes += self._root_order_changes()
            changes.append(Change("moved", f"m_RootOrder changed in {count(len(self._renumbered), 'object')}"))
        if recreated := sum(not self._new.file[int(id)].stripped for id in self._new_ids.values()):
            changes.append(Change("recreated", f"{count(recreated, 'object')} re-created with a new id"))
        return changes

    def _reading_order(self, change: Change) -> tuple[bool, list[str], int, str]:
        """What is under an object follows it. Lines about no one object of the hierarchy come last."""
        id = int(change.object or 0)
        place = (self._new if id in self._new.file else self._old).place(id)
        return not place, place.path.split("/") if place else [], change.subject.count("/"), change.subject

    def _came_or_went(self, side: SceneNames, paired: dict[int, int]) -> Iterator[Change]:
        """A stripped object has no line, as it is only there for what refers to it."""
        alone = [entry for entry in side.file.objects if entry.file_id not in paired and not entry.stripped]
        parts: dict[int, list[UnityObject]] = {entry.file_id: [] for entry in alone if entry.file_id in side.fathers}
        told: list[UnityObject] = []
        for entry in alone:
            node = side.node_of(entry.file_id)
            (parts[node] if node in parts and node != entry.file_id else told).append(entry)
        for entry in told:
            id, is_new = entry.file_id, side is self._new
            subject, aspect, text = side.name(id), "", ""
            if is_instance(entry):
                text = f"instance of {side.source_name(entry)}{position_text(side, entry) if is_new else ''}"
            elif id in parts:
                text = game_object_text(side, entry, parts[id], with_settings=is_new)
            elif place := side.place(id):
                subject, aspect = place.path, f"component {place.component}"
                text = settings_text(side, entry) if is_new else ""
            if not is_new:
                yield Change("removed", subject, text, "", aspect, object=str(id))
                continue
            yield Change("added", subject, "", text, aspect, object=str(id))
            if is_instance(entry):
                yield from self._new_instance(entry, parts[id])

    def _stand_in_changes(self) -> Iterator[Change]:
        """A stripped object that came or went while references to it stayed, as after a bad merge or its repair."""
        for side, other, twins in ((self._new, self._old, self._old_ids), (self._old, self._new, self._twins)):
            alone = [each.file_id for each in side.file.objects if each.stripped and each.file_id not in twins]
            if alone := [id for id in alone if side.node_of(id) in twins and id not in other.file]:
                used = {
                    found["fileID"] for each in other.file for _, found in references(each.fields) if len(found) == 1
                }
                for id in (id for id in alone if str(id) in used):
                    subject = f"the stripped object by which this file refers to {side.name(id)}"
                    yield Change("added" if side is self._new else "removed", subject, object=str(id))

    def _root_order_changes(self) -> Iterator[Change]:
        """An older scene has no list of its top objects, but gives each a number."""
        old, new = [self._twins.get(id, 0) for id in self._old.children[0]], self._new.children[0]
        both = set(old) & set(new)
        old, new = ([id for id in side if id in both] for side in (old, new))
        if old != new:
            texts = trimmed(*(", ".join(map(self._new.own_name, side)) for side in (old, new)))
            yield Change("changed", "the scene", *texts, "the order of root objects")

    def _new_instance(self, instance: UnityObject, components: list[UnityObject]) -> Iterator[Change]:
        side = self._new
        telling = [
            each
            for each in filter(None, overrides_of(instance))
            if not side.is_placement(instance, file_id(each.get("target")), str(each.get("propertyPath")))
        ]
        yield from self._override_changes(instance, instance, {}, keyed(telling) or {})
        for key in _REMOVAL_LISTS:
            yield from self._removals(instance, instance, {}, keyed(modification(instance).get(key)) or {})
        for entry in components:
            if place := side.place(entry.file_id):
                aspect = f"component {place.component}"
                yield Change("added", place.path, "", settings_text(side, entry), aspect, object=str(entry.file_id))

    def _edits(self, was: UnityObject, entry: UnityObject, old: Fields) -> Iterator[Change]:
        old, new = dict(old), dict(entry.fields)
        if is_instance(entry) and modification(was) and modification(entry):
            old |= old.pop("m_Modification")
            new |= new.pop("m_Modification")
        for key in [key for key in old | new if old.get(key) != new.get(key)]:
            if (told := self._hierarchy_changes(was, entry, key, old.get(key), new.get(key))) is not None:
                yield from told
                continue
            found = list(field_changes(old.get(key), new.get(key), (key,)))
            yield from self._told(self._new.name(entry.file_id), entry, found, in_full=is_users_script(entry))

    def _told(self, subject: str, entry: UnityObject, changes: list[FieldChange], *, in_full: bool) -> Iterator[Change]:
        """Tiles and vertices change by the hundred, so many changes in one of Unity's own lists are counted."""
        lists: dict[str, list[FieldChange]] = defaultdict(list)
        for change in changes:
            lists[change.aspect.partition("[")[0].removesuffix(".size")].append(change)
        for name, found in lists.items():
            if len(found) > _MOST_LINES_FOR_A_LIST and not in_full and not name.endswith("m_Calls"):
                kinds = Counter(change.kind for change in found)
                summary = ", ".join(f"{count(number, 'value')} {kind}" for kind, number in kinds.items())
                yield Change("changed", subject, aspect=f"{name} ({summary})", object=str(entry.file_id))
            else:
                yield from (self._change(subject, entry, change) for change in found)

    def _hierarchy_changes(
        self, was: UnityObject, entry: UnityObject, key: str, old: Any, new: Any
    ) -> list[Change] | None:
        """The changes of a field that gives the hierarchy its shape. None for any other field."""
        id = entry.file_id
        if key == "m_RootOrder" and entry.type_name in TRANSFORMS:
            self._renumbered.add(id)
            return []
        if key in _PARENT_KEYS and old and new and (place := self._new.place(id)):
            texts = parent_text(self._old, file_id(self._as_saved(old))), parent_text(self._new, file_id(new))
            if texts[0] != texts[1]:
                return [Change("changed", place.path, *texts, "parent", "stands", str(id))]
        before, after = keyed(old), keyed(new)
        if before is None or after is None or entry.type_name == "MonoBehaviour":
            return None
        if key == "m_Modifications" and all(each.kind == "override" for each in before | after):
            return list(self._override_changes(was, entry, before, after))
        if key in _REMOVAL_LISTS:
            return list(self._removals(was, entry, before, after)) or None
        return list(self._member_changes(was, entry, key, before, after)) if key in _MEMBER_LISTS else None

    def _member_changes(
        self, was: UnityObject, entry: UnityObject, key: str, old: dict[ItemKey, Any], new: dict[ItemKey, Any]
    ) -> Iterator[Change]:
        place = self._new.place(entry.file_id)
        subject = place.path if place else "the scene"
        for each in old | new:
            if old.get(each) != new.get(each) and not self._goes_without_saying(was, entry, each, old, new):
                change = FieldChange((key,), old.get(each), new.get(each))
                yield self._change(subject, entry, change)
        if is_reordered(old, new):
            names = {each: short_name(self._new, _target(each), key) for each in new if each in old}
            texts = (", ".join(names[each] for each in side if each in names) for side in (old, new))
            yield self._change(subject, entry, FieldChange((f"the order of {_MEMBER_LISTS[key]}",), *texts))

    def _goes_without_saying(
        self, was: UnityObject, entry: UnityObject, key: ItemKey, old: dict[ItemKey, Any], new: dict[ItemKey, Any]
    ) -> bool:
        """Whether a list has only followed a member that came, went or moved, which has a line of its own."""
        if key.occurrence or (key in old and key in new):
            return False
        side, other, twins, holder = (
            (self._new, self._old, self._old_ids, entry) if key in new else (self._old, self._new, self._twins, was)
        )
        id = _target(key) if key in new else self._old_ids.get(_target(key), _target(key))
        member, above = _membership(side, id)
        if not member or side.node_of(above) != side.node_of(holder.file_id):
            return False
        return member not in twins or _membership(other, twins[member])[1] != (above and twins.get(above))

    def _override_changes(
        self, was: UnityObject, instance: UnityObject, old: dict[ItemKey, Any], new: dict[ItemKey, Any]
    ) -> Iterator[Change]:
        """The axes of one vector or colour share a line."""
        found: dict[Hashable, tuple[ScenePath, FieldChange]] = {}
        for key in new | old:
            if old.get(key) == new.get(key):
                continue
            path, before, after = property_text(key.identity[2]), _set_value(old.get(key)), _set_value(new.get(key))
            if before == after:
                before, after = old.get(key), new.get(key)
            elif isinstance(before, dict) or isinstance(after, dict):  # An empty override of a reference is null.
                before, after = ({"fileID": "0"} if value == "" else value for value in (before, after))
            if path == "m_RootOrder":
                self._renumbered.add(instance.file_id)
                continue
            side, holder = (self._new, instance) if key in new else (self._old, was)
            vector, _, axis = path.rpartition(".")
            group: Hashable = key
            if vector and axis in AXES:
                group = key.identity[:2], key.occurrence, vector, key in old, key in new
                earlier = found[group][1] if group in found else FieldChange((), {}, {})
                before = None if before is None else earlier.old | {axis: before}
                after = None if after is None else earlier.new | {axis: after}
                path = vector
            found[group] = side.target(holder, _target(key)), FieldChange((f"override {path}",), before, after)
        by_target = defaultdict(list)
        for place, change in found.values():
            by_target[place].append(change._replace(old=_with_axes(change.old), new=_with_axes(change.new)))
        for place, changes in by_target.items():
            yield from self._told(str(place), instance, changes, in_full=place.is_users_script)
        if not found and is_reordered(old, new):
            subject = f"{self._new.name(instance.file_id)}: the order of overrides changed"
            yield Change("moved", subject, object=str(instance.file_id))

    def _removals(
        self, was: UnityObject, instance: UnityObject, old: dict[ItemKey, Any], new: dict[ItemKey, Any]
    ) -> Iterator[Change]:
        id = str(instance.file_id)
        for key in new | old:
            if key not in old:
                yield Change("removed", f"{self._new.target(instance, _target(key))} from the instance", object=id)
            elif key not in new:
                yield Change("added", f"{self._old.target(was, _target(key))} back to the instance", object=id)

    def _change(self, subject: str, entry: UnityObject, change: FieldChange) -> Change:
        texts = worded(change, lambda old: self._old.reference(self._as_saved(old)), self._new.reference)
        return Change(change.kind, subject, *texts, change.aspect, object=str(entry.file_id))

    def _as_renumbered(self, old_id: str) -> str:
        return self._new_ids.get(old_id, old_id)

    def _as_saved(self, reference: Any) -> Any:
        """An old reference, with the fileID that the old file has."""
        id = file_id(reference)
        return {"fileID": str(self._old_ids[id])} if id in self._old_ids and "guid" not in reference else reference

    def _merged(self, edits: list[tuple[UnityObject, Change]]) -> Iterator[Change]:
        """A field that many components of one type gained or lost alike, as after an upgrade, is one line."""
        groups: dict[Hashable, list[tuple[UnityObject, Change]]] = defaultdict(list)
        for at, (entry, change) in enumerate(edits):
            key = change.aspect.rpartition(".")[2]
            is_schema = key == "serializedVersion" or (change.kind in ("added", "removed") and key.isidentifier())
            is_own = not change.aspect.startswith("override ") and key not in _MEMBER_LISTS
            alike = self._new.component_name(entry), change._replace(subject="", object=None)
            groups[alike if is_schema and is_own else at].append((entry, change))
        for group in groups.values():
            entry, change = group[0]
            if len(group) < _FEWEST_ALIKE:
                yield from (change for _, change in group)
            else:
                yield change._replace(
                    subject=count(len(group), f"{self._new.component_name(entry)} object"), object=None
                )


def _membership(side: SceneNames, id: int) -> tuple[int, int]:
    """What an entry of a list of children or components stands for, and what that itself says it is under."""
    entry = side.file.get(id)
    if entry and not entry.stripped and entry.type_name not in TRANSFORMS and "m_GameObject" in entry.fields:
        return id, file_id(entry.fields["m_GameObject"])
    node = side.node_of(id)
    return node, side.fathers.get(node, 0)


def _target(key: ItemKey) -> int:
    return file_id({"fileID": key.identity[0]})


def _set_value(override: Fields | None) -> Any:
    if override is None:
        return None
    reference = override.get("objectReference")
    return reference if item_key(reference) and file_id(reference) else override.get("value", "")


def _with_axes(value: Any) -> Any:
    """An override may set only some axes of a vector, so they are named."""
    if isinstance(value, dict) and value and value.keys() <= AXES:
        return ", ".join(f"{axis} {number}" for axis, number in value.items())
    return value
