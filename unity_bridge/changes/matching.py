"""Pairs the items of two files: by id and, failing that, by structure."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any

from unity_bridge.structure.items import Item, Items, Ref, refs

_NAME_KEYS = ("m_Name", "m_Script", "name", "title")
# How many references away two items must look alike, strictest first. 4 reaches from a node to its neighbours' tasks.
_REACHES = (4, 2, 1)


def match(old: Items, new: Items) -> dict[str, str]:
    """From old ids to new ones."""
    pairs = {id: id for id, item in old.items() if id in new and _same_by_id(item, new[id])}
    if have_ids_shifted(old, new):
        pairs = {id: id for id in pairs if not new[id].id_may_shift}
    if len(pairs) in (len(old), len(new)):
        return pairs
    before, after = _Side(old, pairs), _Side(new, pairs)
    for degree, looks in enumerate(zip(before.looks(), after.looks(), strict=True)):
        _pair_by_looks(before, after, *looks, pairs, _loose if degree == 0 else _named)
    return pairs


def _same_by_id(old: Item, new: Item) -> bool:
    return old.kind == new.kind and not (old.id_is_made_up or new.id_is_made_up)


def have_ids_shifted(old: Items, new: Items) -> bool:
    """Whether an item has passed its id on to another, and turns up unchanged under a new one."""
    edited = {id for id, item in old.items() if item.id_may_shift and id in new and new[id].fields != item.fields}
    if not edited:
        return False

    def by_content(items: Items) -> dict[Any, list[str]]:
        found = defaultdict(list)
        for id, item in items.items():
            if item.id_may_shift and not item.inside:
                found[_content(item.fields)].append(id)
        return found

    before, after = by_content(old), by_content(new)
    return any(
        len(ids) == len(after.get(look, ())) and edited & {*ids} - {*after[look]} for look, ids in before.items()
    )


class _Side:
    def __init__(self, items: Items, paired: Iterable[str]) -> None:
        self.items = items
        self.free = dict.fromkeys(id for id in items if id not in paired)
        self.links = {id: list(refs(item.fields)) for id, item in items.items()}

    def looks(self) -> list[dict[str, int]]:
        """For each degree of strictness, a hash of each free item that is equal for items that look alike."""
        fields = {id: self.items[id].fields | {self.items[id].incidental: ""} for id in self.free}
        content = [{id: hash((self.items[id].kind, _content(fields[id]))) for id in self.free}]
        targets = {id: [target for _, target in self.links[id]] for id in self.free}
        while len(content) <= max(_REACHES):
            content.append(self._widened(content[-1], targets))
        names = {
            id: hash((self.items[id].kind, *(_content(fields[id].get(key)) for key in _NAME_KEYS))) for id in fields
        }
        # Then an item that was edited too: it has the same name, as have the single things that it refers to.
        singles = {id: [each.id for each in self.items[id].fields.values() if isinstance(each, Ref)] for id in fields}
        shapes = self._widened(names, singles)
        hinted = {id: hash((shape, self.items[id].hint)) for id, shape in shapes.items()}
        # Last, a node that the designer gave a title, which is enough to know it by.
        titles = {id: names[id] if _is_titled(self.items[id]) else shape for id, shape in shapes.items()}
        return [*(content[reach] for reach in _REACHES), hinted, shapes, titles]

    def free_targets(self, id: str) -> dict[str, list[str]]:
        targets = defaultdict(list)
        for path, target in self.links[id]:
            if target in self.free:
                targets[path].append(target)
        return targets

    @staticmethod
    def _widened(looks: dict[str, Any], targets: dict[str, list[str]]) -> dict[str, int]:
        """Each look together with those of the item's `targets`. A target that is paired goes by its id."""
        return {id: hash((look, *map(looks.get, targets[id], targets[id]))) for id, look in looks.items()}


def _pair_by_looks(
    before: _Side,
    after: _Side,
    old_looks: dict[str, int],
    new_looks: dict[str, int],
    pairs: dict[str, str],
    seeds: Callable[[_Side], list[str]],
) -> None:
    """Spreads from the items that are paired to those that they hold in the same field; then tries all that is left."""
    queue = deque(pairs.items())

    def pair(old_ids: Iterable[str], new_ids: Iterable[str]) -> None:
        alike: dict[int, deque[str]] = defaultdict(deque)
        for id in dict.fromkeys(new_ids):
            if id in after.free:
                alike[new_looks[id]].append(id)
        for id in old_ids:
            if id in before.free and (twins := alike.get(old_looks[id])):
                pairs[id] = twins.popleft()
                del before.free[id], after.free[pairs[id]]
                queue.append((id, pairs[id]))

    def spread() -> None:
        while queue and before.free and after.free:
            old_id, new_id = queue.popleft()
            if old_targets := before.free_targets(old_id):
                for path, new_targets in after.free_targets(new_id).items():
                    pair(old_targets.get(path, ()), new_targets)

    spread()
    # Nothing paired may refer to an item, as with a scene's roots. The search then starts again from the seeds.
    pair(seeds(before), seeds(after))
    spread()


def _is_titled(item: Item) -> bool:
    return item.layout is not None and item.fields.get("title") not in (None, "", "Node")


def _loose(side: _Side) -> list[str]:
    """Items that are alike in every way need no name, if nothing refers to them."""
    held = {target for links in side.links.values() for _, target in links} if side.free else set()
    return [*_named(side), *(id for id in side.free if id not in held)]


def _named(side: _Side) -> list[str]:
    return [id for id in side.free if side.items[id].fields.get("m_Name") and "m_Script" not in side.items[id].fields]


def _content(value: Any) -> Any:
    """What is left of a value without its references."""
    if isinstance(value, Ref):
        return None
    if isinstance(value, dict):
        return tuple([(key, child if isinstance(child, str) else _content(child)) for key, child in value.items()])
    if isinstance(value, list):
        return tuple(map(_content, value))
    return value
