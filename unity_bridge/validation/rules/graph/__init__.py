"""The rules for Behaviour Graph assets."""

from unity_bridge.validation.rules.graph import links, structure, tasks, values

__all__ = ["links", "structure", "tasks", "values"]
