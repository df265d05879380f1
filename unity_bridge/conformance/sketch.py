"""A graph as plain data, which is cheap to make and to cut down."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pyruntime.graph import Graph, Node, Task
from pyruntime.schema import Script
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.vars import Value

START = 0
"""The number of the part that every graph has already."""


class Part(NamedTuple):
    task: type[Task]
    script: Script
    fields: Mapping[str, Any]


class Wire(NamedTuple):
    source: int
    output: str
    target: int
    input: str


class Sketch(NamedTuple):
    variables: Mapping[str, Any]
    parts: Mapping[int, Part]
    wires: tuple[Wire, ...]

    def graph(self, *, for_people: bool = False) -> Graph:
        """A graph that is not `for_people` gets no layout, and plain numbers as fileIDs, which is much quicker."""
        graph = Graph()
        graph.values = [Value.of(name, value) for name, value in self.variables.items()]
        nodes: dict[int, Node] = {START: graph.start}
        for number, part in self.parts.items():
            node = nodes[number] = graph.add(part.task)
            for name, value in {"script": part.script, **part.fields}.items():
                setattr(node.task, name, value)
        for wire in self.wires:  # Not through `link`, which refuses the wrong links that the editor allows.
            output, input = nodes[wire.source].output(wire.output), nodes[wire.target].input(wire.input)
            output.input, input.output = input, output
        for file_id, entry in enumerate(() if for_people else graph.objects(), MAIN_FILE_ID):
            entry.file_id = file_id
        return graph


def shrink(sketch: Sketch, still_differs: Callable[[Sketch], bool]) -> Sketch:
    """Cuts a sketch down for as long as it still shows a difference."""
    while smaller := next(filter(still_differs, _smaller(sketch)), None):
        sketch = smaller
    return sketch


def _smaller(sketch: Sketch) -> Iterator[Sketch]:
    """Each sketch that is one cut smaller, the largest cuts first. No cut adds anything, so shrinking ends."""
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
