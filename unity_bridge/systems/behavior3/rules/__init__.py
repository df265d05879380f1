"""The rules for Behavior3 files."""

from unity_bridge.systems.behavior3.rules import links, settings

__all__ = ["links", "settings"]
