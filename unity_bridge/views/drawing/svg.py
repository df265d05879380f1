"""Boxes and wires as SVG. The page shows the same elements, and finds them by their numbers."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from unity_bridge.structure.looks import FLOW, Port
from unity_bridge.views.diagram import Box, Diagram, Sheet, Wire
from unity_bridge.views.drawing.geometry import HEADER, LINE, Label, Point, Route, port_y
from unity_bridge.views.drawing.routes import Placed, place
from unity_bridge.views.drawing.static_files import static
from unity_bridge.views.drawing.text import TEXT_SIZE, clip, markup, width_of

_MARGIN, _HEADING = 36, 40
_TITLE_SIZE = 13.5
_MOST_MARKS = 99
_DASHED_END = 300
_LIGHT_DARK = re.compile(r"light-dark\((#\w+), (#\w+)\)")


def svg(diagram: Diagram, idle: Collection[int] = ()) -> str:
    """A picture of its own, with each group's sheet under the one before. `idle` boxes are dimmed."""
    painter = Painter(diagram, idle)
    parts, width, y = [], 0.0, 0.0
    for sheet in diagram.sheets:
        placed = place(diagram, sheet)
        left, top, right, bottom = placed.area
        heading = clip(f"Inside {sheet.title}" if sheet.owner else sheet.title, 600, 16)
        parts.append(_text("heading", _MARGIN, y + _MARGIN, heading))
        y += _HEADING + _MARGIN
        parts.append(f'<g transform="translate({_xy((_MARGIN - left, y - top))})">{painter.sheet(sheet, placed)}</g>')
        width, y = max(width, right - left, width_of(heading, 16)), y + bottom - top + _MARGIN
    for notice in diagram.notices:
        shown = clip(notice, max(width, 900), TEXT_SIZE)
        parts.append(_text("detail", _MARGIN, y, shown))
        width, y = max(width, width_of(shown, TEXT_SIZE)), y + _MARGIN
    width, height = round(width + 2 * _MARGIN), round(y)
    # Few programs but browsers know `light-dark`, so the two themes are spelt out.
    light, dark = (_LIGHT_DARK.sub(theme, static("diagram.css")) for theme in (r"\1", r"\2"))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="ub" role="img" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}"><title>{markup(diagram.title)}</title>',
            f"<style>{light}@media (prefers-color-scheme: dark) {{\n{dark}}}</style>",
            f'<rect class="paper" width="{width}" height="{height}"/>',
            *parts,
            "</svg>\n",
        ]
    )


class Painter:
    def __init__(self, diagram: Diagram, idle: Collection[int] = ()) -> None:
        self._diagram, self._idle = diagram, idle
        self._inputs = {(wire.target, wire.input) for wire in diagram.wires}
        self._outputs = {(wire.source, wire.output) for wire in diagram.wires}
        self._severities: dict[Box, list[str]] = {}
        for box, finding in diagram.findings:
            # A group bears the marks of what is in it.
            while box and len(severities := self._severities.setdefault(box, [])) < _MOST_MARKS:
                severities.append(finding.severity)
                box = box.sheet.owner if box.sheet else None
        self._gaps = Counter[Box]()
        for box, _ in diagram.gaps or ():
            while box:
                self._gaps[box] += 1
                box = box.sheet.owner if box.sheet else None

    def sheet(self, sheet: Sheet, placed: Placed) -> str:
        """Wires lie under the boxes, and labels over them."""
        routes = placed.routes.items()
        missed = self._diagram.missed_wires
        wires = [_wire(number, self._diagram.wires[number], route, number in missed) for number, route in routes]
        labels = [
            _label(number, self._diagram.wires[number], route.label, number in missed)
            for number, route in routes
            if route.label
        ]
        return "\n".join([*wires, *map(self._box, sheet.boxes), *labels])

    def _box(self, box: Box) -> str:
        dimming = " missed" if box in self._diagram.missed_boxes else " idle" if box.number in self._idle else ""
        classes = f"box {box.shape} {box.style}{dimming}"
        content = self._card(box) if box.shape == "card" else _block(box)
        # The page leaves out what is `fine` while it is out of sight or too small to read.
        return (
            f'<g class="{classes}" data-box="{box.number}"><title>{markup(box.name)}</title>{_outline(box)}'
            f'<g class="fine" transform="translate({_xy((box.x, box.y))})">'
            f"{''.join(content)}{_badge(box)}{_opener(box)}</g>{self._mark(box)}{self._gap_tag(box)}</g>"
        )

    def _card(self, box: Box) -> Iterator[str]:
        room = box.width - 24 - (22 if box.inside else 0)
        title = clip(box.title, room - min(width_of(box.detail, _TITLE_SIZE) + 8, room / 3), _TITLE_SIZE)
        yield _text("title", 12, 19, title)
        detail = clip(box.detail, room - width_of(title, _TITLE_SIZE) - 6, TEXT_SIZE)
        yield _text("detail end", 12 + room, 18.5, detail)
        for row, line in enumerate(box.lines):
            yield _text("line", 12, HEADER + 19 + LINE * row, clip(line, box.width - 20, TEXT_SIZE))
        for ports, facing, linked, x in (
            (box.inputs, box.outputs, self._inputs, 0),
            (box.outputs, box.inputs, self._outputs, box.width),
        ):
            for row, port in enumerate(ports):
                y = port_y(box, row)
                title = clip(port.title, (box.width - 28) / (2 if row < len(facing) else 1), TEXT_SIZE)
                yield _socket(port, x, y, (box, row) in linked)
                yield _text("port end" if x else "port", x - 12 if x else 12, y + 4, title)

    def _mark(self, box: Box) -> str:
        if not (severities := self._severities.get(box)):
            return ""
        count = str(len(severities)) if len(severities) > 1 else "i" if severities == ["note"] else "!"
        x, y = box.x + box.width - 3, box.y
        return (
            f'<g class="mark {severities[0]}"><circle cx="{x:.1f}" cy="{y:.1f}" r="9"/>'
            f"{_text('fine middle', x, y + 3.5, count)}</g>"
        )

    def _gap_tag(self, box: Box) -> str:
        if not (gaps := self._gaps.get(box)):
            return ""
        text = "missed" if box in self._diagram.missed_boxes else f"{gaps} missed"
        width = width_of(text, 10) + 12
        x = box.x + box.width - width + 6
        return (
            f'<g class="gap"><rect x="{x:.1f}" y="{box.y - 9:.1f}" width="{width:.0f}" height="15" rx="4"/>'
            f"{_text('fine middle', x + width / 2, box.y + 2, text)}</g>"
        )


