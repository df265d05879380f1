"""The rules for behaviour trees."""

from unity_bridge.systems.tree.rules import services, structure, tasks
from unity_bridge.systems.vars import condition_rules, variable_rules

__all__ = ["condition_rules", "services", "structure", "tasks", "variable_rules"]
