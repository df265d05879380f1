"""Arrows between boxes that lie anywhere, as in a state machine."""

import math
from collections.abc import Collection, Iterator, Sequence

from unity_bridge.views.diagram import Box, Wire
from unity_bridge.views.drawing.geometry import Area, Label, Point, Route, box_area, centre_of, direction, label_at

_LANE = 7
_BENDS = (0, 70, -70, 130, -130)
_MOST_TO_AVOID = 150  # Each arrow is tested against all that is in the way, so a larger sheet gets straight ones.


class Arrows:
    """Bends an arrow around other boxes, and slides its label to where it covers nothing."""

    def __init__(self, boxes: Sequence[Box], wires: Collection[Wire]) -> None:
        self._pairs = {(wire.source, wire.target) for wire in wires}
        self._is_careful = len(boxes) + len(wires) <= _MOST_TO_AVOID
        self._boxes = {box: box_area(box) for box in boxes if self._is_careful}
        self._taken = list(self._boxes.values())

    def route(self, wire: Wire) -> Route:
        is_two_way = (wire.target, wire.source) in self._pairs
        if wire.source is wire.target:
            route = _loop(wire.source)
        elif not self._is_careful:
            route = _arrow(wire, _LANE if is_two_way else 0, 0)
        else:
            routes = (_arrow(wire, _LANE if is_two_way else 0, bend) for bend in _BENDS)
            route = next((way for way in routes if self._is_clear(wire, way)), None) or _arrow(wire, _LANE, 0)
        if not wire.label:
            return route
        label = first = next(labels := _labels(wire, route, is_two_way))
        if self._is_careful:
            free = (one for one in (first, *labels) if not any(map(one.area.overlaps, self._taken)))
            label = next(free, first)
            self._taken.append(label.area)
        return route._replace(label=label)

    def _is_clear(self, wire: Wire, route: Route) -> bool:
        others = [area for box, area in self._boxes.items() if box not in (wire.source, wire.target)]
        spots = (route.at(step / 16) for step in range(17) if others)
        return not any(any(map(Area(x - 8, y - 8, x + 8, y + 8).overlaps, others)) for x, y in spots)


def _loop(box: Box) -> Route:
    x, y = centre_of(box)[0] + 30, box.y
    return Route(((x - 16, y), (x - 34, y - 40), (x + 34, y - 40), (x + 16, y)), has_arrow=True)


def _arrow(wire: Wire, lane: float, bend: float) -> Route:
    """An arrow from one box's border to the other's. Opposite arrows keep to their own lanes."""
    (x0, y0), (x3, y3) = centre_of(wire.source), centre_of(wire.target)
    dx, dy = direction((x0, y0), (x3, y3))
    shift = dy * lane, -dx * lane
    apex = (x0 + x3) / 2 + dy * (lane + 2 * bend), (y0 + y3) / 2 - dx * (lane + 2 * bend)
    start, end = _border(wire.source, shift, apex), _border(wire.target, shift, apex)
    if not bend:
        apex = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    first, second = (((x + 2 * apex[0]) / 3, (y + 2 * apex[1]) / 3) for x, y in (start, end))
    return Route((start, first, second, end), has_arrow=True)


def _border(box: Box, shift: Point, aim: Point) -> Point:
    """Where a ray from near the centre leaves the box."""
    x, y = (middle + offset for middle, offset in zip(centre_of(box), shift, strict=True))
    dx, dy = direction((x, y), aim)
    ways = (box.width, shift[0], dx), (box.height, shift[1], dy)
    reach = min((math.copysign(size / 2, step) - offset) / step for size, offset, step in ways if step)
    return x + dx * reach, y + dy * reach


def _labels(wire: Wire, route: Route, is_two_way: bool) -> Iterator[Label]:
    """The places for a label, the best first: on the arrow, beside it, then clear of its boxes."""
    label = label_at(wire.label, (0, 0))
    dx, dy = direction(route.points[0], route.points[3])
    beside = abs(dy) * label.width / 2 + abs(dx) * label.height / 2 + 3
    is_short = math.dist(route.points[0], route.points[3]) < abs(dx) * label.width + abs(dy) * label.height + 50
    for aside in (beside, beside + 26) if is_two_way else (beside, -beside, beside + 26) if is_short else (0, beside):
        for t in (0.5, 0.35, 0.65, 0.22, 0.78):
            x, y = route.at(t)
            yield label._replace(x=x + dy * aside, y=y - dx * aside)
