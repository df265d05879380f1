"""Finds what is wrong with files. These names are all that a rule needs."""

from unity_bridge.validation.findings import Diagnostic, Finding, Fix, Place, Severity, at, at_json, at_line
from unity_bridge.validation.registry import Rule, analysis, rule
from unity_bridge.validation.site import Site

__all__ = [
    "Diagnostic", "Finding", "Fix", "Place", "Rule", "Severity", "Site", "analysis", "at", "at_json", "at_line", "rule",
]  # fmt: skip
