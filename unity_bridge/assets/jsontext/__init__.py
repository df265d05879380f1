"""JSON as text: `document` reads it and knows where each value is, and `editing` rewrites only what changed."""

from unity_bridge.assets.jsontext.document import JsonDocument, parse_json

__all__ = ["JsonDocument", "parse_json"]
