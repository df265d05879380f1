"""A tree of nodes, and one tick of it."""

import time
from collections.abc import Callable
from typing import Any, Self
from uuid import uuid4

from pyruntime.behavior3.document import Behavior3Model, Document, TreeSpec
from pyruntime.behavior3.dumping import DEFAULT_DESCRIPTION, DEFAULT_TITLE, dump
from pyruntime.behavior3.errors import BrokenLinkError
from pyruntime.behavior3.ids import derive_node_ids
from pyruntime.behavior3.lifecycle import force_close
from pyruntime.behavior3.loading import Loader
from pyruntime.behavior3.nodes import BaseNode, Names, reach
from pyruntime.behavior3.program import Program
from pyruntime.behavior3.shapes import check_shape
from pyruntime.behavior3.status import Status
from pyruntime.behavior3.tick import Tick, Watcher, overflow
from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError
from pyruntime.running import MAX_CALLS

Clock = Callable[[], float]
"""Gives the time in milliseconds."""


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class BehaviorTree(Behavior3Model):
    """Holds no run state: each agent brings its own `Blackboard`, in which this tree's scope is its `id`."""

    def __init__(
        self,
        root: BaseNode | None = None,
        *,
        title: str = DEFAULT_TITLE,
        description: str = DEFAULT_DESCRIPTION,
        properties: dict[str, Any] | None = None,
        clock: Clock | None = None,
        watcher: Watcher | None = None,
        max_calls: int = MAX_CALLS,
    ) -> None:
        """A tree to build in Python, or to fill with `load`.

        Args:
            root: The top node.
            title: The tree's title in the editor.
            description: Its description in the editor.
            properties: Its properties in the editor.
            clock: A function that gives the time in milliseconds. By default it is the wall clock.
            watcher: A function of `(hook, node, status)` that hears of each hook before it runs.
            max_calls: The limit on hook calls in one tick.
        """
        self.id = self.random_id = str(uuid4())
        self.root, self.title, self.description, self.properties = root, title, description, properties or {}
        self.clock, self.watcher, self.max_calls = clock or wall_clock, watcher, max_calls
        self.debug: Any = None
        self.unconnected: list[BaseNode] = []
        """Nodes that never run, but that `dump` writes."""
        self.source: TreeSpec | None = None
        self.program = Program()
        self._ids_are_fixed = False
        self.nodes()

    def tick(self, target: Any = None, blackboard: Blackboard | None = None) -> Status:
        """Visits the root for one agent, then closes what that agent's last tick left open and this one passed by.

        Args:
            target: Any object. The hooks get it as `tick.target`.
            blackboard: The agent's memory. It is required.
        """
        if not isinstance(blackboard, Blackboard):
            raise BridgeError("a tick needs the agent's Blackboard", help="write tree.tick(target, blackboard)")
        if self.root is None:
            raise BrokenLinkError(f"the tree {self.title!r} has no root", help="connect a node to the root")
        if not self._ids_are_fixed:
            self.fix_ids()
        tick = Tick(self, target, blackboard)
        try:
            status = self.root.execute(tick)
        except RecursionError:
            raise overflow() from None
        memory = tick.tree_memory
        if (were_open := memory["openNodes"]) != tick.open_nodes:
            for node in reversed(were_open[_count_kept_open(were_open, tick.open_nodes) :]):
                force_close(node, tick)
        memory["openNodes"], memory["nodeCount"] = tick.open_nodes, tick.node_count
        if self.program.root is not self.root and not tick.watcher:
            self.program.note_visits(self, tick.node_count)
        return status

    def compile(self) -> None:
        """Compiles the tree to Python now. A tree does that by itself once its ticks have done enough work."""
        if self.root is not None and self.program.root is not self.root:
            self.fix_ids()
            self.program.compile(self.root)

    def nodes(self) -> list[BaseNode]:
        """Each node that the root leads to, once, parents first."""
        nodes = reach([] if self.root is None else [self.root])
        if not self._ids_are_fixed:  # From then on, agents keep memory under the ids.
            derive_node_ids(reach([*nodes, *self.unconnected]) if self.unconnected else nodes, self.random_id)
        return nodes

    def fix_ids(self) -> None:
        """Derives the ids of new nodes for the last time."""
        self.nodes()
        self._ids_are_fixed = True

    def load(self, data: Any, names: Names | None = None) -> Self:
        """Fills the tree from the editor's JSON, and returns it.

        Args:
            data: The parsed JSON, or a `Document`.
            names: The class for each custom node's name. As in behavior3js, any other name must be built in.
        """
        document = data if isinstance(data, Document) else Document(data)
        check_shape(document)
        Loader(names, missing_scripts="null", imported={}).fill(self, document.tree())
        return self

    def dump(self) -> dict[str, Any]:
        """The tree as the editor exports it. Children keep their order, and new nodes get positions."""
        return dump(self)

    def as_document(self) -> Document:
        document = Document(self.dump())
        document.path = self.path
        return document

    def __repr__(self) -> str:
        return f"<BehaviorTree {self.title!r}>"


def _count_kept_open(old: list[BaseNode], new: list[BaseNode]) -> int:
    """How many of the old open nodes stay open: those in common and, by a fault of behavior3js, the first to differ."""
    for count, (before, now) in enumerate(zip(old, new, strict=False), start=1):
        if before is not now:
            return count
    return len(new)
