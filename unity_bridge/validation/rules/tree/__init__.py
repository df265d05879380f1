"""The rules for behaviour trees."""

from unity_bridge.validation.rules.tree import services, structure, tasks

__all__ = ["services", "structure", "tasks"]
