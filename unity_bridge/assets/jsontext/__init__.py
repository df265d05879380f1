"""JSON as text: `parse_json` reads it and finds each value, and `editing` rewrites only what changed."""

from unity_bridge.project.json_document import JsonDocument, parse_json

__all__ = ["JsonDocument", "parse_json"]
