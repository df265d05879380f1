"""The rules for state machines."""

from unity_bridge.systems.hfsm.rules import nodes, structure, transitions
from unity_bridge.systems.vars import condition_rules, variable_rules

__all__ = ["condition_rules", "nodes", "structure", "transitions", "variable_rules"]
