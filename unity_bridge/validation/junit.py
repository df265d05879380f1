"""JUnit XML, which nearly every CI server can show."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple
from xml.etree import ElementTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TOTALS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class JUnitCase(NamedTuple):
    name: str
    group: str
    """JUnit's `classname`."""
    outcome: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    detail: str = ""
    file: str = ""
    line: int | None = None


def junit_xml(title: str, cases: Iterable[JUnitCase]) -> str:
    cases = list(cases)
    totals = {total: sum(case.outcome == outcome for case in cases) for total, outcome in _TOTALS.items()}
    counts = _attributes(name=title, tests=len(cases), **totals)
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts)
    for case in cases:
        place = _attributes(name=case.name, classname=case.group, file=case.file, line=case.line)
        element = ElementTree.SubElement(suite, "testcase", place)
        if case.outcome != "passed":
            ElementTree.SubElement(element, case.outcome, _attributes(message=case.message)).text = xml_text(
                case.detail
            )
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, encoding="unicode")


def _attributes(**values: object) -> dict[str, str]:
    return {name: xml_text(str(value)) for name, value in values.items() if value not in (None, "")}


def xml_text(text: str) -> str:
    """Escapes control characters as Python does, since XML cannot hold them even as references."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)
