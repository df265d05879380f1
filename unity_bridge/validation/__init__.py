"""Finds what is wrong with files. These names are all that a rule needs."""

from unity_bridge.structure.rules.declaring import Rule, analysis, rule
from unity_bridge.structure.rules.findings import Diagnostic, Finding, Fix, Place, Severity, at, at_json, at_line
from unity_bridge.structure.rules.site import Site

__all__ = [
    "Diagnostic", "Finding", "Fix", "Place", "Rule", "Severity", "Site", "analysis", "at", "at_json", "at_line", "rule",
]  # fmt: skip
