"""Playing a graph in the editor. Nothing in a graph waits, so each step starts it."""

from collections.abc import Iterator
from typing import Any

from unity_bridge.structure.playing import Controls


class GraphControls(Controls):
    rate, step_title = 0, "Start"

    def entries(self, inputs: dict[str, Any], steps: range) -> Iterator[dict[str, Any]]:
        """The first frame starts the graph by itself."""
        for step in steps:
            yield (inputs if step == steps.start else {}) | ({"call": ["start"]} if step else {}) | {"run": "1 frame"}
