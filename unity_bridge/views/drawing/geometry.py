"""Points, areas and curves. Pixels, with y downwards."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unity_bridge.views.diagram import Box
from unity_bridge.views.drawing.text import clip, width_of

HEADER, ROW, LINE = 28, 20, 16
LABEL_SIZE = 11
_LONGEST_LABEL = 260

Point = tuple[float, float]


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Area") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Label(NamedTuple):
    x: float
    y: float
    width: float
    lines: Sequence[str]

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + 2

    @property
    def area(self) -> Area:
        return Area(
            self.x - self.width / 2, self.y - self.height / 2, self.x + self.width / 2, self.y + self.height / 2
        )


class Route(NamedTuple):
    """A cubic Bezier curve."""

    points: tuple[Point, Point, Point, Point]
    label: Label | None = None
    has_arrow: bool = False

    def at(self, t: float) -> Point:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.points
        a, b, c, d = (1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3
        return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3

    @property
    def area(self) -> Area:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.points
        xs, ys = _samples(x0, x1, x2, x3), _samples(y0, y1, y2, y3)
        if self.label:
            left, top, right, bottom = self.label.area
            xs, ys = (*xs, left, right), (*ys, top, bottom)
        return Area(min(xs), min(ys), max(xs), max(ys))

    @property
    def arrowhead(self) -> list[Point]:
        x, y = self.points[3]
        dx, dy = direction(self.points[2], self.points[3])
        return [(x, y), (x - 11 * dx + 5 * dy, y - 11 * dy - 5 * dx), (x - 11 * dx - 5 * dy, y - 11 * dy + 5 * dx)]


def _samples(a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    """One coordinate of a curve at 0, 0.2, 0.5, 0.8 and 1."""
    return (
        a,
        0.512 * a + 0.384 * b + 0.096 * c + 0.008 * d,
        (a + 3 * (b + c) + d) / 8,
        0.008 * a + 0.096 * b + 0.384 * c + 0.512 * d,
        d,
    )


def around(areas: Iterable[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))


def box_area(box: Box) -> Area:
    return Area(box.x, box.y, box.x + box.width, box.y + box.height)


def port_y(box: Box, row: int | None) -> float:
    """How far a port is from the top of its box. With no row, the middle of the box's title."""
    if row is None:
        return (HEADER if box.shape == "card" else box.height) / 2
    return HEADER + 13 + ROW * row + (LINE * len(box.lines) + 4 if box.lines else 0)


def centre_of(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    return ((end[0] - start[0]) / length, (end[1] - start[1]) / length) if length else (1, 0)


def label_at(lines: Sequence[str], centre: Point) -> Label:
    shown = [clip(line, _LONGEST_LABEL, LABEL_SIZE) for line in (lines if len(lines) <= 4 else [*lines[:3], "…"])]
    return Label(*centre, max(width_of(line, LABEL_SIZE) for line in shown) + 10, shown)
