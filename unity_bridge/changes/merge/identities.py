"""Tells apart two new parts that happen to share an id."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from unity_bridge.changes.merge.parts import holders
from unity_bridge.structure.merging import MergeRules, Part, Parts, Sides, Trait, link, same


def new_ids(sides: Sides, rules: MergeRules) -> tuple[dict[str, str], dict[str, str]]:
    """The ids to change on ours and on theirs. Which side gives way does not depend on who merges."""
    base, ours, theirs = sides
    shared = [id for id in ours if id in theirs and id not in base]
    if not (distinct := _distinct(sides, rules, shared)):
        return {}, {}
    contents = [repr([side[id].fields for id in sorted(distinct)]) for side in (ours, theirs)]
    ids = fresh_ids(sorted(distinct), {*base, *ours, *theirs}, rules, max(contents))
    return (ids, {}) if contents[0] > contents[1] else ({}, ids)


def fresh_ids(ids: list[str], taken: set[str], rules: MergeRules, seed: str) -> dict[str, str]:
    from random import Random

    random, fresh = Random(seed.encode(errors="replace")), {}
    for id in ids:
        while (new := rules.new_id(id, random.getrandbits(64))) in taken:
            pass
        taken.add(new)
        fresh[id] = new
    return fresh


def renumbered(parts: Parts, ids: dict[str, str]) -> Parts:
    return {ids.get(id, id): part.renumbered(ids) for id, part in parts.items()} if ids else parts


def _distinct(sides: Sides, rules: MergeRules, shared: list[str]) -> set[str]:
    _, ours, theirs = sides
    if not shared or (not rules.is_read_whole and all(same(ours[id], theirs[id]) for id in shared)):
        return set()
    held_by = [holders(side, side if rules.is_read_whole else shared) for side in (ours, theirs)]
    distinct, follows = [], defaultdict(set)
    for id in shared:
        names = rules.identity(id, ours[id]), rules.identity(id, theirs[id])
        if names == (None, None) and any(_is_named_slot(sides, rules, each, id) for each in held_by[0][id]):
            differs = ours[id].fields.get("m_Script") != theirs[id].fields.get("m_Script")
        elif names == (None, None):
            differs = _content(ours[id]) != _content(theirs[id]) or held_by[0][id] != held_by[1][id]
        else:
            differs = names[0] != names[1]
        if differs:
            distinct.append(id)
        for part, held in zip((ours[id], theirs[id]), held_by, strict=True):
            # What belongs to two things is two things. So is a nameless thing that is made of two.
            traits = Trait.PARENT | Trait.NEEDS | (Trait.HOLDS if names[0] is None else Trait.NONE)
            for other in (*part.targets(traits), *held[id]):
                follows[other].add(id)
    found = set(distinct)
    for id in distinct:
        distinct += (fresh := follows[id] - found)
        found |= fresh
    return found


def _is_named_slot(sides: Sides, rules: MergeRules, holder: str, id: str) -> bool:
    """Whether a new part with a name has this one in a field of its own on both sides, as a state has its script."""
    parts = [side[holder] for side in sides[1:] if holder in side and link(id) in side[holder].fields.values()]
    return holder not in sides.base and len(parts) == 2 and rules.identity(holder, parts[0]) is not None


def _content(part: Part) -> tuple[Hashable, dict[str, Any]]:
    return part.kind, {key: value for key, value in part.fields.items() if not part.traits.get(key, 0) & Trait.COSMETIC}
