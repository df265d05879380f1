"""The rules for every Unity text file, whatever package it belongs to."""

from unity_bridge.validation.rules.unity import fields, files, references, subassets

__all__ = ["fields", "files", "references", "subassets"]
