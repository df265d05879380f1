"""Behaviour Tree."""

from typing import TYPE_CHECKING

from pyruntime.tree import Plan, Tree
from unity_bridge.structure.lazy import LazyPackage
from unity_bridge.structure.system import System
from unity_bridge.systems.tree.description import describe
from unity_bridge.systems.tree.narration import TreeNarrator

if TYPE_CHECKING:
    from unity_bridge.systems import tree as parts
    from unity_bridge.systems.tree import edits, exploring, generator, live, merging, rules, script, targets  # noqa: F401
else:
    parts = LazyPackage(__name__)

SYSTEM: System[Tree] = System(
    "tree",
    Plan,
    describe,
    editor=lambda model, project: parts.edits.Editor(model, describe, project),
    load_rules=lambda: parts.rules,
    write_script=lambda model, path, lossy: parts.script.write(model, path, lossy),
    criteria=lambda: parts.targets.TreeCriteria,
    explorer=lambda: parts.exploring.TreeExplorer,
    merge_rules=lambda: parts.merging.TreeRules(),
    live_plan=lambda: parts.live.LiveTree,
    generator=lambda: parts.generator.TreeGenerator,
    narrator=TreeNarrator,
)
