"""Behaviour HFSM: state machines."""

from typing import Any

from unity_bridge.structure.system import System


def _load_rules() -> object:
    from unity_bridge.systems.hfsm import rules

    return rules


SYSTEM: System[Any] = System("hfsm", _load_rules)
