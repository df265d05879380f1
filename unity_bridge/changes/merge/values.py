"""The three-way merge of one part's fields. None stands for a value that a version lacks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Literal, NamedTuple

from unity_bridge.changes.list_keys import is_reordered
from unity_bridge.changes.merge.lists import Items, has_distinct, identify
from unity_bridge.changes.merge.order import merge_order
from unity_bridge.structure.merging import Knot, Trait, Traits, target_of
from unity_bridge.unityyaml.values import RepeatedKey, mapping_of

Path = tuple[Hashable, ...]


class Clash(NamedTuple):
    path: Path
    trait: Trait
    base: Any
    ours: Any
    theirs: Any
    kind: Literal["value", "order", "insertion", "knot"] = "value"


class FieldMerge:
    """Where the sides clash, it takes the winner's value and notes the clash."""

    def __init__(self, traits: Traits, knots: Iterable[Knot] = (), *, ours_win: bool) -> None:
        self._traits, self._ours_win = traits, ours_win
        self.clashes: list[Clash] = []
        self._tied: set[Path] = set()
        for knot in knots:
            self.clashes.append(Clash((knot.words,), Trait.NONE, None, None, None, "knot"))
            self._tied.update(knot.paths)
        self._above_tied = {path[:length] for path in self._tied for length in range(len(path))}

    def value(self, base: Any, ours: Any, theirs: Any, path: Path = (), trait: Trait = Trait.NONE) -> Any:
        if path in self._tied:
            return ours if self._ours_win else theirs
        if ours == theirs:
            return ours
        if base in (ours, theirs) and not (path in self._above_tied and type(ours) is type(theirs)):
            return theirs if base == ours else ours
        if isinstance(ours, dict) and isinstance(theirs, dict) and isinstance(base, dict | None):
            if not any(_is_whole(value, path) for value in (base or {}, ours, theirs)):
                return self._map(base or {}, ours, theirs, path, trait)
        elif isinstance(ours, list) and isinstance(theirs, list):
            if isinstance(base, list):
                return self._list(base, ours, theirs, path, trait)
            if base is None and trait & (Trait.ROSTER | Trait.UNORDERED):
                return self._list([], ours, theirs, path, trait)
        return self._settle(Clash(path, trait, base, ours, theirs))

    def _settle(self, clash: Clash) -> Any:
        if clash.trait & Trait.COSMETIC:  # Either will do. The choice does not depend on who merges.
            return max(clash.ours, clash.theirs, key=lambda value: (target_of(value) != "0", repr(value)))
        self.clashes.append(clash)
        return clash.ours if self._ours_win else clash.theirs

    def _map(self, base: Items, ours: Items, theirs: Items, path: Path, trait: Trait) -> Any:
        if any(type(key) is RepeatedKey for side in (base, ours, theirs) for key in side):
            old, our, their = ([{str(key): value} for key, value in side.items()] for side in (base, ours, theirs))
            return mapping_of(pair for entry in self.value(old, our, their, path) for pair in entry.items())
        merged = {}
        for key in ours | theirs:
            # Under `properties`, a key is the user's own, whatever it is called.
            own = Trait.NONE if "properties" in path else self._traits.get(str(key), Trait.NONE)
            value = self.value(
                base.get(key), ours.get(key), theirs.get(key), (*path, key), own | trait & Trait.COSMETIC
            )
            if value is not None:
                merged[key] = value
        for keys in _parallel_lists(base, ours, theirs):
            if len({len(merged[key]) for key in keys}) > 1 and not any(key in self._traits for key in keys):
                self.clashes.append(Clash((" and ".join(map(str, keys)),), Trait.NONE, None, None, None, "knot"))
                merged |= {key: (ours if self._ours_win else theirs)[key] for key in keys}
        if trait & Trait.COSMETIC:  # A node goes where one side put it, and not to a third place.
            places = ({axis: side[axis] for axis in "xy" if axis in side} for side in (base, ours, theirs))
            was, mine, other = places
            if was not in (mine, other):
                merged |= self._settle(Clash(path, trait, was, mine, other))
        return {key: merged[key] for key in merge_order([*base], [*ours], [*theirs], merged, ours_win=True).items}

    def _list(self, base: list[Any], ours: list[Any], theirs: list[Any], path: Path, trait: Trait) -> Any:
        whole = Clash(path, trait, base, ours, theirs)
        is_unordered = bool(trait & Trait.UNORDERED)
        (was, mine, other), has_keys, name_keys = identify(base, ours, theirs, is_unordered=is_unordered)
        if trait & Trait.FORMULA and not (was and was.keys() <= mine.keys() & other.keys()):
            return self._settle(whole)
        is_loose, is_plain = trait & (Trait.ROSTER | Trait.UNORDERED), not trait & ~Trait.GROWS
        for one, rival in (mine, other), (other, mine):
            if not is_loose and _moves_a_replaced_item(was, one, rival):
                return self._settle(whole)
            if is_plain and _replaces_a_removed_item(was, one, rival, has_keys=has_keys):
                return self._settle(whole)
        earlier, merged = len(self.clashes), {}
        for key in mine | other:
            value = self.value(was.get(key), mine.get(key), other.get(key), (*path, key), trait & Trait.COSMETIC)
            if value is not None:
                merged[key] = value
        order = merge_order([*was], [*mine], [*other], merged, ours_win=self._ours_win or is_unordered)
        if order.is_disputed and not is_unordered:
            self.clashes.append(whole._replace(kind="order"))
        for our_keys, their_keys, is_replacement in () if is_loose else order.rivals:
            if is_replacement or not (has_keys or trait & Trait.GROWS):
                rivals = [mine[key] for key in our_keys], [other[key] for key in their_keys]
                self.clashes.append(Clash(path, trait, [], *rivals, "insertion"))
                for key in their_keys if self._ours_win else our_keys:
                    del merged[key]
        items = [merged[key] for key in order.items if key in merged]
        if not all(has_distinct(items, key) for key in name_keys):
            del self.clashes[earlier:]
            return self._settle(whole)
        return items


