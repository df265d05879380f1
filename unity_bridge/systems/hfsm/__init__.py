"""Behaviour HFSM: state machines."""

from typing import TYPE_CHECKING

from pyruntime.hfsm import Layer, Plan
from unity_bridge.structure.lazy import LazyPackage
from unity_bridge.structure.system import System
from unity_bridge.systems.hfsm.description import describe
from unity_bridge.systems.hfsm.narration import MachineNarrator

if TYPE_CHECKING:
    from unity_bridge.systems import hfsm as parts
    from unity_bridge.systems.hfsm import edits, exploring, generator, live, merging, playing, rules, script, targets  # noqa: F401
else:
    parts = LazyPackage(__name__)

SYSTEM: System[Layer] = System(
    "hfsm",
    Plan,
    describe,
    editor=lambda model, project: parts.edits.Editor(model, describe, project),
    load_rules=lambda: parts.rules,
    write_script=lambda model, path, lossy: parts.script.write(model, path, lossy),
    criteria=lambda: parts.targets.MachineCriteria,
    explorer=lambda: parts.exploring.MachineExplorer,
    merge_rules=lambda: parts.merging.MachineRules(),
    live_plan=lambda: parts.live.LiveMachine,
    generator=lambda: parts.generator.MachineGenerator,
    controls=lambda: parts.playing.MachineControls,
    narrator=MachineNarrator,
)
