"""Takes edits back from the side that loses a dispute, along with those that make no sense without them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from unity_bridge.changes.merge.lists import identify
from unity_bridge.changes.merge.order import merge_order
from unity_bridge.changes.merge.parts import holders
from unity_bridge.structure.merging import NULL, MergeRules, Parts, Trait, links_in, same, target_of


def changed_ids(base: Parts, side: Parts) -> list[str]:
    """What was added or removed comes first."""
    changed = [id for id in base | side if not same(base.get(id), side.get(id))]
    return sorted(changed, key=lambda id: id in base and id in side)


def withdraw(base: Parts, side: Parts, rules: MergeRules, ids: Iterable[str], moved: Iterable[str] = ()) -> Parts:
    """The side, with the parts `ids` and all links to them as in the base, and the parts `moved` where they were."""
    changed = changed_ids(base, side)
    follows = _what_follows(base, side, changed)
    queue = list(ids)
    undone, put_back = set(queue), set(moved)
    for id in queue:
        queue += (fresh := follows[id] - undone)
        undone |= fresh
    # A part that goes back to its old parent must be listed there again.
    for id in changed:
        if id in base and id in side:
            old, new = base[id].targets(Trait.PARENT), side[id].targets(Trait.PARENT)
            if old != new and (id in put_back or undone.intersection([id, *old, *new])):
                put_back |= {id, *rules.stand_ins(base, id), *rules.stand_ins(side, id)}
    result = dict(side)
    for id in changed:
        if id in undone:
            if id in base:
                result[id] = base[id]
            else:
                del result[id]
        elif id in side:
            versions = [each[id] for each in (base, side) if id in each]
            links = {
                (key, target)
                for part in versions
                for key, target in part.links
                if target in undone or (target in put_back and part.traits.get(key, 0) & (Trait.HOLDS | Trait.TWO_WAY))
            }
            if links or id in put_back:
                fields = _relinked(base[id].fields if id in base else {}, side[id].fields, links)
                if id in put_back and id in base:
                    fields = _with_old_ties(base[id].fields, fields, side[id].traits)
                result[id] = side[id].with_fields(fields)
    # An old link may lead to something else that the side has removed.
    touched = (id for id in changed if id in result and result[id] is not side.get(id))
    links = {link for id in touched for link in set(result[id].links).difference(side[id].links if id in side else ())}
    missing = {target for _, target in links if target in base and target not in result}
    return withdraw(base, result, rules, missing) if missing else result


def _what_follows(base: Parts, side: Parts, changed: list[str]) -> dict[str, set[str]]:
    """For each part, the others whose addition or removal must be taken back if its own change is."""
    follows: dict[str, set[str]] = defaultdict(set)
    held_by = holders(side, changed)
    for id in changed:
        if id not in base:
            for other in (*side[id].targets(Trait.NEEDS | Trait.PARENT), *held_by[id]):
                follows[other].add(id)
        elif id not in side:
            for _, target in base[id].links:
                if target in base and target not in side:
                    follows[id].add(target)
                    follows[target].add(id)
        else:
            follows[id] |= {target for _, target in base[id].links if target in base and target not in side}
    return follows


def _relinked(old: Any, new: Any, links: set[tuple[str, str]], key: str = "") -> Any:
    """`new`, with these links, given by key and target, as `old` has them."""
    if old == new:
        return new
    if (key, target_of(old)) in links or (key, target_of(new)) in links:
        return NULL if old is None else old
    if isinstance(new, dict) and "fileID" not in new:
        old = old if isinstance(old, dict) else {}
        new = new | {inner: NULL for inner in old if inner not in new and (inner, target_of(old[inner])) in links}
        return {inner: _relinked(old.get(inner), value, links, inner) for inner, value in new.items()}
    if not isinstance(new, list):
        return new

    def is_concerned(item: Any) -> bool:
        return not links.isdisjoint(links_in(item, key))

    before, after = identify(old if isinstance(old, list) else [], new).versions
    items = {name: item for name, item in before.items() if name not in after and is_concerned(item)}
    for name, item in after.items():
        if name in before:
            items[name] = _relinked(before[name], item, links, key)
        elif not is_concerned(item):
            items[name] = item
    return [items[name] for name in merge_order([*before], [*after], [*before], items, ours_win=True).items]


def _with_old_ties(old: Any, new: Any, traits: Mapping[str, Trait]) -> Any:
    """With the base's parent, and the base's ends of two-way links."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    ties = {key for key, trait in traits.items() if trait & (Trait.PARENT | Trait.TWO_WAY)} & old.keys()
    return {key: old[key] if key in ties else _with_old_ties(old.get(key), value, traits) for key, value in new.items()}
