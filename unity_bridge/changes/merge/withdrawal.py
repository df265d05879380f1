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


def withdraw(base: Parts, side: Parts, rules: MergeRules, ids: Iterable[str], relinked: Iterable[str] = ()) -> Parts:
    """The side, with the parts `ids` as the base has them, and with the base's links to those and to `relinked`."""
    changed = changed_ids(base, side)
    follows = _what_follows(base, side, changed)
    queue = list(ids)
    undone = set(queue)
    for id in queue:
        queue += (fresh := follows[id] - undone)
        undone |= fresh
    targets = undone | set(relinked)
    # A part that goes back to its old parent must be listed there again.
    for id in changed:
        if id in base and id in side:
            parents = base[id].targets(Trait.PARENT), side[id].targets(Trait.PARENT)
            if parents[0] != parents[1] and (id in targets or targets.intersection(parents[0] + parents[1])):
                targets |= {id, *rules.stand_ins(base, id), *rules.stand_ins(side, id)}
    result = dict(side)
    for id in changed:
        if id in undone:
            if id in base:
                result[id] = base[id]
            else:
                del result[id]
        elif id in side:
            old = base[id].links if id in base else []
            if id in targets or any(target in targets for _, target in old + side[id].links):
                fields = _relinked(base[id].fields if id in base else {}, side[id].fields, targets)
                if id in targets and id in base:
                    fields = _with_old_ties(base[id].fields, fields, side[id].traits)
                result[id] = side[id].with_fields(fields)
    return result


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


def _relinked(old: Any, new: Any, targets: set[str]) -> Any:
    if old == new:
        return new
    if target_of(old) in targets or target_of(new) in targets:
        return NULL if old is None else old
    if isinstance(new, dict) and "fileID" not in new:
        old = old if isinstance(old, dict) else {}
        restored = {key: value for key, value in old.items() if target_of(value) in targets}
        return restored | {key: _relinked(old.get(key), value, targets) for key, value in new.items()}
    if not isinstance(new, list):
        return new

    def is_concerned(item: Any) -> bool:
        return any(target in targets for _, target in links_in(item))

    before, after = identify(old if isinstance(old, list) else [], new).versions
    items = {key: item for key, item in before.items() if key not in after and is_concerned(item)}
    for key, item in after.items():
        if key in before or not is_concerned(item):
            items[key] = _relinked(before.get(key), item, targets)
    return [items[key] for key in merge_order([*before], [*after], [*before], items, ours_win=True).items]


def _with_old_ties(old: Any, new: Any, traits: Mapping[str, Trait]) -> Any:
    """With the base's parent, and the base's ends of two-way links."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    ties = {key for key, trait in traits.items() if trait & (Trait.PARENT | Trait.TWO_WAY)} & old.keys()
    return {key: old[key] if key in ties else _with_old_ties(old.get(key), value, traits) for key, value in new.items()}
