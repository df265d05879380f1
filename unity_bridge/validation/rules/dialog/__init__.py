"""The rules for dialogs."""

from unity_bridge.validation.rules.dialog import actions, files, options

__all__ = ["actions", "files", "options"]