def _parallel_lists(*versions: Items) -> list[list[Hashable]]:
    """The lists that grow and shrink in step on both sides, as a dictionary's keys and values do."""
    by_lengths = defaultdict(list)
    for key in versions[0]:
        if all(isinstance(version.get(key), list) for version in versions):
            by_lengths[tuple(len(version[key]) for version in versions)].append(key)
    return [keys for (base, *sides), keys in by_lengths.items() if base not in sides]


def _is_whole(value: dict[str, Any], path: Path) -> bool:
    """Half of one reference or rotation and half of another make one that nobody chose."""
    is_rotation = value.keys() == set("xyzw") and any("rotation" in str(step).lower() for step in path)
    return is_rotation or ("fileID" in value and bool(path))


def _replaces_a_removed_item(base: Items, replacer: Items, remover: Items, *, has_keys: bool) -> bool:
    """Then one side has edited a slot that the other has done away with."""
    if not has_keys:  # An item that was both moved and edited passes for a new one, wherever it now is.
        return bool(base.keys() - replacer.keys() - remover.keys() and replacer.keys() - base.keys() - remover.keys())
    replacements, rivals = _replacements(base, replacer), _replacements(base, remover)
    return any(not replacements[key] <= remover.keys() for key in replacements.keys() - remover.keys() - rivals.keys())


def _replacements(base: Items, side: Items) -> dict[Hashable, set[Hashable]]:
    """For each item that the side lacks, the new ones that stand in its place, if there are any."""
    gone, new = _by_gap(base, side), _by_gap(side, base)
    return {key: new[gap] for gap in gone.keys() & new.keys() for key in gone[gap]}


def _by_gap(items: Items, others: Items) -> dict[Hashable, set[Hashable]]:
    """The items that `others` lacks, by the last shared one before them."""
    found, last = defaultdict(set), None
    for key in items:
        if key in others:
            last = key
        else:
            found[last].add(key)
    return dict(found)


def _moves_a_replaced_item(base: Items, mover: Any, replacer: Items) -> bool:
    """Then it is unclear which slot the replacement is for."""
    if not replacer.keys() - base.keys() or not base.keys() - replacer.keys():
        return False
    was: Any = base
    return is_reordered(was, mover) and not is_reordered({key: 0 for key in was if key in replacer}, mover)