def _outline(box: Box) -> str:
    x, y, width, height = box.x, box.y, box.width, box.height
    if box.shape == "diamond":
        dx, dy = width / 2, height / 2
        shape = f'path d="M{_xy((x + dx, y))}l{dx:g} {dy:g} {-dx:g} {dy:g} {-dx:g} {-dy:g}z"'
    else:
        radius = height / 2 if box.shape == "pill" else 7
        shape = f'rect x="{x:.1f}" y="{y:.1f}" width="{width:g}" height="{height:g}" rx="{radius:g}"'
    header = f'path d="M{_xy((x, y + 7))}q0-7 7-7h{width - 14:g}q7 0 7 7v{HEADER - 7}h{-width:g}z"'
    return f'<{shape} class="body"/><{header if box.shape == "card" else shape} class="tint"/>'


def _block(box: Box) -> Iterator[str]:
    middle = box.width / 2
    if box.symbol:
        yield _text("symbol middle", middle, box.height / 2 + 6, box.symbol)
        yield _text("caption middle", middle, box.height + 15, clip(box.title, 170, TEXT_SIZE))
        return
    room = box.width - 20 - (40 if box.inside else 0)
    lines = [line for line in (box.detail, *box.lines) if line]
    pitch = min(16, (box.height - 8) / (len(lines) + 1))
    top = box.height / 2 + 4.5 - pitch * len(lines) / 2
    yield _text("title middle", middle, top, clip(box.title, room, _TITLE_SIZE))
    for row, line in enumerate(lines, 1):
        yield _text("detail middle", middle, top + pitch * row, clip(line, room, TEXT_SIZE))


def _badge(box: Box) -> str:
    if not box.badge:
        return ""
    width = width_of(box.badge, 10) + 12
    return (
        f'<rect class="badge" x="10" y="-8" width="{width:.0f}" height="15" rx="7.5"/>'
        f"{_text('role middle', 10 + width / 2, 3, box.badge)}"
    )


def _opener(box: Box) -> str:
    if not box.inside:
        return ""
    centre = box.width - 19, port_y(box, None)
    return (
        f'<g class="opener" transform="translate({_xy(centre)})">'
        '<rect x="-9" y="-9" width="18" height="18" rx="4"/><path d="M-2-4l4 4-4 4"/></g>'
    )


def _socket(port: Port, x: float, y: float, is_linked: bool) -> str:
    classes = f"socket {port.style}{' linked' if is_linked else ''}"
    if port.style == FLOW:
        return f'<path class="{classes}" d="M{x - 4:g} {y - 5:g}h4l5 5-5 5h-4z"/>'
    return f'<circle class="{classes}" cx="{x:g}" cy="{y:g}" r="4"/>'


def _wire(number: int, wire: Wire, route: Route, is_missed: bool) -> str:
    start, *rest = map(_xy, route.points)
    head = f'<path class="head" d="M{" ".join(map(_xy, route.arrowhead))}z"/>' if route.has_arrow else ""
    remark = f"<title>{markup(wire.remark)}</title>" if wire.remark else ""
    classes = f"wire {wire.style}{' dashed' if remark else ''}{' missed' if is_missed else ''}"
    dashes = _dashes(route, (2, 5) if is_missed else (6, 4)) if remark or is_missed else ""
    return f'<g class="{classes}" data-wire="{number}">{remark}<path d="M{start}C{" ".join(rest)}"{dashes}/>{head}</g>'


def _dashes(route: Route, pattern: tuple[int, int]) -> str:
    """A long wire is dashed only near its ends, since a browser works out every dash, in sight or not."""
    length = round(sum(math.dist(*ends) for ends in pairwise(route.at(step / 8) for step in range(9))))
    if length <= 3 * _DASHED_END:
        return ' stroke-dasharray="{} {}"'.format(*pattern)
    end = pattern * (_DASHED_END // sum(pattern))
    lengths = " ".join(map(str, (*end, length - 2 * sum(end), pattern[1])))
    return f' pathLength="{length}" stroke-dasharray="{lengths}"'


def _label(number: int, wire: Wire, label: Label, is_missed: bool) -> str:
    left, top, _, _ = label.area
    first = "middle" if wire.source.sheet is wire.target.sheet else "middle far"  # There it names the far end.
    lines = (
        _text("middle" if row else first, label.x, top + 13 + LINE * row, line) for row, line in enumerate(label.lines)
    )
    return (
        f'<g class="label fine{" missed" if is_missed else ""}" data-wire="{number}">'
        f'<rect x="{left:.1f}" y="{top:.1f}" width="{label.width:.1f}" height="{label.height}" rx="4"/>'
        f"{''.join(lines)}</g>"
    )


def _text(classes: str, x: float, y: float, text: str) -> str:
    return f'<text class="{classes}" x="{x:.1f}" y="{y:.1f}">{markup(text)}</text>' if text else ""


def _xy(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"
