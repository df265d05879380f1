"""The rules for every Unity text file, whatever package it belongs to."""

from unity_bridge.validation.rules import commits, components, endings, fields, files, references, subassets

__all__ = ["commits", "components", "endings", "fields", "files", "references", "subassets"]
