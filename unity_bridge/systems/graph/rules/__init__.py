"""The rules for Behaviour Graph assets."""

from unity_bridge.systems.graph.rules import links, structure, tasks, values
from unity_bridge.systems.vars import condition_rules, variable_rules

__all__ = ["condition_rules", "links", "structure", "tasks", "values", "variable_rules"]
