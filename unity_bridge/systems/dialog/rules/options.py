"""Options that can never play, and states in which none can."""

import json
from collections.abc import Iterator

from pyruntime.dialog import Dialog
from pyruntime.vars.variables import values_to_json
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.dialog.rules.actions import writes_of
from unity_bridge.systems.dialog.rules.regions import Regions
from unity_bridge.systems.dialog.rules.walk import Walk
from unity_bridge.systems.vars.condition_rules import Conditions


@rule("DLG010", "impossible-option", Severity.WARNING)
def impossible_option(dialog: Dialog, regions: Regions) -> Iterator[Finding]:
    """An option's conditions contradict each other, so it can never play, whatever the game sets."""
    for number, boxes in enumerate(regions.boxes):
        if boxes == []:
            message = f"option {number} can never play, since its conditions cannot all hold"
            yield Finding(at(dialog, "options", number), message, "correct the conditions, or delete the option")


@rule("DLG011", "shadowed-option", Severity.NOTE)
def shadowed_option(dialog: Dialog, regions: Regions) -> Iterator[Finding]:
    """Whenever an option is eligible an earlier one is too, so it never plays in a game that picks the first.

    The package leaves the picking to the game. The search stops after 300,000 comparisons of similar options.
    """
    for number, culprits in regions.shadowed:
        earlier = " or ".join(map(str, [*culprits[:8], "another"] if len(culprits) > 8 else culprits))
        message = f"option {number} never plays, since option {earlier} is always eligible before it"
        yield Finding(at(dialog, "options", number), message, "move it up, or narrow the earlier conditions")


@rule("DLG012", "unreached-option", Severity.NOTE)
def unreached_option(dialog: Dialog, regions: Regions, walk: Walk) -> Iterator[Finding]:
    """No series of answers leads to an option, so it plays only if the game sets a variable.

    The rule skips a dialog with actions of the project's own, or with tens of thousands of states.
    """
    explained = walk.played | {number for number, _ in regions.shadowed}
    for number, boxes in enumerate(regions.boxes) if walk.is_complete else ():
        if boxes and number not in explained:
            message = f"option {number} never plays, unless the game sets a variable"
            yield Finding(at(dialog, "options", number), message, "lead to it from another option, or delete it")


@rule("DLG013", "silent-state", Severity.NOTE)
def silent_state(dialog: Dialog, found: Conditions, walk: Walk) -> Iterator[Finding]:
    """A dialog can get to a state in which no option is eligible, so the character has nothing to say."""
    if walk.silence is not None:
        values, tested = values_to_json(walk.silence), dict.fromkeys(use.name for use in found.uses)
        state = ", ".join(f"{name} = {json.dumps(values.get(name), ensure_ascii=False)}" for name in list(tested)[:8])
        message = f"no option is eligible when {state}" if state else "no option is eligible"
        yield Finding(at(dialog, "options"), message, "add a last option with no conditions")


@rule("DLG014", "tested-but-never-set", Severity.NOTE)
def tested_but_never_set(dialog: Dialog, found: Conditions, walk: Walk) -> Iterator[Finding]:
    """A dialog tests a variable that none of its actions sets, so it keeps its value unless the game sets it."""
    unset = {use.name for use in found.uses} - {write.name for write in writes_of(dialog)}
    for name, value in found.variables.items() if walk.knows_all_actions else ():
        if name in unset:
            yield Finding(at(value), f"{name!r} is tested, but no action sets it", "set it, here or in the game")
