"""Behaviour Dialog."""

from typing import Any

from unity_bridge.assets.formats import Format
from unity_bridge.structure.system import System


def _load_rules() -> object:
    from unity_bridge.systems.dialog import rules

    return rules


def _own_format() -> Format:
    from unity_bridge.systems.dialog.json.format import read, recognises, write

    return Format(recognises, read, write)


SYSTEM: System[Any] = System("dialog", _load_rules, own_format=_own_format)
