"""Behaviour Tree."""

from pyruntime.tree import Plan, Tree
from unity_bridge.structure.system import System
from unity_bridge.systems.tree.description import describe
from unity_bridge.systems.tree.narration import TreeNarrator


def _load_rules() -> object:
    from unity_bridge.systems.tree import rules

    return rules


SYSTEM: System[Tree] = System("tree", Plan, describe, _load_rules, narrator=TreeNarrator)
