"""The route that each wire takes across its sheet."""

import math
from typing import NamedTuple

from unity_bridge.views.diagram import Diagram, Sheet, Wire
from unity_bridge.views.drawing.arrows import Arrows
from unity_bridge.views.drawing.geometry import Area, Point, Route, around, box_area, centre_of, label_at, port_y

_STUB = 28


class Placed(NamedTuple):
    """A sheet's wires, by number, and the area that the whole sheet covers."""

    routes: dict[int, Route]
    area: Area


def place(diagram: Diagram, sheet: Sheet) -> Placed:
    wires = {number: diagram.wires[number] for number in sheet.wires}
    curve = _down if sheet.flow == "down" else _right
    route = Arrows(sheet.boxes, wires.values()).route if sheet.flow == "free" else curve
    routes = {
        number: route(wire) if wire.source.sheet is wire.target.sheet else _stub(wire, sheet)
        for number, wire in wires.items()
    }
    areas = [*map(box_area, sheet.boxes), *(route.area for route in routes.values())] or [Area(0, 0, 200, 50)]
    return Placed(routes, around(areas))


def _down(wire: Wire) -> Route:
    (x0, _), (x3, _) = centre_of(wire.source), centre_of(wire.target)
    y0, y3 = wire.source.y + wire.source.height, wire.target.y
    reach = max(abs(y3 - y0) * 0.7, 30)
    return Route(((x0, y0), (x0, y0 + reach), (x3, y3 - reach), (x3, y3)))


def _right(wire: Wire) -> Route:
    (x0, y0), (x3, y3) = _outlet(wire), _inlet(wire)
    # The Graph Window's tangents are half the distance. Capped, a long wire stays near its ends.
    reach = min(math.dist((x0, y0), (x3, y3)) / 2, max((x3 - x0) / 2, 60 if x3 > x0 else 160))
    sag = 70 if x3 < x0 and abs(y3 - y0) < 60 else 0  # Or a wire that runs back along a row would hide behind it.
    return Route(((x0, y0), (x0 + reach, y0 + sag), (x3 - reach, y3 + sag), (x3, y3)))


def _outlet(wire: Wire) -> Point:
    return wire.source.x + wire.source.width, wire.source.y + port_y(wire.source, wire.output)


def _inlet(wire: Wire) -> Point:
    return wire.target.x, wire.target.y + port_y(wire.target, wire.input)


def _stub(wire: Wire, sheet: Sheet) -> Route:
    """A short piece of a wire whose other end is not on this sheet, with that end's name."""
    leaves = wire.source.sheet is sheet
    near, far = (wire.source, wire.target) if leaves else (wire.target, wire.source)
    if sheet.flow == "free":
        (x, y), dx, dy = (centre_of(near)[0], near.y + near.height), 0, 1
    else:
        (x, y), dx, dy = (_outlet(wire), 1, 0) if leaves else (_inlet(wire), -1, 0)
    tip = x + dx * _STUB, y + dy * _STUB
    name = f"{'to' if leaves else 'from'} {far.title}" + (f" in {far.sheet.title}" if far.sheet else "")
    label = label_at([name, *wire.label], tip)
    label = label._replace(x=label.x + dx * label.width / 2, y=label.y + dy * label.height / 2)
    start, end = ((x, y), tip) if leaves else (tip, (x, y))
    return Route((start, start, start, end), label, has_arrow=sheet.flow == "free")
