"""Behaviour HFSM: state machines."""

from typing import TYPE_CHECKING

from pyruntime.errors import StrPath
from pyruntime.hfsm import Layer, Plan
from unity_bridge.structure.system import System
from unity_bridge.systems.hfsm.description import describe
from unity_bridge.systems.hfsm.narration import MachineNarrator

if TYPE_CHECKING:
    from unity_bridge.live.playback import LivePlan
    from unity_bridge.structure.edits import Edit
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.samples import Generator
    from unity_bridge.structure.targets import Criteria


def _load_rules() -> object:
    from unity_bridge.systems.hfsm import rules

    return rules


def _apply(model: Layer, edit: "Edit") -> str | None:
    from unity_bridge.systems.hfsm.edits import Editor

    return Editor(model).apply(edit)


def _write_script(model: Layer, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.hfsm.script import write

    return write(model, path, lossy)


def _live_plan() -> "type[LivePlan]":
    from unity_bridge.systems.hfsm.live import LiveMachine

    return LiveMachine


def _generator() -> "type[Generator]":
    from unity_bridge.systems.hfsm.generator import MachineGenerator

    return MachineGenerator


def _criteria() -> "type[Criteria]":
    from unity_bridge.systems.hfsm.targets import MachineCriteria

    return MachineCriteria


def _merge_rules() -> "MergeRules":
    from unity_bridge.systems.hfsm.merging import MachineRules

    return MachineRules()


def _explorer() -> "type[Explorer]":
    from unity_bridge.systems.hfsm.exploring import MachineExplorer

    return MachineExplorer


SYSTEM: System[Layer] = System(
    "hfsm",
    Plan,
    describe,
    _apply,
    _load_rules,
    _write_script,
    _criteria,
    _explorer,
    narrator=MachineNarrator,
    live_plan=_live_plan,
    generator=_generator,
    merge_rules=_merge_rules,
)
