"""One pass of the merge over all parts, and the disputes that it finds within and between them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from unity_bridge.changes.merge.values import Clash, FieldMerge
from unity_bridge.structure.merging import NULL, MergeRules, Part, Parts, Sides, Trait, same, target_of, with_links


class Dispute(NamedTuple):
    kind: Literal["field", "edited", "linked", "moved", "cycle", "twice", "lost", "error"]
    id: str
    """The part that it is about."""
    other: str = ""
    """The part that links to it, or that it duplicates."""
    text: str = ""
    clash: Clash | None = None
    cycle: Sequence[str] = ()


class PartMerge:
    def __init__(self, sides: Sides, rules: MergeRules, *, ours_win: bool, given: Sides | None = None) -> None:
        """`given` are the sides before any edit was withdrawn. A fault that one of those has is no dispute."""
        self._given = (given or sides)[1:]
        self.sides, self._rules, self._ours_win = sides, rules, ours_win
        base, ours, theirs = sides
        self.merged: Parts = {}
        self.touched: list[str] = []
        """The parts that either side has changed, added or removed."""
        self._disputes: list[Dispute] = []
        for id in base | ours | theirs:
            was, mine, other = base.get(id), ours.get(id), theirs.get(id)
            if is_ours_as_it_was := same(was, mine):
                part = other
            else:
                part = mine if same(was, other) or same(mine, other) else self._part(id, was, mine, other)
            if not (is_ours_as_it_was and same(was, other)):
                self.touched.append(id)
            if part:
                self.merged[id] = part
        rules.complete(self.merged, sides)
        self._drop_cosmetic_links_to_nothing()

    @cached_property
    def disputes(self) -> list[Dispute]:
        moved = {each.id for each in self._disputes if each.clash and each.clash.trait & Trait.PARENT}
        moved |= {stand_in for id in moved for stand_in in self._rules.stand_ins(self.merged, id)}
        found = [*self._disputes, *self._links_to_removed(), *self._two_holders(moved), *self._cycles()]
        return [*found, *self._duplicates()]

    def _part(self, id: str, base: Part | None, ours: Part | None, theirs: Part | None) -> Part | None:
        if ours is None or theirs is None:
            kept = ours or theirs
            assert base and kept
            if self._essence(base) == self._essence(kept):
                return None
            self._disputes.append(Dispute("edited", id))
            return ours if self._ours_win else theirs
        if ours.kind != theirs.kind:
            self._disputes.append(
                Dispute("field", id, clash=Clash(("the type",), Trait.NONE, "", ours.kind, theirs.kind))
            )
            return ours if self._ours_win else theirs
        traits = theirs.traits if base and ours.traits == base.traits else ours.traits
        merge = FieldMerge(traits, self._rules.knots(base, ours, theirs) if base else (), ours_win=self._ours_win)
        fields = merge.value(base and base.fields, ours.fields, theirs.fields)
        for clash in merge.clashes:
            if clash.trait & Trait.ROLE and (successor := self._successor(clash)):
                fields = fields | {clash.path[0]: successor}
            else:
                self._disputes.append(Dispute("field", id, clash=clash))
        return Part(ours.kind, fields, traits)

    def _successor(self, clash: Clash) -> Any:
        """What one side picks, where the other has only left the role empty by removing its holder."""
        holder = target_of(clash.base)
        for side, own, other in (
            (self.sides.ours, clash.ours, clash.theirs),
            (self.sides.theirs, clash.theirs, clash.ours),
        ):
            if own == NULL and holder in self.sides.base and holder not in side:
                return other
        return None

    def _essence(self, part: Part) -> Any:
        """Without what is cosmetic, and without the links to what both sides have removed."""
        _, ours, theirs = self.sides
        fields = {key: value for key, value in part.fields.items() if not part.traits.get(key, 0) & Trait.COSMETIC}
        remaining = with_links(fields, lambda _, id: {"fileID": id} if id in ours or id in theirs else None)
        return part.kind, {key: value for key, value in remaining.items() if value != NULL}

    def _new_links_to_nothing(self) -> Iterator[tuple[str, str, str]]:
        for id in self.touched:
            for key, target in self.merged[id].links if id in self.merged else ():
                if target not in self.merged:
                    linking = (side for side in self._given if id in side and (key, target) in side[id].links)
                    if all(target in side for side in linking):
                        yield id, key, target

    def _drop_cosmetic_links_to_nothing(self) -> None:
        for id, key, target in list(self._new_links_to_nothing()):
            if (part := self.merged[id]).traits.get(key, 0) & Trait.COSMETIC and key in part.fields:
                cleared = with_links({key: part.fields[key]}, lambda _, to: None if to == target else {"fileID": to})  # noqa: B023
                self.merged[id] = part.with_fields(part.fields | cleared)

    def _links_to_removed(self) -> Iterator[Dispute]:
        for id, _, target in self._new_links_to_nothing():
            yield Dispute("linked", target, id)

    def _two_holders(self, known: set[str]) -> Iterator[Dispute]:
        was, mine, other = (holders(side, self.touched) for side in self.sides)
        for id in mine | other:
            is_in_both = id in self.sides.ours and id in self.sides.theirs
            if was[id] != mine[id] != other[id] != was[id] and is_in_both and id not in known:
                yield Dispute("moved", id)

    def _cycles(self) -> Iterator[Dispute]:
        """One side puts A under B, and the other puts B under A."""
        parents = _Parents(self.merged, holders(self.merged, self.merged) if self._rules.is_read_whole else {})
        cleared: set[str] = set()
        for id in self.touched:
            climbed: dict[str, None] = {}
            while id and id not in cleared and id not in climbed:
                climbed[id], id = None, parents.of(id)
            if id in climbed:
                cycle = list(climbed)[list(climbed).index(id) :]
                if not any(self._has_cycle(side, cycle) for side in self._given):
                    yield Dispute("cycle", min(cycle), max(cycle), cycle=cycle)
            cleared.update(climbed)

    def _has_cycle(self, side: Parts, cycle: list[str]) -> bool:
        parents = _Parents(side, holders(side, cycle))
        return all(parents.of(id) in cycle for id in cycle)

    def _duplicates(self) -> Iterator[Dispute]:
        seen: dict[Hashable, str] = {}
        for id in self.touched:
            unique = self._rules.unique(self.merged[id]) if id in self.merged else None
            if unique and (first := seen.setdefault(unique[0], id)) != id:
                pairs = ([side[each] for each in (first, id) if each in side] for side in self._given)
                if not any(list(map(self._rules.unique, pair)) == [unique] * 2 for pair in pairs):
                    yield Dispute("twice", id, first, unique[1])

    def lost_edits(self) -> Iterator[Dispute]:
        """The editors take some things out of an asset and leave their objects in the file."""
        if self._rules.root is None:
            return
        base, merged = self.sides.base, _held_by(self._rules.root, self.merged)
        for side in self.sides[1:]:
            lost = _held_by(self._rules.root, side).keys() - merged.keys()
            for id in self.touched if lost else ():
                if id in side and id in self.merged:
                    if id in lost and (id not in base or self._essence(base[id]) != self._essence(side[id])):
                        yield Dispute("lost", id)
                    elif id in merged:
                        linked = set(side[id].targets(Trait.NEEDS | Trait.TWO_WAY | Trait.ROLE)) & lost
                        old = {target for _, target in base[id].links} if id in base else set()
                        yield from (Dispute("lost", target, id) for target in sorted(linked - old))


def holders(parts: Parts, among: Iterable[str]) -> dict[str, set[str]]:
    """For each part, those of `among` that hold it."""
    found = defaultdict(set)
    for id in among:
        for held in parts[id].targets(Trait.HOLDS) if id in parts else ():
            found[held].add(id)
    return found


class _Parents(NamedTuple):
    parts: Parts
    held_by: dict[str, set[str]]

    def of(self, id: str) -> str:
        above: Sequence[str] = sorted(self.held_by.get(id, ()))
        return next(iter(above or (self.parts[id].targets(Trait.PARENT) if id in self.parts else ())), "")


def _held_by(root: str, parts: Parts) -> dict[str, None]:
    found, queue = {root: None}, [root]
    for id in queue:
        for held in parts[id].targets(Trait.HOLDS) if id in parts else ():
            if held not in found:
                found[held] = None
                queue.append(held)
    return found
