"""Behaviour Tree."""

from typing import Any

from unity_bridge.structure.system import System


def _load_rules() -> object:
    from unity_bridge.systems.tree import rules

    return rules


SYSTEM: System[Any] = System("tree", _load_rules)
