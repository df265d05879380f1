"""Behavior3."""

from typing import Any

from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System


def _load_rules() -> object:
    from unity_bridge.systems.behavior3 import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.behavior3.format import read, recognises, write

    return Format(recognises, read, write)


SYSTEM: System[Any] = System("behavior3", _load_rules, own_format=_own_format)
