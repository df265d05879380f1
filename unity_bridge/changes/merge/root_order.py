"""`m_RootOrder`, in which Unity before 2022.2 saves an object's place among its siblings.

It is taken out before the merge, so that a shifted number is no edit, and worked out again from the merged order.
"""

import re
from collections import defaultdict

from unity_bridge.changes.merge.order import merge_order
from unity_bridge.changes.merge.unity_text import TextPart, is_stripped
from unity_bridge.structure.merging import Parts, Sides, Trait, link
from unity_bridge.unityyaml import Fields

_IN_TRANSFORM = re.compile(rb"(\n  m_RootOrder: )(-?\d{1,9})\b")
_IN_INSTANCE = re.compile(rb"(propertyPath: m_RootOrder\r?\n +value: )(-?\d{1,9})\b")
_PARENT = re.compile(rb"m_(?:Father|TransformParent): \{fileID: (-?\d+)")

Families = dict[str, dict[str, int]]
"""For each parent, the numbers of its children."""


class RootOrders:
    def __init__(self, sides: Sides) -> None:
        """Sets each number in `sides` to 0."""
        self._families = [_take_numbers(side) for side in sides]

    def renumber(self, new_ids: list[dict[str, str]]) -> None:
        self._families = [
            {ids.get(id, id): {ids.get(child, child): at for child, at in own.items()} for id, own in families.items()}
            for families, ids in zip(self._families, new_ids, strict=True)
        ]

    def numbers(self, merged: Parts, *, ours_win: bool) -> tuple[dict[str, int], dict[str, list[list[Fields]]]]:
        """The number of each merged object and, for each parent whose children's order is in dispute, the three."""
        base, ours, theirs = self._families
        numbers: dict[str, int] = {}
        disputed = {}
        children: dict[str, dict[str, None]] = defaultdict(dict)
        for id in {id: None for families in self._families for family in families.values() for id in family}:
            if id in merged:
                children[_parent(merged, id)][id] = None
        for parent, members in children.items():
            was, mine, other = (families.get(parent, {}) for families in (base, ours, theirs))
            changed = other if mine == was else mine if other in (was, mine) else None
            if changed is not None and changed.keys() == members.keys():
                numbers |= changed
                continue
            order = _listed(merged, parent)
            # The first children of an object inside a prefab instance are the prefab's own.
            first = 0 if order or parent == "0" else min([*mine.values(), *other.values(), *was.values()], default=0)
            if not order:
                versions = [sorted(family, key=family.__getitem__) for family in (was, mine, other)]
                order, is_disputed, _ = merge_order(versions[0], versions[1], versions[2], members, ours_win=ours_win)
                if is_disputed:
                    disputed[parent] = [list(map(link, version)) for version in versions]
            order = list(dict.fromkeys([*order, *members]))
            numbers |= {id: number for number, id in enumerate(order, first) if id in members}
        return numbers, disputed


def with_number(text: bytes, number: int) -> bytes:
    pattern = _IN_INSTANCE if text.startswith(b"Prefab") else _IN_TRANSFORM
    return pattern.sub(b"\\g<1>%d" % number, text, 1)


def _take_numbers(parts: Parts) -> Families:
    families: Families = defaultdict(dict)
    for id, part in parts.items():
        pattern = _IN_TRANSFORM if "m_Father" in part.traits else "m_TransformParent" in part.traits and _IN_INSTANCE
        if pattern and isinstance(part, TextPart) and (found := pattern.search(part.text)):
            families[_parent(parts, id)][id] = int(found[2])
            parts[id] = part.with_text(b"%b0%b" % (part.text[: found.start(2)], part.text[found.end() :]))
    return families


def _parent(parts: Parts, id: str) -> str:
    if (text := parts[id].text) is not None:
        return found[1].decode() if (found := _PARENT.search(text)) else "0"
    return next((target for key, target in parts[id].links if key in ("m_Father", "m_TransformParent")), "0")


def _listed(parts: Parts, parent: str) -> list[str]:
    """The children, with a prefab instance in place of its stripped transform."""
    if parent == "0":
        return next((part.targets(Trait.HOLDS) for part in parts.values() if "m_Roots" in part.traits), [])
    listed = parts[parent].targets(Trait.HOLDS) if parent in parts else []
    stripped = (id for id in listed if id in parts and is_stripped(parts[id]))
    instances = {id: instance for id in stripped for instance in parts[id].targets(Trait.PARENT | Trait.NEEDS)}
    return [instances.get(id, id) for id in listed]
