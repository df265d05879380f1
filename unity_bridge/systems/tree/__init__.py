"""Behaviour Tree."""

from typing import TYPE_CHECKING

from pyruntime.errors import StrPath
from pyruntime.tree import Plan, Tree
from unity_bridge.structure.system import System
from unity_bridge.systems.tree.description import describe
from unity_bridge.systems.tree.narration import TreeNarrator

if TYPE_CHECKING:
    from unity_bridge.live.playback import LivePlan
    from unity_bridge.structure.edits import Edit
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.samples import Generator
    from unity_bridge.structure.targets import Criteria


def _load_rules() -> object:
    from unity_bridge.systems.tree import rules

    return rules


def _apply(model: Tree, edit: "Edit") -> str | None:
    from unity_bridge.systems.tree.edits import Editor

    return Editor(model).apply(edit)


def _write_script(model: Tree, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.tree.script import write

    return write(model, path, lossy)


def _live_plan() -> "type[LivePlan]":
    from unity_bridge.systems.tree.live import LiveTree

    return LiveTree


def _generator() -> "type[Generator]":
    from unity_bridge.systems.tree.generator import TreeGenerator

    return TreeGenerator


def _criteria() -> "type[Criteria]":
    from unity_bridge.systems.tree.targets import TreeCriteria

    return TreeCriteria


def _merge_rules() -> "MergeRules":
    from unity_bridge.systems.tree.merging import TreeRules

    return TreeRules()


def _explorer() -> "type[Explorer]":
    from unity_bridge.systems.tree.exploring import TreeExplorer

    return TreeExplorer


SYSTEM: System[Tree] = System(
    "tree",
    Plan,
    describe,
    _apply,
    _load_rules,
    _write_script,
    _criteria,
    _explorer,
    narrator=TreeNarrator,
    live_plan=_live_plan,
    generator=_generator,
    merge_rules=_merge_rules,
)
