"""Stands in for any node in a test."""

from copy import copy
from typing import Any

from pyruntime.behavior3.builtin import Sequence
from pyruntime.behavior3.nodes import BaseNode
from pyruntime.behavior3.status import Status
from pyruntime.behavior3.tick import Tick
from pyruntime.dotnet import float32
from pyruntime.running.stubs import Responder
from pyruntime.schema import Stubs
from pyruntime.schema.snapshot import unused_stub


class Stub(Sequence):
    """With None it runs its children as a `Sequence` does, so a leaf succeeds. Otherwise it visits no child."""

    def __init__(self, behaviour: Any, category: str, name: str) -> None:
        super().__init__(name=name)
        self.category = category
        self._responder = None if behaviour is None else Responder(behaviour)

    def open(self, tick: Tick) -> None:
        if self._responder and self._responder.seconds is not None:
            self.memory(tick)["startTime"] = tick.now()

    def tick(self, tick: Tick) -> Status:
        if self._responder is None:
            return super().tick(tick)
        memory = self.memory(tick)
        elapsed = float32((tick.now() - memory["startTime"]) / 1000) if "startTime" in memory else None
        return Status[self._responder.respond(tick, memory, elapsed).upper()]


class StubTable:
    """Finds each node's stub, and notices one that stood in for nothing."""

    def __init__(self, stubs: Stubs) -> None:
        self.stubs = stubs
        self._ids: set[str] = set()
        self._labels: dict[Any, None] = {}

    def key_for(self, node_id: str, *labels: Any) -> Any:
        """The node's id, or else the first of its labels, that has a stub. None if there is none."""
        self._ids.add(node_id)
        self._labels.update(dict.fromkeys(filter(None, labels)))
        return next((label for label in (node_id, *labels) if label and label in self.stubs), None)

    def refuse_unused(self) -> None:
        for key in self.stubs:
            if key != "*" and key not in self._labels and key not in self._ids:
                raise unused_stub(key, (label for label in self._labels if isinstance(label, str) and label != "*"))


def stubbed(nodes: list[BaseNode], stubs: Stubs) -> list[BaseNode]:
    """Copies of nodes that were made in Python, linked to each other, with stubs in place."""
    table = StubTable(stubs)
    copies: dict[int, BaseNode] = {}
    for node in nodes:
        key = table.key_for(node.id, node.label, node.title, node.name, type(node))
        own = copies[id(node)] = copy(node) if key is None else Stub(stubs[key], node.category, node.name)
        own.id, own.title, own.properties = node.id, node.title, node.properties
    table.refuse_unused()
    for node in nodes:
        copies[id(node)].link([copies[id(child)] for child in node.links])
    return list(copies.values())
