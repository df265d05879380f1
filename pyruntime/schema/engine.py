"""The engine's own structs."""

from typing import TYPE_CHECKING, ClassVar, Self

from pyruntime.schema.records import Struct


class Vector2(Struct):
    x: float
    y: float


class Vector3(Struct):
    x: float
    y: float
    z: float


class Color(Struct):
    r: float
    g: float
    b: float
    a: float


class Rect(Struct):
    serialized_version: ClassVar[int | None] = 2

    x: float
    y: float
    width: float
    height: float

    _suggested = frozenset[str]()

    @property
    def suggested(self) -> frozenset[str]:
        """The fields that a builder chose and no script has assigned. Saving over a file keeps the file's values."""
        return self._suggested

    def suggest(self, **values: float) -> Self:
        suggested = self._suggested.union(values)
        for name, value in values.items():
            setattr(self, name, value)
        self._suggested = suggested
        return self

    if not TYPE_CHECKING:  # Type checkers would take any attribute for valid.

        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name in self._suggested:
                self._suggested -= {name}


def suggested_rect(x: float, y: float, width: float, height: float) -> Rect:
    rect = Rect(x, y, width, height)
    rect._suggested = _WHOLE_RECT
    return rect


_WHOLE_RECT = frozenset(("x", "y", "width", "height"))
