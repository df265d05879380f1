"""Cuts a sketch down for as long as it still shows a difference."""

from collections.abc import Callable, Iterator
from typing import Any

from unity_bridge.conformance.sketch import Sketch, Wire


def shrink(sketch: Sketch, still_differs: Callable[[Sketch], bool]) -> Sketch:
    while smaller := next(filter(still_differs, _smaller(sketch)), None):
        sketch = smaller
    return sketch


def _smaller(sketch: Sketch) -> Iterator[Sketch]:
    """The largest cuts first. Each one removes or simplifies something, so shrinking ends."""
    for number in sketch.parts:
        yield _without(sketch, number)
        # Or bridge the part: what led into it now leads to where it led.
        for before in (wire for wire in sketch.wires if wire.target == number):
            for after in (wire for wire in sketch.wires if wire.source == number):
                yield _without(sketch, number, Wire(before.source, before.output, after.target, after.input))
    for wire in sketch.wires:
        yield sketch._replace(wires=tuple(other for other in sketch.wires if other != wire))
    for name, value in sketch.variables.items():
        others = {other: kept for other, kept in sketch.variables.items() if other != name}
        yield sketch._replace(variables=others)
        for simpler in _simpler(value):
            yield sketch._replace(variables={**sketch.variables, name: simpler})
    for number, part in sketch.parts.items():
        for name, value in part.fields.items():
            default = {other: kept for other, kept in part.fields.items() if other != name}
            for fields in (default, *({**part.fields, name: simpler} for simpler in _simpler(value))):
                yield sketch._replace(parts={**sketch.parts, number: part._replace(fields=fields)})


def _without(sketch: Sketch, number: int, *new_wires: Wire) -> Sketch:
    parts = {other: part for other, part in sketch.parts.items() if other != number}
    wires = [wire for wire in sketch.wires if number not in (wire.source, wire.target)]
    return sketch._replace(parts=parts, wires=(*wires, *new_wires))


def _simpler(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [value[:at] + value[at + 1 :] for at in range(len(value))]
    if type(value) is int and value not in (0, 1):
        return [0, 1, int(value / 2)]
    if type(value) is float and value not in (0, 1):
        return [0.0, 1.0]
    return []
