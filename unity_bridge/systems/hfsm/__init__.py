"""Behaviour HFSM: state machines."""

from pyruntime.hfsm import Layer, Plan
from unity_bridge.structure.system import System
from unity_bridge.systems.hfsm.description import describe
from unity_bridge.systems.hfsm.narration import MachineNarrator


def _load_rules() -> object:
    from unity_bridge.systems.hfsm import rules

    return rules


SYSTEM: System[Layer] = System("hfsm", Plan, describe, _load_rules, narrator=MachineNarrator)
