"""The rules for every Unity text file, whatever package it belongs to."""

from unity_bridge.validation.rules.unity import components, fields, files, references, subassets

__all__ = ["components", "fields", "files", "references", "subassets"]
