"""Which item of a list is which, across the three versions of it."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from unity_bridge.changes.list_keys import keyed

Items = dict[Hashable, Any]

_NAME_KEYS = ("guid", "m_State", "m_StateMachine", "name", "m_Name", "internalID", "uniqueID", "id", "m_Id")
_MOST_PAIRS_TO_COMPARE = 40_000


class Identified(NamedTuple):
    versions: list[Items]
    has_keys: bool
    """Whether an item says what it is, so that two new ones are certainly two things."""
    name_keys: tuple[str, ...] = ()
    """The fields in which no two items of one version are alike."""


def identify(base: list[Any], *sides: list[Any], is_unordered: bool = False) -> Identified:
    lists = (base, *sides)
    if all(map(_lists_managed_objects, lists)):
        return Identified([{item["rid"]: item for item in items} for items in lists], True)
    by_key = [found for items in lists if (found := keyed(items)) is not None]
    # A reference that is null or is there twice fills a slot.
    slots = (key for items in by_key for key in items if key.kind == "reference")
    if len(by_key) == len(lists) and not any(key.occurrence or key.identity[0] == "0" for key in slots):
        return Identified([dict(items.items()) for items in by_key], True)
    everything = [item for items in lists for item in items]
    if is_unordered and all(isinstance(item, str) for item in everything):
        return Identified([{item: item for item in items} for items in lists], True)
    if all(isinstance(item, dict) and len(item) == 1 and "fileID" not in item for item in everything):
        by_name: list[Items] = [{next(iter(item)): item for item in items} for items in lists]
        is_a_map = len({key for items in by_name for key in items}) > 1  # As a material's properties are.
        if is_a_map and sum(map(len, by_name)) == len(everything):
            return Identified(by_name, True)
    if len(set(map(len, lists))) == 1 and all(map(_is_single_value, everything)):
        return Identified([dict(enumerate(items)) for items in lists], False)
    names = tuple(key for key in _NAME_KEYS if all(has_distinct(items, key) for items in lists))
    versions = [dict[Hashable, Any](enumerate(base)), *(_aligned(base, side, names[:1]) for side in sides)]
    return Identified(versions, bool(names), names)


def has_distinct(items: list[Any], key: str) -> bool:
    return len({repr(item[key]) for item in items if isinstance(item, dict) and item.get(key)}) == len(items)


def _lists_managed_objects(items: list[Any]) -> bool:
    """Whether each item refers to another `[SerializeReference]` object. The rid of null is -2."""
    are_rids = all(isinstance(item, dict) and item.keys() == {"rid"} and isinstance(item["rid"], str) for item in items)
    return are_rids and has_distinct(items, "rid") and {"rid": "-2"} not in items


def _is_single_value(item: Any) -> bool:
    return isinstance(item, str) or (isinstance(item, dict) and "fileID" in item)


def _aligned(base: list[Any], side: list[Any], name_keys: tuple[str, ...]) -> Items:
    """An old item goes by its index in the base, and a new one by its name or its content."""
    old, new = ([repr(item[name_keys[0]] if name_keys else item) for item in items] for items in (base, side))
    sources = dict(_unmoved(old, new))
    gaps = list(pairwise([(-1, -1), *sorted(sources.items()), (len(new), len(old))]))
    # An item that occurs once, and elsewhere, has been moved.
    counts, taken = Counter(old) + Counter(new), set(sources.values())
    left: dict[str, deque[int]] = defaultdict(deque)
    for at, text in enumerate(old):
        if at not in taken and counts[text] == 2:
            left[text].append(at)
    sources |= {at: left[text].popleft() for at, text in enumerate(new) if at not in sources and left.get(text)}
    taken = set(sources.values())
    for (new_start, old_start), (new_end, old_end) in gaps:
        before = {at: base[at] for at in range(old_start + 1, old_end) if at not in taken}
        after = {at: side[at] for at in range(new_start + 1, new_end) if at not in sources}
        sources |= _edited(before, after, by_place=not name_keys)
    found: Items = {}
    repeats = Counter[str]()
    for at, item in enumerate(side):
        repeats[new[at]] += at not in sources
        found[sources.get(at, (new[at], repeats[new[at]]))] = item
    return found


def _unmoved(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The new and the old index of the items that have kept their order."""
    from difflib import SequenceMatcher

    shared = min(len(old), len(new))
    head = next((at for at in range(shared) if old[at] != new[at]), shared)
    tail = next((at for at in range(shared - head) if old[-1 - at] != new[-1 - at]), shared - head)
    yield from ((at, at) for at in range(head))
    yield from ((len(new) - 1 - at, len(old) - 1 - at) for at in range(tail))
    for block in SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_matching_blocks():
        yield from ((head + block.b + at, head + block.a + at) for at in range(block.size))


def _edited(old: dict[int, Any], new: dict[int, Any], *, by_place: bool) -> dict[int, int]:
    """From new indexes to old ones, for items that were edited. In doubt an item is new, which can only conflict."""
    if not old or not new or len(old) * len(new) > _MOST_PAIRS_TO_COMPARE:
        return {}
    before, after = ({at: set(_leaves(item)) for at, item in items.items()} for items in (old, new))
    scores = {(to, at): len(one & other) for to, one in after.items() for at, other in before.items()}
    best_old = {to: max(scores[to, at] for at in old) for to in new}
    best_new = {at: max(scores[to, at] for to in new) for at in old}
    best = {(to, at) for (to, at), score in scores.items() if score == best_old[to] == best_new[at]}
    in_place = list(zip(new, old, strict=False))
    if by_place and len(old) == len(new) and all(scores[to, at] == best_old[to] for to, at in in_place):
        return dict(in_place)
    sources, results = Counter(at for _, at in best), Counter(to for to, _ in best)
    return {to: at for to, at in best if sources[at] == results[to] == 1 and 2 * scores[to, at] > len(before[at])}


def _leaves(value: Any, path: tuple[Hashable, ...] = ()) -> Iterator[Hashable]:
    if isinstance(value, str):
        yield path, value
    else:
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(child, (*path, step))
