"""Behavior3."""

from typing import TYPE_CHECKING

from pyruntime.behavior3 import Behavior3Model, Plan
from unity_bridge.structure.lazy import LazyPackage
from unity_bridge.structure.system import System
from unity_bridge.systems.behavior3.description import describe
from unity_bridge.systems.behavior3.items import facts, items
from unity_bridge.systems.behavior3.narration import TickNarrator

if TYPE_CHECKING:
    from unity_bridge.systems import behavior3 as parts
    from unity_bridge.systems.behavior3 import edits, exploring, format, merging, playing, rules, script, targets  # noqa: F401
else:
    parts = LazyPackage(__name__)

SYSTEM: System[Behavior3Model] = System(
    "behavior3",
    Plan,
    describe,
    editor=lambda model, project: parts.edits.Editor(model),
    load_rules=lambda: parts.rules,
    write_script=lambda model, path, lossy: parts.script.write(model, path, lossy),
    criteria=lambda: parts.targets.TickCriteria,
    explorer=lambda: parts.exploring.TickExplorer,
    merge_rules=lambda: parts.merging.DocumentRules(),
    controls=lambda: parts.playing.TickControls,
    narrator=TickNarrator,
    own_format=lambda: parts.format.FORMAT,
    facts=facts,
    items=items,
)
