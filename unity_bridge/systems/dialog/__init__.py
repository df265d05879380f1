"""Behaviour Dialog."""

from typing import TYPE_CHECKING

from pyruntime.dialog import Dialog, Plan
from pyruntime.errors import StrPath
from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System
from unity_bridge.systems.dialog.description import describe, items
from unity_bridge.systems.dialog.narration import DialogNarrator

if TYPE_CHECKING:
    from unity_bridge.live.playback import LivePlan
    from unity_bridge.structure.edits import Edit
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.samples import Generator
    from unity_bridge.structure.targets import Criteria


def _load_rules() -> object:
    from unity_bridge.systems.dialog import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.dialog.json.format import read, recognises, write

    return Format(recognises, read, write)


def _apply(model: Dialog, edit: "Edit") -> str | None:
    from unity_bridge.systems.dialog.edits import Editor

    return Editor(model).apply(edit)


def _write_script(model: Dialog, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.dialog.script import write

    return write(model, path, lossy)


def _live_plan() -> "type[LivePlan]":
    from unity_bridge.systems.dialog.live import LiveDialog

    return LiveDialog


def _generator() -> "type[Generator]":
    from unity_bridge.systems.dialog.generator import DialogGenerator

    return DialogGenerator


def _criteria() -> "type[Criteria]":
    from unity_bridge.systems.dialog.targets import DialogCriteria

    return DialogCriteria


def _merge_rules() -> "MergeRules":
    from unity_bridge.systems.dialog.merging import DialogRules

    return DialogRules()


def _explorer() -> "type[Explorer]":
    from unity_bridge.systems.dialog.exploring import DialogExplorer

    return DialogExplorer


SYSTEM: System[Dialog] = System(
    "dialog",
    Plan,
    describe,
    _apply,
    _load_rules,
    _write_script,
    _criteria,
    _explorer,
    narrator=DialogNarrator,
    own_format=_own_format,
    items=items,
    live_plan=_live_plan,
    generator=_generator,
    merge_rules=_merge_rules,
)
