"""These names are all that a rule needs."""

from unity_bridge.structure.rules.declaring import analysis, rule
from unity_bridge.structure.rules.findings import Finding, Fix, Place, Severity, at, at_json, at_line
from unity_bridge.structure.rules.site import Site

__all__ = ["Finding", "Fix", "Place", "Severity", "Site", "analysis", "at", "at_json", "at_line", "rule"]
