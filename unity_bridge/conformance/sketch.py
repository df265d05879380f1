"""A graph as plain data, which is cheap to make and to cut down."""

from collections.abc import Mapping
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
