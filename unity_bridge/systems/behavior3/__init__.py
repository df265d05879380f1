"""Behavior3."""

from pyruntime.behavior3 import Behavior3Model, Plan
from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System
from unity_bridge.systems.behavior3.description import describe
from unity_bridge.systems.behavior3.items import facts, items
from unity_bridge.systems.behavior3.narration import TickNarrator


def _load_rules() -> object:
    from unity_bridge.systems.behavior3 import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.behavior3.format import read, recognises, write

    return Format(recognises, read, write)


SYSTEM: System[Behavior3Model] = System(
    "behavior3", Plan, describe, _load_rules, narrator=TickNarrator, own_format=_own_format, facts=facts, items=items
)
