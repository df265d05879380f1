"""What the hooks get: one agent's pass through a tree."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from pyruntime.behavior3.status import Status
from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import StackOverflowException
from pyruntime.running import MAX_DEPTH, allow_deep_recursion, too_many_calls

if TYPE_CHECKING:
    from pyruntime.behavior3.nodes import BaseNode
    from pyruntime.behavior3.tree import BehaviorTree

Hook = Literal["enter", "open", "tick", "close", "exit"]
HOOKS: tuple[Hook, ...] = ("enter", "open", "tick", "close", "exit")

Watcher = Callable[[Hook, "BaseNode", Status | None], None]
"""Hears of each hook before it runs, overridden or not. With `exit` comes the status of the visit."""

_SHALLOW_DEPTH = 128  # Python's own recursion limit is enough for this many nodes.
_SHALLOW_CALLS = _SHALLOW_DEPTH * len(HOOKS)


class Tick:
    """New for each tick. `target` is whatever was passed to `BehaviorTree.tick`."""

    def __init__(self, tree: "BehaviorTree", target: Any, blackboard: Blackboard) -> None:
        self.tree = tree
        self.target = target
        self.blackboard = blackboard
        self.debug = tree.debug
        self.watcher = tree.watcher
        self.tree_memory = blackboard.memory(tree.id)
        self.node_memory: dict[str, dict[str, Any]] = self.tree_memory["nodeMemory"]
        """The agent's store for each node of this tree, by node id."""
        self.compiled = {} if self.watcher else tree.program.functions
        self.open_nodes: list[BaseNode] = []
        self.node_count = 0
        self.next_check = _SHALLOW_DEPTH if tree.max_calls >= _SHALLOW_CALLS else 0
        """Up to this node count, no limit can have been passed."""

    def now(self) -> float:
        """The tree's clock, in milliseconds."""
        return self.tree.clock()

    def check_limits(self, node: "BaseNode") -> None:
        most_visits, depth = self.tree.max_calls // len(HOOKS), len(self.open_nodes)
        if self.node_count > most_visits:
            raise too_many_calls(self.tree.max_calls, self._place_of(node))
        if depth > MAX_DEPTH:
            raise overflow()
        if depth > _SHALLOW_DEPTH:
            allow_deep_recursion()
        room = (MAX_DEPTH if depth > _SHALLOW_DEPTH else _SHALLOW_DEPTH) - depth
        self.next_check = min(most_visits, self.node_count + room)

    def _place_of(self, node: "BaseNode") -> str:
        """Names the node, and the nearest repeaters above it, since one of those is likely to be the cause."""
        repeaters = [each for each in self.open_nodes if each is not node and hasattr(each, "repeats_after")]
        return ", under ".join(f"{each.label!r} ({each.id})" for each in (node, *reversed(repeaters[-3:])))


def overflow() -> StackOverflowException:
    return StackOverflowException(f"the tree has a cycle, or more than {MAX_DEPTH:,} nodes open at once")
