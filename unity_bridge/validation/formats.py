"""Findings as CI servers take them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from unity_bridge import files
from unity_bridge.structure.rules.findings import Diagnostic, Severity
from unity_bridge.validation.catalogue import all_rules
from unity_bridge.validation.junit import JUnitCase, junit_xml

_DATA_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _DATA_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def github(findings: Sequence[Diagnostic]) -> str:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request."""
    lines = []
    for entry in findings:
        path = _in_checkout(entry.path).as_posix()
        named = {"file": path, "line": entry.line, "col": entry.column, "title": f"{entry.code} {entry.name}"}
        properties = ",".join(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in named.items())
        level = "notice" if entry.severity == Severity.NOTE else entry.severity
        # The job's log shows only the message, so that has the place too.
        lines.append(f"::{level} {properties}::" + f"{entry}\nhelp: {entry.help}".translate(_DATA_ESCAPES))
    return "\n".join(lines)


def sarif(findings: Sequence[Diagnostic]) -> dict[str, Any]:
    from importlib.metadata import version

    codes = {entry.code for entry in findings}
    rules = [rule for rule in all_rules() if rule.code in codes]
    indexes = {rule.code: index for index, rule in enumerate(rules)}
    descriptors = [
        {
            "id": rule.code,
            "name": rule.name,
            "shortDescription": {"text": _message_string(rule.summary)},
            "fullDescription": {"text": _message_string(rule.documentation)},
            "help": dict.fromkeys(("text", "markdown"), _message_string(rule.documentation)),
            "defaultConfiguration": {"level": rule.severity.value},
        }
        for rule in rules
    ]
    run = {
        "tool": {"driver": {"name": "unity-bridge", "version": version("unity-bridge"), "rules": descriptors}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(entry, indexes[entry.code]) for entry in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def junit(findings: Sequence[Diagnostic], checked: Sequence[str]) -> str:
    """A test for each finding, and one that passes for each file without any."""
    cases = [
        JUnitCase(
            f"{entry.code} {entry.name} at {entry.line}:{entry.column}",
            entry.path,
            "skipped" if entry.severity == Severity.NOTE else "failure",
            entry.message,
            f"{entry}\nhelp: {entry.help}",
            entry.path,
            entry.line,
        )
        for entry in findings
    ]
    faulty = {entry.path for entry in findings}
    cases += [JUnitCase("no findings", path, file=path) for path in checked if path not in faulty]
    return junit_xml("unity-bridge validate", sorted(cases, key=lambda case: case.group))


def _sarif_result(entry: Diagnostic, rule_index: int) -> dict[str, Any]:
    path = _in_checkout(entry.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": entry.line, "startColumn": entry.column}}
    return {
        "ruleId": entry.code,
        "ruleIndex": rule_index,
        "level": entry.severity.value,
        "message": {"text": _message_string(f"{entry.message}\nhelp: {entry.help}")},
        "locations": [{"physicalLocation": place}],
    }


def _message_string(text: str) -> str:
    """Doubles each brace, since a single one marks a placeholder in text and in Markdown (SARIF 2.1.0, 3.11.5)."""
    return text.replace("{", "{{").replace("}", "}}")


def _in_checkout(path: str) -> Path:
    """The path from the top of the checkout, where a server starts. The Unity project may be a folder of that."""
    tops = map(files.absolute, [os.environ.get("GITHUB_WORKSPACE", "."), "."])
    return next(
        (files.absolute(path).relative_to(top) for top in tops if files.absolute(path).is_relative_to(top)), Path(path)
    )
