"""Finds which part of a built model is which part of the file that it replaces. No id is used, and nothing recurses.

A wrong pair costs a few lines of diff, but also hands one object's unknown fields to another. So parts are paired only
on evidence, and what is left over counts as removed and added.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, product
from typing import Any

_CONTEXT_ROUNDS = 3
_MOST_CANDIDATES = 400  # Past this many possible pairs in one place, comparing each with each takes too long.


class Part:
    """An object, a struct or a node. Parts form a tree by ownership, and `references` lead across it."""

    def __init__(self, source: Any, kind: Hashable, name: str = "", settings: Sequence[Hashable] = ()) -> None:
        self.source, self.kind, self.name, self.settings = source, kind, name, settings
        self.owner: Part | None = None
        self.depth = 0
        self.components: dict[str, Part] = {}
        """What it has at most one of under each key, such as a node's task."""
        self.lists: dict[str, list[Part]] = {}
        self.references: list[tuple[str, Part]] = []
        self.neighbours: dict[Hashable, list[Part]] = {}
        """The owner's other parts that references lead to or come from, at any depth inside, by the kind of link."""
        # Hashes of ever more of it: its classes, their settings, all that it owns, and the names in all of that.
        self.shape = self.setup = self.body = self.content = 0

    def own(self, key: str, child: "Part", *, listed: bool) -> None:
        child.owner, child.depth = self, self.depth + 1
        if listed:
            self.lists.setdefault(key, []).append(child)
        else:
            self.components[key] = child

    def owned(self) -> Iterator[tuple[str, "Part"]]:
        yield from self.components.items()
        for key, items in self.lists.items():
            for item in items:
                yield key, item

    def subtree(self) -> list["Part"]:
        """Owners first."""
        parts = [self]
        for part in parts:
            parts += part.components.values()
            for items in part.lists.values():
                parts += items
        return parts


def match(old: Part, new: Part) -> dict[Part, Part]:
    """From the parts under `new` to those under `old`."""
    old_parts, new_parts = _hashed(old), _hashed(new)
    matcher = _Matcher()
    if old.content != new.content:
        _link_neighbours(old_parts + new_parts)
        old_parts, new_parts = _movable(old_parts), _movable(new_parts)
        # 1. What is unchanged and one of a kind, wherever it now is.
        matcher.pair_unique(old_parts, new_parts, lambda part: part.content)
    # 2. From the top down, what paired owners hold.
    matcher.pair(old, new)
    matcher.descend()
    # 3. What has moved to another owner, and is either unchanged or the only one of its name.
    matcher.pair_unique(matcher.free(old_parts), matcher.free(new_parts), lambda part: part.content)
    matcher.pair_unique([part for part in old_parts if part.name], new_parts, lambda part: (part.shape, part.name))
    matcher.descend()
    return {part: counterpart for part in new.subtree() if (counterpart := matcher.counterparts.get(part))}


def _hashed(top: Part) -> list[Part]:
    parts = top.subtree()
    for part in reversed(parts):
        components, owned = part.components.values(), list(part.owned())
        part.shape = hash((part.kind, *[each.shape for each in components]))
        part.setup = hash((part.kind, *part.settings, *[each.setup for each in components]))
        part.body = hash((part.setup, *[(key, each.body) for key, each in owned]))
        targets = [(key, target.name) for key, target in part.references]
        part.content = hash((part.body, part.name, *targets, *[each.content for _, each in owned]))
    return parts


def _movable(parts: list[Part]) -> list[Part]:
    """The items of lists. A port, a transition or a condition is no longer the same one under another owner."""
    return [item for part in parts for items in part.lists.values() for item in items if not item.references]


def _link_neighbours(parts: Iterable[Part]) -> None:
    for part in parts:
        for key, target in part.references:
            near, far = part, target
            while near.owner is not far.owner:
                if near.depth >= far.depth:
                    near = near.owner or near
                else:
                    far = far.owner or far
            if near is not far:
                link = (key, "" if near is part else part.name, "" if far is target else target.name)
                near.neighbours.setdefault((link, "to"), []).append(far)
                far.neighbours.setdefault((link, "from"), []).append(near)


