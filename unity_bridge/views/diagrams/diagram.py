"""Boxes and wires on sheets. The page, the SVG and Mermaid are all drawn from these."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

from unity_bridge.structure.findings import Diagnostic, Severity

Flow = Literal["right", "down", "free"]
"""How wires run: from the right edge to the left one, from the bottom to the top, or as straight arrows."""
Shape = Literal["card", "block", "pill", "square", "diamond"]
Rows = Sequence[tuple[str, str]]

FLOW = "flow"
"""The style of execution ports and wires. A value has its type's name as its style."""
LINK = "link"
"""The style of a transition, and of a wire from a parent to its child."""

_FARTHEST = 1e7


class Port(NamedTuple):
    title: str
    style: str = FLOW


class Box:
    """A node. A card has a header, then `lines` of text, then its ports; the other shapes centre their text."""

    def __init__(
        self,
        title: str,
        *,
        kind: str = "",
        detail: str = "",
        style: str = "plain",
        shape: Shape = "block",
        symbol: str = "",
        badge: str = "",
        lines: Sequence[str] = (),
        inputs: Sequence[Port] = (),
        outputs: Sequence[Port] = (),
        fields: Rows = (),
    ) -> None:
        self.title, self.kind, self.detail, self.lines, self.fields = title, kind, detail, lines, fields
        self.style, self.shape, self.symbol, self.badge = style, shape, symbol, badge
        self.inputs, self.outputs = inputs, outputs
        self.x, self.y, self.width, self.height = 0.0, 0.0, 200.0, 50.0
        self.number = -1
        self.sheet: Sheet | None = None
        """None for a box that a wire leads to, but that no group lists."""
        self.inside: Sheet | None = None

    @property
    def name(self) -> str:
        return f"{self.title} [{self.detail}]" if self.detail else self.title

    def place(self, x: float, y: float, width: float, height: float) -> None:
        """A file can hold NaN or 1e38 for any of these."""
        self.x, self.y, self.width, self.height = (
            0.0 if math.isnan(number) else min(max(number, -_FARTHEST), _FARTHEST) for number in (x, y, width, height)
        )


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

    def __init__(self, number: int, title: str, flow: Flow, owner: Box | None) -> None:
        self.number, self.title, self.flow, self.owner = number, title, flow, owner
        self.boxes: list[Box] = []
        self.wires: list[int] = []


class Diagram:
    def __init__(self, title: str, kind: str, variables: Iterable[tuple[str, str, str]] = ()) -> None:
        self.title, self.kind = title or kind, kind
        self.variables = list(variables)
        """The name, type and first value of each."""
        self.sheets: list[Sheet] = []
        self.boxes: list[Box] = []
        self.wires: list[Wire] = []
        self.findings: list[tuple[Box | None, Diagnostic]] = []
        """The worst first."""
        self.notices: list[str] = []
        self.box_of: dict[Hashable, Box] = {}
        """From the id of any object, as traces and findings give it, to the box that shows the object."""
        self.wire_of: dict[Hashable, int] = {}

    def add_sheet(self, title: str, flow: Flow, owner: Box | None = None) -> Sheet:
        sheet = Sheet(len(self.sheets), title, flow, owner)
        self.sheets.append(sheet)
        if owner:
            owner.inside = sheet
        return sheet

    def add_box(self, sheet: Sheet, box: Box, ids: Iterable[Hashable] = ()) -> Box:
        box.number, box.sheet = len(self.boxes), sheet
        self.boxes.append(box)
        sheet.boxes.append(box)
        for key in ids:
            if key is not None:
                self.box_of.setdefault(key, box)
        return box

    def add_wire(self, wire: Wire, ids: Iterable[Hashable] = ()) -> None:
        """A wire between two sheets is on both."""
        for sheet in {wire.source.sheet, wire.target.sheet}:
            if sheet:
                sheet.wires.append(len(self.wires))
        self.wire_of.update(dict.fromkeys(ids, len(self.wires)))
        self.wires.append(wire)

    def mark(self, findings: Iterable[Diagnostic]) -> None:
        ranked = sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
        self.findings = [(self.box_of.get(finding.object), finding) for finding in ranked]
