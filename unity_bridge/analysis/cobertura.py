"""Coverage as Cobertura XML, which CI services show beside a change."""

import time
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.validation.junit import xml_text

if TYPE_CHECKING:
    from unity_bridge.analysis.coverage_report import AssetCoverage, Coverage

_Line = tuple[int, list[int]]
"""A line's number, and the hits of each target there. The first is the line's own, and the others are its branches."""


def save(coverage: "Coverage", path: StrPath, root: StrPath) -> None:
    if (old := files.existing_bytes(path)) and b"<coverage" not in old[:1024]:
        raise BridgeError("a file that is not a coverage report is already there; nothing was written", path=path)
    with files.os_errors(path, "make its folder"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    files.write_bytes(path, cobertura_xml(coverage, root).encode())


def cobertura_xml(coverage: "Coverage", root: StrPath) -> str:
    """A folder is a package, and an asset is a class."""
    folders: dict[str, dict[str, list[_Line]]] = {}
    for asset in coverage.assets:
        name = files.relative(asset.path, root) if asset.path else asset.name
        folders.setdefault(str(PurePosixPath(name).parent), {})[name] = _lines_of(asset)
    every_line = [line for assets in folders.values() for lines in assets.values() for line in lines]
    report = Element("coverage", _rates(every_line), version="unity-bridge", timestamp=str(int(time.time() * 1000)))
    for kind, hits in zip(("lines", "branches"), _hits(every_line), strict=True):
        report.attrib |= {f"{kind}-covered": str(sum(map(bool, hits))), f"{kind}-valid": str(len(hits))}
    SubElement(SubElement(report, "sources"), "source").text = xml_text(str(files.real_path(root)))
    packages = SubElement(report, "packages")
    for folder, assets in folders.items():
        rates = _rates([line for lines in assets.values() for line in lines])
        classes = SubElement(SubElement(packages, "package", rates, name=xml_text(folder)), "classes")
        classes.extend([_class(xml_text(name), lines) for name, lines in assets.items()])
    indent(report)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(report, encoding="unicode")}\n'


def _lines_of(asset: "AssetCoverage") -> list[_Line]:
    lines: dict[int, list[int]] = {}
    for element in asset.elements:
        lines.setdefault(element.line, []).append(element.hits)
    return sorted(lines.items())


def _class(name: str, lines: list[_Line]) -> Element:
    element = Element("class", _rates(lines), name=name, filename=name)
    SubElement(element, "methods")
    listed = SubElement(element, "lines")
    for number, (hits, *branches) in lines:
        line = SubElement(listed, "line", number=str(number), hits=str(hits), branch=str(bool(branches)).lower())
        if branches:
            taken = sum(map(bool, branches))
            line.set("condition-coverage", f"{100 * taken // len(branches)}% ({taken}/{len(branches)})")
    return element


def _hits(lines: Iterable[_Line]) -> tuple[list[int], list[int]]:
    """The hit counts of the lines, and those of the branches."""
    grouped = [hits for _, hits in lines]
    return [hits[0] for hits in grouped], [branch for hits in grouped for branch in hits[1:]]


def _rates(lines: Iterable[_Line]) -> dict[str, str]:
    line_rate, branch_rate = (sum(map(bool, hits)) / len(hits) if hits else 1 for hits in _hits(lines))
    return {"line-rate": f"{line_rate:.6g}", "branch-rate": f"{branch_rate:.6g}", "complexity": "0"}
