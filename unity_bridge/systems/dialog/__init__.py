"""Behaviour Dialog."""

from typing import TYPE_CHECKING

from pyruntime.dialog import Dialog, Plan
from unity_bridge.structure.lazy import LazyPackage
from unity_bridge.structure.system import System
from unity_bridge.systems.dialog.description import describe, items
from unity_bridge.systems.dialog.narration import DialogNarrator

if TYPE_CHECKING:
    from unity_bridge.systems import dialog as parts
    from unity_bridge.systems.dialog import (  # noqa: F401
        edits,
        exploring,
        generator,
        json,
        live,
        merging,
        playing,
        rules,
        script,
        targets,
    )
else:
    parts = LazyPackage(__name__)

SYSTEM: System[Dialog] = System(
    "dialog",
    Plan,
    describe,
    editor=lambda model, project: parts.edits.Editor(model, describe, project),
    load_rules=lambda: parts.rules,
    write_script=lambda model, path, lossy: parts.script.write(model, path, lossy),
    criteria=lambda: parts.targets.DialogCriteria,
    explorer=lambda: parts.exploring.DialogExplorer,
    merge_rules=lambda: parts.merging.DialogRules(),
    live_plan=lambda: parts.live.LiveDialog,
    generator=lambda: parts.generator.DialogGenerator,
    controls=lambda: parts.playing.DialogControls,
    narrator=DialogNarrator,
    own_format=lambda: parts.json.FORMAT,
    items=items,
)
