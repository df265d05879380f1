"""Turns two sets of items, and the facts about them, into a list of changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import partial
from typing import Any

from pyruntime.schema import Serialized
from unity_bridge.changes.change import Change
from unity_bridge.changes.fields import NameOf, field_changes, trimmed, worded
from unity_bridge.changes.matching import match
from unity_bridge.structure.facts import Fact, Thing, id_of
from unity_bridge.structure.items import Items, Ref, refs, renamed
from unity_bridge.structure.wording import class_name, count, short_settings

_GONE = "-"  # Marks the id of a removed item, which a new one may have too.


class Comparison:
    """Old items are given the ids of their new twins, so from then on an id means the same on both sides."""

    def __init__(self, old: Items, new: Items, old_external: NameOf = str, new_external: NameOf = str) -> None:
        """The last two word a reference to another file."""
        self._externals = old_external, new_external
        pairs = match(old, new)
        self._ids = {id: pairs.get(id) or f"{_GONE} {id}" for id in old}
        changed_ids = {id: to for id, to in self._ids.items() if to != id}
        self._old = {
            self._ids[id]: item._replace(fields=renamed(item.fields, changed_ids)) if changed_ids else item
            for id, item in old.items()
        }
        self._new = new
        self._recreated = {to for id, to in pairs.items() if id != to and not (old[id].inside or new[to].inside)}
        self._one_sided = self._old.keys() ^ new.keys()
        if self._one_sided:  # An insertion shifts the ids that follow it, which says nothing more.
            self._recreated -= {to for id, to in pairs.items() if new[to].id_may_shift and (id in new or to in old)}
        self._told_items: set[str] = set()
        self._told_fields: set[tuple[str, str]] = set()

    def changes(self, old_facts: Iterable[Fact] = (), new_facts: Iterable[Fact] = ()) -> list[Change]:
        edited = [id for id, item in self._new.items() if id in self._old and item.fields != self._old[id].fields]
        told = self._fact_changes(old_facts, new_facts) if edited or self._one_sided else ()
        changes = list(told)
        changes += self._item_changes()
        changes += self._field_changes(edited)
        if moved := sum(id in self._old and item.layout != self._old[id].layout for id, item in self._new.items()):
            changes.append(Change("moved", f"{count(moved, 'node')} moved or resized on the canvas"))
        if self._recreated:
            changes.append(Change("recreated", f"{count(len(self._recreated), 'object')} re-created with a new id"))
        return changes

    def _fact_changes(self, old_facts: Iterable[Fact], new_facts: Iterable[Fact]) -> Iterator[Change]:
        old = {(self._old_id(fact.about), fact.aspect): fact for fact in old_facts}
        new = {(id_of(fact.about), fact.aspect): fact for fact in new_facts}
        facts = new | {key: fact for key, fact in old.items() if key not in new}
        wholes = {
            id: whole
            for (id, aspect), fact in facts.items()
            if fact.part_of and id in self._one_sided and not aspect
            if (whole := id_of(fact.part_of) if id in self._new else self._old_id(fact.part_of)) in self._one_sided
        }
        parts = defaultdict(list)
        for id, whole in wholes.items():
            parts[whole].append(facts[id, ""].text)
        for (id, aspect), fact in facts.items():
            was = old.get((id, aspect))
            if id in self._one_sided:
                if not aspect:
                    self._tell(id, was, new.get((id, aspect)))
                    if id not in wholes:
                        text = f"{fact.text}: {'; '.join(parts[id])}" if id in parts else fact.text
                        yield self._came_or_went(id, fact.subject + fact.sibling_position, text)
            elif was and (id, aspect) in new and not self._same(was, fact):
                self._tell(id, was, fact)
                if settings := self._setting_changes(was, fact):
                    yield from settings
                elif not fact.is_cosmetic:
                    texts = trimmed(was.text, fact.text if fact.text != was.text else f"another {fact.text}")
                    yield Change("changed", fact.subject, *texts, aspect, fact.verb, self._object(id))
                elif not self._same(was, fact, self._recreated):
                    yield Change("moved", f"{fact.subject}: {aspect} changed", object=id)

    def _setting_changes(self, old: Fact, new: Fact) -> list[Change]:
        """A line for each changed setting that a fact lists by name. Empty if its text differs in anything else."""
        if new.things is not None:
            return []
        old_parts = {self._old_id(part): part for part, _ in old.covers if isinstance(part, Serialized)}
        text, changes = old.text, []
        for part in dict.fromkeys(part for part, keys in new.covers if keys and isinstance(part, Serialized)):
            before = short_settings(old_parts[id_of(part)]) if id_of(part) in old_parts else {}
            subject = f"{new.subject} ({class_name(part)})" if new.aspect else new.subject
            for key, now in short_settings(part).items():
                if (was := before.get(key, now)) != now:
                    text = text.replace(f"{key} {was}", f"{key} {now}", 1).replace(f"{key}={was}", f"{key}={now}", 1)
                    changes.append(
                        Change("changed", subject, *trimmed(was, now), key, object=self._object(id_of(new.about)))
                    )
        return changes if text == new.text else []

    def _same(self, old: Fact, new: Fact, ignored: Set[str] = frozenset()) -> bool:
        if old.things is None or new.things is None:
            return old.text == new.text
        before, after = [self._old_id(thing) for thing in old.things], [id_of(thing) for thing in new.things]
        if new.is_order:
            both = (set(before) & set(after)) - ignored
            before, after = ([id for id in ids if id in both] for ids in (before, after))
        return before == after

    def _tell(self, id: str, old: Fact | None, new: Fact | None) -> None:
        covered = [(self._old_id(thing), keys) for thing, keys in (old.covers if old else ())]
        covered += [(id_of(thing), keys) for thing, keys in (new.covers if new else ())]
        self._told_fields.update((owner, key) for owner, keys in covered for key in keys.split())
        # What came or went along with a thing, such as a node's ports, is part of it.
        pending = [id, *(owner for owner, _ in covered)]
        while pending:
            if (part := pending.pop()) in self._one_sided and part not in self._told_items:
                self._told_items.add(part)
                pending += [target for _, target in refs((self._new.get(part) or self._old[part]).fields)]

    def _item_changes(self) -> Iterator[Change]:
        for items in (self._new, self._old):
            for id, item in items.items():
                if id in self._one_sided and id not in self._told_items:
                    yield self._came_or_went(id, item.name, "")

    def _came_or_went(self, id: str, subject: str, text: str) -> Change:
        if id in self._new:
            return Change("added", subject, new=text, object=self._object(id))
        return Change("removed", subject, old=text, object=self._object(id))

    def _object(self, id: str) -> str:
        item = self._new.get(id) or self._old.get(id)
        return item.inside if item and item.inside else id.removeprefix(f"{_GONE} ")

    def _field_changes(self, edited: list[str]) -> Iterator[Change]:
        names = {id: item.name for items in (self._old, self._new) for id, item in items.items()}

        def name_of(external: NameOf, found: Any) -> str:
            if not isinstance(found, Ref):
                return external(found)
            return "none" if found.id == "0" else names.get(found.id) or f"&{found.id} (missing)"

        namers = [partial(name_of, external) for external in self._externals]
        for id in edited:
            old, new = (self._untold(id, items[id].fields) for items in (self._old, self._new))
            for change in field_changes(old, new):
                if self._is_null_or_told(change.old) and self._is_null_or_told(change.new):
                    continue
                texts = worded(change, *namers)
                yield Change(change.kind, self._new[id].name, *texts, change.aspect, object=self._object(id))

    def _untold(self, id: str, fields: dict[str, Any]) -> dict[str, Any]:
        return {key: self._without_told(value) for key, value in fields.items() if (id, key) not in self._told_fields}

    def _without_told(self, value: Any) -> Any:
        """That a list has gained or lost a thing goes without saying, once the thing has a line."""
        if isinstance(value, list):
            return [item for item in value if not (isinstance(item, Ref) and item.id in self._told_items)]
        if isinstance(value, dict):
            return {key: self._without_told(child) for key, child in value.items()}
        return value

    def _is_null_or_told(self, value: Any) -> bool:
        return isinstance(value, Ref) and (value.id == "0" or value.id in self._told_items)

    def _old_id(self, thing: Thing) -> str:
        return self._ids.get(id_of(thing), id_of(thing))
