"""The rules for state machines."""

from unity_bridge.validation.rules.hfsm import nodes, structure, transitions

__all__ = ["nodes", "structure", "transitions"]
