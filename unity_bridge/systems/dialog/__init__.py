"""Behaviour Dialog."""

from pyruntime.dialog import Dialog, Plan
from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System
from unity_bridge.systems.dialog.description import describe, items
from unity_bridge.systems.dialog.narration import DialogNarrator


def _load_rules() -> object:
    from unity_bridge.systems.dialog import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.dialog.json.format import read, recognises, write

    return Format(recognises, read, write)


SYSTEM: System[Dialog] = System(
    "dialog", Plan, describe, _load_rules, narrator=DialogNarrator, own_format=_own_format, items=items
)
