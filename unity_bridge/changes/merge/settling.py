"""Settles every dispute in favour of one side, and merges all else."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from unity_bridge.changes.merge.parts import Dispute, PartMerge, holders
from unity_bridge.changes.merge.withdrawal import changed_ids, withdraw
from unity_bridge.structure.merging import MergeRules, Part, Parts, Sides, Trait, link, links_in, with_links

_MOST_ROUNDS = 40

Check = Callable[[PartMerge], list[Dispute]]
"""Finds what is wrong with a result as a whole."""


class Settled(NamedTuple):
    merged: Parts
    disputes: list[Dispute]


def settle(sides: Sides, rules: MergeRules, check: Check, *, ours_win: bool) -> Settled:
    """Merges, takes back the loser's share of what is in dispute, and merges again until the result is sound."""
    base, winner, loser = sides if ours_win else (sides.base, sides.theirs, sides.ours)

    def merged_with(other: Parts) -> PartMerge:
        now = Sides(base, winner, other) if ours_win else Sides(base, other, winner)
        return PartMerge(now, rules, ours_win=ours_win, given=sides)

    def faults(merge: PartMerge) -> list[Dispute]:
        return [*merge.lost_edits(), *check(merge)]

    def without_cause_of(fault: Dispute, side: Parts) -> Parts:
        """Searches by halves. With all of the changes taken back the result is the winner's, which has no fault."""
        changed = changed_ids(base, side)

        def is_cured(number: int) -> bool:
            merge = merged_with(withdraw(base, side, rules, changed[: number + 1]))
            return fault[:2] not in (each[:2] for each in faults(merge))

        culprit = changed[bisect_left(range(len(changed) - 1), True, key=is_cured) :][:1]
        return withdraw(base, side, rules, culprit)

    reported: list[Dispute] = []
    for round in range(_MOST_ROUNDS):
        merge = merged_with(loser)
        if round == 0:  # Later rounds find only what follows from taking edits back.
            reported += merge.disputes
        if (reduced := _without_disputed_edits(base, winner, loser, merge.disputes, rules, ours_win)) is not loser:
            loser = reduced
        elif found := faults(merge):
            reported += found if not reported or found[0].kind == "error" else []
            loser = without_cause_of(found[0], loser)
        else:
            return Settled(merge.merged, reported)
    return Settled(winner, reported)


def _without_disputed_edits(
    base: Parts, winner: Parts, loser: Parts, disputes: list[Dispute], rules: MergeRules, ours_win: bool
) -> Parts:
    """The loser without its share of the disputes. A clash of plain values needs nothing: the winner's is taken."""
    undone: set[str] = set()
    relinked: set[str] = set()
    namesakes: dict[str, str] = {}
    for kind, id, other, _, clash, cycle in disputes:
        if kind in ("edited", "linked"):
            undone.add(id)
        elif cycle:
            relinked.update(_moved(base, loser, cycle))
        elif kind == "moved" or (clash and clash.trait & (Trait.PARENT | Trait.TWO_WAY)):
            relinked.add(id)
        elif kind == "twice":
            is_winners = id in winner and rules.unique(winner[id]) == rules.unique(loser.get(other) or winner[id])
            kept, given_up = (id, other) if is_winners and other in loser else (other, id)
            undone.add(given_up)
            if given_up not in base:
                namesakes[given_up] = kept
        elif clash and clash.trait & Trait.HOLDS and clash.kind != "order":
            was, won, lost = (
                {target for _, target in links_in(value)}
                for value in (clash.base, *((clash.ours, clash.theirs) if ours_win else (clash.theirs, clash.ours)))
            )
            for target in (lost - won - was) | ((won & was) - lost):
                (relinked if target in base and target in loser else undone).add(target)
    if namesakes:
        loser = {id: _using(part, namesakes) for id, part in loser.items()}
    return withdraw(base, loser, rules, undone, relinked) if undone or relinked else loser


def _using(part: Part, namesakes: dict[str, str]) -> Part:
    """What used the loser's variable or component uses the winner's."""
    if not any(target in namesakes for _, target in part.links):
        return part

    def use(key: str, target: str) -> object:
        return link(target if part.traits.get(key, 0) & Trait.HOLDS else namesakes.get(target, target))

    return part.with_fields(with_links(part.fields, use))


def _moved(base: Parts, side: Parts, ids: Sequence[str]) -> list[str]:
    changed = changed_ids(base, side)
    was, now = holders(base, changed), holders(side, changed)
    in_both = (id for id in ids if id in base and id in side)
    return [
        id for id in in_both if (was[id], base[id].targets(Trait.PARENT)) != (now[id], side[id].targets(Trait.PARENT))
    ]
