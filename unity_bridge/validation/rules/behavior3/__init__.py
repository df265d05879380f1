"""The rules for Behavior3 files."""

from unity_bridge.validation.rules.behavior3 import links, settings

__all__ = ["links", "settings"]
