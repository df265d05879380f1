"""Merges the order of a list whose items have been identified."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

KeyT = TypeVar("KeyT", bound=Hashable)

_MOST_ITEMS_TO_COMPARE = 1500  # Each is compared with each.
_FIRST, _LAST = object(), object()


class Run(NamedTuple, Generic[KeyT]):
    """Items that one side put next to each other, between two positions of the base."""

    after: int
    before: int
    items: list[KeyT]


class Order(NamedTuple, Generic[KeyT]):
    items: list[KeyT]
    is_disputed: bool
    """Whether no order agrees with both sides. It is then the winner's."""
    rivals: list[tuple[list[KeyT], list[KeyT], bool]]
    """What ours and theirs put in one place, and whether each put it in place of the same item."""


def merge_order(
    base: Sequence[KeyT], ours: Sequence[KeyT], theirs: Sequence[KeyT], kept: Collection[KeyT], *, ours_win: bool
) -> Order[KeyT]:
    """Puts the `kept` items in order. Where both sides insert, ours come first."""
    positions, in_both = {key: at for at, key in enumerate(base)}, set(ours) & set(theirs)
    fixed = {key for key in base if key in in_both and key in kept}
    was, mine, other = ([key for key in side if key in fixed] for side in (base, ours, theirs))
    frame = other if mine == was else mine if other in (was, mine) else _both_reorderings(was, mine, other)
    is_disputed = frame is None
    if frame is None:
        frame = mine if ours_win else other
    our_runs, their_runs = (_runs(side, positions, fixed, kept) for side in (ours, theirs))
    our_places, their_places = (
        {key: gap for gap, runs in side.items() for run in runs for key in run.items} for side in (our_runs, their_runs)
    )
    for key in our_places.keys() & their_places.keys():
        if our_places[key] != their_places[key]:
            is_disputed = True
            for run in their_runs[their_places[key]] if ours_win else our_runs[our_places[key]]:
                run.items[:] = [item for item in run.items if item != key]
    items: list[KeyT] = []
    rivals: list[tuple[list[KeyT], list[KeyT], bool]] = []

    def fill(gap: Hashable) -> None:
        if gap in our_runs or gap in their_runs:
            items.extend(_interleaved(our_runs[gap], their_runs[gap], in_both))
            rivals.extend(_rivals(our_runs[gap], their_runs[gap], positions, in_both))

    fill(_FIRST)
    for key in frame:
        items.append(key)
        fill(key)
    fill(_LAST)
    return Order(items, is_disputed, rivals)


def _both_reorderings(base: list[KeyT], ours: list[KeyT], theirs: list[KeyT]) -> list[KeyT] | None:
    """The order in which two items have changed places just if a side has made them, if there is such an order."""
    moved = [at for at, key in enumerate(base) if not key == ours[at] == theirs[at]]
    start, end = moved[0], moved[-1] + 1
    if end - start > _MOST_ITEMS_TO_COMPARE:
        return None
    mine, other = ({key: at for at, key in enumerate(side)} for side in (ours, theirs))
    window = base[start:end]
    ranks = list(range(len(window)))
    for first, key in enumerate(window):
        for second in range(first + 1, len(window)):
            if mine[window[second]] < mine[key] or other[window[second]] < other[key]:
                ranks[first] += 1
                ranks[second] -= 1
    by_rank = dict(zip(ranks, window, strict=True))
    if len(by_rank) < len(window):
        return None
    return [*base[:start], *(by_rank[rank] for rank in range(len(window))), *base[end:]]


def _runs(
    side: Sequence[KeyT], positions: dict[KeyT, int], fixed: set[KeyT], kept: Collection[KeyT]
) -> dict[Hashable, list[Run[KeyT]]]:
    """By the fixed item that they follow. What a side appends stays at the end, whatever the other side moves."""
    runs: dict[Hashable, list[Run[KeyT]]] = defaultdict(list)
    gap: Hashable = _FIRST
    after, pending = -1, list[KeyT]()
    for key in side:
        if key in kept and key not in fixed:
            pending.append(key)
        elif key in positions:
            if pending:
                runs[gap].append(Run(after, positions[key], pending))
            after, pending, gap = positions[key], [], key if key in fixed else gap
    if pending:
        runs[gap].append(Run(after, len(positions), pending))
    if gap in runs:
        runs[_LAST] = runs.pop(gap)
    return runs


def _interleaved(ours: list[Run[KeyT]], theirs: list[Run[KeyT]], in_both: set[KeyT]) -> list[KeyT]:
    """A run that replaces items stands where they stood. An item that both sides have is listed once."""

    def placed(runs: list[Run[KeyT]]) -> list[tuple[float, KeyT]]:
        return [(run.after + (1 if run.before > run.after + 1 else 0.5), key) for run in runs for key in run.items]

    mine, other = placed(ours)[::-1], placed(theirs)[::-1]
    joined: dict[KeyT, None] = {}
    while mine and other:
        waits = (
            mine[-1][1] in in_both and mine[-1][1] not in joined,
            other[-1][1] in in_both and other[-1][1] not in joined,
        )
        is_our_turn = waits[1] if any(waits) else mine[-1][0] <= other[-1][0]
        joined.setdefault((mine if is_our_turn else other).pop()[1])
    return list(joined | {key: None for _, key in reversed(mine or other)})


def _rivals(
    ours: list[Run[KeyT]], theirs: list[Run[KeyT]], positions: dict[KeyT, int], in_both: set[KeyT]
) -> list[tuple[list[KeyT], list[KeyT], bool]]:
    found = []
    for one in ours:
        for other in theirs:
            overlap = min(one.before, other.before) - max(one.after, other.after)
            mine, others = (
                [key for key in run.items if key not in in_both and key not in positions] for run in (one, other)
            )
            # Next to a replaced item, it is clear which comes first.
            if mine and others and (overlap > 1 or (one.after, one.before) == (other.after, other.before)):
                found.append((mine, others, overlap > 1))
    return found
