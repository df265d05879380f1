"""The values of the variables for which each option is eligible, whatever the game sets."""

from collections.abc import Iterator
from functools import cached_property

from pyruntime.dialog import Dialog
from unity_bridge.structure.exploring.values import Box, overlap
from unity_bridge.structure.rules import analysis
from unity_bridge.systems.vars.boxes import Boxes
from unity_bridge.systems.vars.condition_rules import Conditions

_MAX_COMPARISONS = 300_000


@analysis
class Regions:
    def __init__(self, dialog: Dialog, found: Conditions) -> None:
        boxes = Boxes((use.condition for use in found.uses), found.variables)
        self._axes = boxes.axes
        self.boxes = [boxes.of(option.conditions) for option in dialog.options]
        """None for an option whose conditions are broken, which other rules report."""

    @cached_property
    def shadowed(self) -> list[tuple[int, list[int]]]:
        """Each option that is eligible only when an earlier one is, with those. It stops early in a huge dialog."""
        found: list[tuple[int, list[int]]] = []
        earlier: list[tuple[int, Box]] = []
        reach: Box | None = None  # The smallest box around the earlier options. Most options lie outside it.
        comparisons = 0
        for number, boxes in enumerate(self.boxes):
            left = boxes or []
            culprits: dict[int, None] = {}
            may_be_covered = reach is not None and any(overlap(box, reach) for box in left)
            for other, cover in earlier if may_be_covered else ():
                if not left:
                    break
                comparisons += len(left)
                if comparisons > _MAX_COMPARISONS:
                    return found
                if any(overlap(box, cover) for box in left):
                    left = [rest for box in left for rest in self._without(box, cover)]
                    culprits[other] = None
            if boxes and not left:
                found.append((number, list(culprits)))
                continue
            for box in boxes or ():
                earlier.append((number, box))
                reach = box if reach is None else {name: box[name] | reach[name] for name in box.keys() & reach.keys()}
        return found

    def _without(self, box: Box, cover: Box) -> Iterator[Box]:
        if not overlap(box, cover):
            yield box
            return
        for name, covered in cover.items():
            allowed = box.get(name, self._axes[name].usual)
            if allowed & ~covered:
                yield box | {name: allowed & ~covered}
            box = box | {name: allowed & covered}
