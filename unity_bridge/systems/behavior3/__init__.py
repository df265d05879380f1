"""Behavior3."""

from typing import TYPE_CHECKING

from pyruntime.behavior3 import Behavior3Model, Plan
from pyruntime.errors import StrPath
from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System
from unity_bridge.systems.behavior3.description import describe
from unity_bridge.systems.behavior3.items import facts, items
from unity_bridge.systems.behavior3.narration import TickNarrator

if TYPE_CHECKING:
    from unity_bridge.structure.edits import Edit
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.targets import Criteria


def _load_rules() -> object:
    from unity_bridge.systems.behavior3 import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.behavior3.format import read, recognises, write

    return Format(recognises, read, write)


def _apply(model: Behavior3Model, edit: "Edit") -> str | None:
    from unity_bridge.systems.behavior3.edits import Editor

    return Editor(model).apply(edit)


def _write_script(model: Behavior3Model, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.behavior3.script import write

    return write(model, path, lossy)


def _criteria() -> "type[Criteria]":
    from unity_bridge.systems.behavior3.targets import TickCriteria

    return TickCriteria


def _merge_rules() -> "MergeRules":
    from unity_bridge.systems.behavior3.merging import DocumentRules

    return DocumentRules()


def _explorer() -> "type[Explorer]":
    from unity_bridge.systems.behavior3.exploring import TickExplorer

    return TickExplorer


SYSTEM: System[Behavior3Model] = System(
    "behavior3",
    Plan,
    describe,
    _apply,
    _load_rules,
    _write_script,
    _criteria,
    _explorer,
    narrator=TickNarrator,
    own_format=_own_format,
    facts=facts,
    items=items,
    merge_rules=_merge_rules,
)
