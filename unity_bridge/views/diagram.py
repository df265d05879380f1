"""Boxes and wires on sheets. The page, the SVG and Mermaid are all drawn from these."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

from pyruntime.schema import Serialized
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.looks import FLOW, Look, WireDirection
from unity_bridge.structure.rules.findings import Diagnostic, Severity
from unity_bridge.structure.wording import literal
from unity_bridge.views.drawing.text import TEXT_SIZE, wrap
from unity_bridge.views.layout import lay_out_tree, spread, unstack

_FARTHEST = 1e7
_TEXT_WIDTH, _MOST_LINES = 250, 12


class Box:
    """A `Look`, with its place on a sheet."""

    def __init__(self, look: Look, place: tuple[float, float] | None = None) -> None:
        self.title, self.kind, self.detail, self.style, self.shape, size, self.symbol, self.badge = look[:8]
        self.lines, self.inputs, self.outputs, self.fields = look.lines, look.inputs, look.outputs, list(look.fields)
        if self.shape == "card" and self.lines:
            self.lines = _wrapped(self.lines)
            size = _TEXT_WIDTH, 40 + 16 * max(len(self.lines), 1)
        # A file can hold NaN or 1e38 for any of these.
        self.x, self.y, self.width, self.height = (
            0.0 if math.isnan(number) else min(max(number, -_FARTHEST), _FARTHEST)
            for number in (*(place or (0, 0)), *size)
        )
        self.name, self.is_placed, self.number = look.name, place is not None, -1
        self.sheet: Sheet | None = None
        """None for a box that a wire leads to, but that no group lists."""
        self.inside: Sheet | None = None


class Wire(NamedTuple):
    source: Box
    target: Box
    output: int | None = None
    input: int | None = None
    style: str = FLOW
    label: Sequence[str] = ()
    remark: str = ""
    """How the link differs from what the editor shows. Such a wire is dashed."""

    @property
    def output_title(self) -> str:
        return "" if self.output is None else self.source.outputs[self.output].title

    @property
    def input_title(self) -> str:
        return "" if self.input is None else self.target.inputs[self.input].title


class Sheet:
    """One canvas: the top level, or the inside of a group."""

    def __init__(self, number: int, title: str, flow: WireDirection, owner: Box | None) -> None:
        self.number, self.title, self.flow, self.owner = number, title, flow, owner
        self.boxes: list[Box] = []
        self.wires: list[int] = []


class Diagram:
    """The boxes and wires of one asset or, for a scene, of several.

    In a scene each asset has a `scope`, such as `"Goblin: "`, which keeps its ids and variables apart.
    """

    def __init__(self, title: str, kind: str) -> None:
        self.title, self.kind = title or kind, kind
        self.variables: list[tuple[str, str, str]] = []
        """The name, type and first value of each."""
        self.sheets: list[Sheet] = []
        self.boxes: list[Box] = []
        self.wires: list[Wire] = []
        self.findings: list[tuple[Box | None, Diagnostic]] = []
        """The worst first."""
        self.notices: list[str] = []
        self.gaps: list[tuple[Box | None, str]] | None = None
        """In a diagram of coverage, what was missed at each box."""
        self.missed_boxes: set[Box] = set()
        self.missed_wires: set[int] = set()
        self.box_of: dict[tuple[str, str | None], Box] = {}
        """From the id of any object, as events and findings give it, to the box that shows the object."""
        self.wire_of: dict[tuple[str, str | None], int] = {}
        """By the id of its edge or, for a parent's wire to its child, that of the child."""
        self.row_of: dict[tuple[str, str | None], int] = {}
        """For a transition that shares its arrow, its row of the label."""

    @classmethod
    def of(cls, structure: Structure) -> Self:
        diagram = cls(structure.title, structure.kind)
        diagram.add(structure)
        return diagram

    def add(self, structure: Structure, scope: str = "", owner: Box | None = None) -> None:
        """Draws an asset. It gets a sheet, and so does each group in it. `owner` is the box that opens to it."""
        tops = sorted(
            (each for each in structure.elements if each.kind == "asset"), key=lambda top: top.id != structure.main
        )
        sheets: dict[str | None, Sheet] = {
            top.id: self.add_sheet(top.label or self.title, top.canvas, owner) for top in tops
        }
        if not tops:
            self.add_sheet(self.title, "right", owner)
        for element in structure.elements:
            if element.kind == "variable":
                self.variables.append((scope + element.label, element.source.type.label, literal(element.source.value)))
            elif element.kind != "remark":
                self._add_element(element, structure.look_of(element), sheets, scope)
        children = self._add_edges(structure, sheets, scope)
        for sheet in dict.fromkeys(sheets.values()):
            if all(box.is_placed for box in sheet.boxes):
                unstack(sheet.boxes)
            else:
                lay_out_tree(sheet.boxes, children, is_downward=sheet.flow == "down")
            if sheet.flow == "free":
                spread(sheet.boxes, [self.wires[number][:2] for number in sheet.wires])

    def add_sheet(self, title: str, flow: WireDirection | None, owner: Box | None = None) -> Sheet:
        self.sheets.append(sheet := Sheet(len(self.sheets), title, flow or "right", owner))
        if owner:
            owner.inside = sheet
        return sheet

    def add_box(self, sheet: Sheet, box: Box) -> Box:
        box.number, box.sheet = len(self.boxes), sheet
        self.boxes.append(box)
        sheet.boxes.append(box)
        return box

    def mark(self, findings: Iterable[Diagnostic], scope: str = "") -> None:
        """Attaches each finding to the box that shows its object."""
        self.findings += [(self.box_of.get((scope, str(finding.object))), finding) for finding in findings]
        self.findings.sort(key=lambda marked: list(Severity).index(marked[1].severity))

    def _add_element(self, element: Element, look: Look | None, sheets: dict[str | None, Sheet], scope: str) -> None:
        """An element without a look, such as a service or a transition, is shown by its parent's box."""
        sheet = sheets.setdefault(element.id, sheets.get(element.parent) or sheets[element.id])
        box = self.box_of.get((scope, element.parent))
        if look:
            box = self.add_box(sheet, Box(look, element.place))
            if isinstance(element.source, Serialized):
                box.fields += [*element.fields.items(), *_origin_fields(element)]
            if element.canvas and element.parent:
                sheets[element.id] = self.add_sheet(box.title, element.canvas, box)
        elif box and element.kind == "service":
            box.fields += [("service", element.label), *element.fields.items()]
        if box:
            for key in element.object_ids:
                self.box_of.setdefault((scope, key), box)

    def _add_edges(self, structure: Structure, sheets: dict[str | None, Sheet], scope: str) -> dict[Box, list[Box]]:
        """Adds the wires, and returns each box's children. Transitions between the same states share an arrow."""
        children: dict[Box, list[Box]] = {}
        bundles: dict[object, list[Edge]] = {}
        for number, edge in enumerate(structure.edges):
            if edge.kind == "subtree":
                self.box_of[scope, edge.source].inside = sheets[edge.target]
            elif edge.kind != "role":
                bundles.setdefault(edge[1:3] if edge.kind == "transition" else number, []).append(edge)
        for edges in bundles.values():
            first = edges[0]
            source, target = (
                self.box_of.get((scope, end)) or Box(Look(structure.outsiders.get(end, ""))) for end in first[1:3]
            )
            if first.kind == "child":
                children.setdefault(source, []).append(target)
            for edge in edges:
                self.wire_of.setdefault((scope, edge.target if edge.kind == "child" else edge.id), len(self.wires))
            for sheet in filter(None, {source.sheet, target.sheet}):  # A wire between two sheets is on both.
                sheet.wires.append(len(self.wires))
            labels = [edge.label for edge in edges if edge.label]
            if len(labels) > 1:
                self.row_of |= {(scope, edge.id): row for row, edge in enumerate(edges)}
            self.wires.append(Wire(source, target, *first.ports, first.style, labels, first.remark))
        return children


def _origin_fields(element: Element) -> list[tuple[str, str]]:
    """Returns the script and the fileID, which lead a reader to the box's code and its place in the file."""
    scripts = [f"{part.script} (no Python class)" if part.unknown else str(part.script) for part in element.parts[:1]]
    return [*(("script", script) for script in scripts), ("fileID", element.source.element_id)]


def _wrapped(lines: Sequence[str]) -> list[str]:
    wrapped = (wrap(line, _TEXT_WIDTH - 20, TEXT_SIZE, "     " if line.startswith(" ") else "") for line in lines)
    rows = list(islice(chain.from_iterable(wrapped), _MOST_LINES + 1))
    return rows if len(rows) <= _MOST_LINES else [*rows[: _MOST_LINES - 1], "…"]
