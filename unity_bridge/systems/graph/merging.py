"""What a graph means to `merge`. Execution follows `Output.input`, and a value follows `Input.output`."""

from collections import defaultdict
from typing import Any, ClassVar

from pyruntime.graph import Input, Node, Output, Task
from pyruntime.graph.tasks import Composite
from unity_bridge.structure.merging import NULL, Part, Parts, Sides, Trait, link, target_of
from unity_bridge.systems.vars.merging import NODE, LayerRules

_OUTPUT = {"task": Trait.NEEDS, "input": Trait.TWO_WAY, "inputs": Trait.COSMETIC | Trait.UNORDERED}
_VALUE_OUTPUT = _OUTPUT | {"input": Trait.COSMETIC}
"""Of the many uses of a value, `input` is only the one that the editor draws."""


class GraphRules(LayerRules):
    words: ClassVar = {"input": "the next step", "output": "the source", "parent": "the group", "task": "the task"}
    traits: ClassVar = {
        Node: {**NODE, "task": Trait.HOLDS | Trait.NEEDS},
        Task: {"node": Trait.NEEDS, "inputs": Trait.HOLDS, "outputs": Trait.HOLDS},
        Composite: {"nodes": Trait.HOLDS | Trait.UNORDERED},
        Input: {"task": Trait.NEEDS, "output": Trait.TWO_WAY},
        Output: _OUTPUT,
    }

    def lift(self, parts: Parts, model: Any, base: Parts | None) -> Parts:
        parts = super().lift(parts, model, base)
        for port in model.stored:
            if isinstance(port, Output) and not port.is_execution and not port.followed:
                part = parts[port.element_id]
                parts[port.element_id] = Part(part.kind, part.fields, _VALUE_OUTPUT)
        return parts

    def complete(self, merged: Parts, sides: Sides) -> None:
        """Draws each value's wire to a use that it still has."""
        uses = defaultdict(list)
        for id, part in merged.items():
            if "output" in part.traits:
                uses[target_of(part.fields.get("output"))].append(id)
        for id, part in merged.items():
            if part.traits is _VALUE_OUTPUT and (drawn := target_of(part.fields.get("input"))) not in uses[id]:
                versions = [side for side in (sides.ours, sides.theirs) if id in side]
                if not any(_is_as_in(side, id, drawn, uses[id]) for side in versions):
                    merged[id] = part.with_fields(part.fields | {"input": link(max(uses[id])) if uses[id] else NULL})


def _is_as_in(side: Parts, output: str, drawn: str | None, uses: list[str]) -> bool:
    """Whether a side has the same stray wire, or the same hidden uses."""

    def is_use(id: str | None) -> bool:
        return id in side and side[id].fields.get("output") == link(output)

    return target_of(side[output].fields.get("input")) == drawn and not is_use(drawn) and all(map(is_use, uses))
