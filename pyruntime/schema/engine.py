"""The engine's own structs."""

from typing import ClassVar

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
