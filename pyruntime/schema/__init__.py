"""How a serialized C# class is declared. One declaration drives reading, writing, JSON, rules and diffs."""

from pyruntime.schema.asset import Asset, links
from pyruntime.schema.engine import Color, Rect, Vector2, Vector3
from pyruntime.schema.kinds import AssetRef, Double, Long
from pyruntime.schema.records import Field, Record, Script, Serialized, Struct, added_fields, field
from pyruntime.schema.snapshot import IsGone, MissingScriptError, MissingScripts, Stubs, snapshot

__all__ = [
    "Asset", "AssetRef", "Color", "Double", "Field", "IsGone", "Long", "MissingScriptError", "MissingScripts", "Record",
    "Rect", "Script", "Serialized", "Struct", "Stubs", "Vector2", "Vector3", "added_fields", "field", "links",
    "snapshot",
]  # fmt: skip
