"""The rules for dialogs."""

from unity_bridge.systems.dialog.rules import actions, files, options
from unity_bridge.systems.vars import condition_rules, variable_rules

__all__ = ["actions", "condition_rules", "files", "options", "variable_rules"]