class _Matcher:
    def __init__(self) -> None:
        self.counterparts: dict[Part, Part] = {}
        """In both directions."""
        self._unopened: deque[tuple[Part, Part]] = deque()

    def pair(self, old: Part, new: Part) -> None:
        if old not in self.counterparts and new not in self.counterparts:
            self.counterparts[old], self.counterparts[new] = new, old
            self._unopened.append((old, new))

    def free(self, parts: Iterable[Part]) -> list[Part]:
        return [part for part in parts if part not in self.counterparts]

    def pair_unique(self, old: Iterable[Part], new: Iterable[Part], key: Callable[[Part], Hashable]) -> None:
        before = _grouped(old, key)
        for value, alike in _grouped(new, key).items():
            if len(alike) == len(before.get(value, ())) == 1:
                self.pair(before[value][0], alike[0])

    def descend(self) -> None:
        while self._unopened:
            old, new = self._unopened.popleft()
            for key, component in new.components.items():
                if key in old.components and old.components[key].kind == component.kind:
                    self.pair(old.components[key], component)
            for key, items in new.lists.items():
                self._pair_siblings(old.lists.get(key, []), items)

    def _pair_siblings(self, old: list[Part], new: list[Part]) -> None:
        if [part.content for part in old] == [part.content for part in new]:
            for one, other in zip(old, new, strict=True):
                self.pair(one, other)
        steps = (self._by_content, self._by_name, self._by_links, self._as_duplicates, self._by_links, self._by_gap)
        for step in steps:
            if self.free(old) and self.free(new):
                step(old, new)

    def _by_content(self, old: list[Part], new: list[Part]) -> None:
        """Parts that are alike are told apart by what they are linked to, ever further away."""
        looks = {part: part.content for part in (*old, *new)}
        for _ in range(_CONTEXT_ROUNDS):
            self.pair_unique(self.free(old), self.free(new), looks.__getitem__)
            looks |= {part: hash((looks[part], _context(part, looks))) for part in self.free(looks)}

    def _by_name(self, old: list[Part], new: list[Part]) -> None:
        self.pair_unique(old, new, lambda part: (part.shape, part.name))
        # Where other siblings have that name too, it is only what the editor calls a new node.
        if len(old) > 1 or len(new) > 1:
            self.pair_unique(old, new, lambda part: (part.kind, part.name))

    def _by_links(self, old: list[Part], new: list[Part]) -> None:
        """Spreads along links from the parts that are paired. The pair with the most links in common goes first."""
        votes, turns, siblings = Counter[tuple[Part, Part]](), count(), set(new)
        ranked: list[tuple[int, bool, int, Part, Part]] = []

        def vote(paired: Part) -> None:
            for link, ends in paired.neighbours.items():
                ours = [end for end in self.free(ends) if end in siblings]
                theirs = self.free(self.counterparts[paired].neighbours.get(link, ()))
                for one, other in product(theirs, ours) if len(theirs) * len(ours) <= _MOST_CANDIDATES else ():
                    if one.shape == other.shape and (one.name == other.name or one.setup == other.setup):
                        votes[one, other] += 1
                        heappush(ranked, (-votes[one, other], one.content != other.content, next(turns), one, other))

        for part in new:
            if part in self.counterparts:
                vote(part)
        while ranked:
            *_, one, other = heappop(ranked)
            if one not in self.counterparts and other not in self.counterparts:
                self.pair(one, other)
                vote(other)

    def _as_duplicates(self, old: list[Part], new: list[Part]) -> None:
        """Pairs equal parts in order: first those that follow the same sibling."""
        gaps = self._gaps(old, new)
        for key in (lambda part: (part.content, gaps[part]), lambda part: part.content):
            before = _grouped(self.free(old), key)
            for value, alike in _grouped(self.free(new), key).items():
                for one, other in zip(before.get(value, ()), alike, strict=False):
                    self.pair(one, other)

    def _by_gap(self, old: list[Part], new: list[Part]) -> None:
        """A part that stands where one has gone is that one, if it was either edited or renamed."""
        for gaps in (self._gaps(old, new), self._gaps(old[::-1], new[::-1])):
            before = _grouped(self.free(old), gaps.__getitem__)
            for gap, ours in _grouped(self.free(new), gaps.__getitem__).items():
                theirs = before.get(gap, [])
                is_small = len(theirs) * len(ours) <= _MOST_CANDIDATES
                candidates = [
                    (one, other)
                    for one, other in (product(theirs, ours) if is_small else zip(theirs, ours, strict=False))
                    if one.shape == other.shape and (one.name == other.name or one.body == other.body)
                ]
                if len(candidates) > 1:
                    features = {part: _features(part) for part in (*theirs, *ours)}
                    candidates.sort(key=lambda both: len(features[both[0]] ^ features[both[1]]))
                for one, other in candidates:
                    self.pair(one, other)

    def _gaps(self, old: list[Part], new: list[Part]) -> dict[Part, Part | None]:
        """For each part, the last sibling before it that is in both lists, as its old self."""
        staying = {counterpart for part in new if (counterpart := self.counterparts.get(part))}.intersection(old)
        gaps: dict[Part, Part | None] = {}
        for parts in (old, new):
            last = None
            for part in parts:
                gaps[part] = last
                last = next((each for each in (part, self.counterparts.get(part)) if each in staying), last)
        return gaps


def _grouped(parts: Iterable[Part], key: Callable[[Part], Hashable]) -> dict[Hashable, list[Part]]:
    groups = defaultdict(list)
    for part in parts:
        groups[key(part)].append(part)
    return groups


def _context(part: Part, looks: dict[Part, int]) -> Hashable:
    return frozenset((link, looks.get(end, end.content)) for link, ends in part.neighbours.items() for end in ends)


def _features(top: Part) -> set[Hashable]:
    return {
        (part.kind, feature)
        for part in top.subtree()
        for feature in (part.name, *part.settings, *((key, target.name) for key, target in part.references))
    }
