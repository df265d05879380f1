"""What a dialog means to `merge`. The file holds its options inline, and each becomes a part of its own."""

from collections import Counter
from typing import Any, ClassVar

from pyruntime.dialog import Dialog, Input, TalkMultiple
from unity_bridge.structure.merging import Part, Parts, Trait, link
from unity_bridge.systems.vars.merging import CONDITIONS, LayerRules

_OPTION = {"conditions": CONDITIONS, "actions": Trait.HOLDS}


class DialogRules(LayerRules):
    traits: ClassVar = {
        Dialog: {"options": Trait.HOLDS | Trait.ROSTER},
        Input: {"options": Trait.GROWS, "actions": Trait.GROWS},
        TalkMultiple: {"entries": Trait.GROWS},
    }

    def lift(self, parts: Parts, model: Any, base: Parts | None) -> Parts:
        parts = super().lift(parts, model, base)
        dialog = parts[self.root]
        if isinstance(listed := dialog.fields.get("options"), list):
            options = [Part("option", option, _OPTION) for option in listed]
            ids = _ids(options, {id: part for id, part in (base or {}).items() if part.kind == "option"})
            parts[self.root] = dialog.with_fields(dialog.fields | {"options": list(map(link, ids))})
            parts |= zip(ids, options, strict=True)
        return parts

    def lower(self, parts: Parts) -> Parts:
        parts = super().lower(parts)
        dialog = parts[self.root]
        if options := [parts[id].fields for key, id in dialog.links if key == "options" and id in parts]:
            parts[self.root] = dialog.with_fields(dialog.fields | {"options": options})
        return {id: part for id, part in parts.items() if part.kind != "option"}


def _ids(options: list[Part], base: Parts) -> list[str]:
    """An option is the base's option with which it shares the most actions and conditions."""
    homes = {held: id for id, option in base.items() for held in option.targets(Trait.HOLDS)}
    shared = Counter(
        (at, homes[held]) for at, option in enumerate(options) for held in option.targets(Trait.HOLDS) if held in homes
    )
    # Of an option that has only swapped its actions for another's, the conditions say more.
    for at, option in enumerate(options):
        shared.update({(at, homes[held]): 1000 for held in option.targets(Trait.NEEDS) if held in homes})
    ids: dict[int, str] = {}
    free = dict(base)
    for (at, id), _ in shared.most_common():
        if at not in ids and id in free:
            ids[at] = id
            del free[id]
    following = dict(zip([None, *base], base, strict=False))
    taken = set(base)
    for at, option in enumerate(options):
        if at in ids:
            continue
        held, in_its_place = option.targets(Trait.HOLDS), following.get(ids.get(at - 1), "")
        if in_its_place in free and not (held and free[in_its_place].targets(Trait.HOLDS)):  # It was or is empty.
            ids[at] = in_its_place
            del free[in_its_place]
        else:
            ids[at] = f"option/{held[0] if held else 'empty'}"
            while ids[at] in taken:
                ids[at] += "+"
            taken.add(ids[at])
    return [ids[at] for at in range(len(options))]
