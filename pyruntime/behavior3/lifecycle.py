"""One visit to a node: which hooks fire, in what order, and the bookkeeping between them."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from pyruntime.behavior3.status import RUNNING, Status
from pyruntime.behavior3.tick import Tick
from pyruntime.errors import BridgeError

if TYPE_CHECKING:
    from pyruntime.behavior3.nodes import BaseNode


def lifecycle(hooks: Collection[str], *, may_be_compiled: bool = False) -> "Callable[[BaseNode, Tick], Status]":
    """The `execute` method for a class that overrides `hooks`. The other hooks are never called."""
    enters, opens, closes, exits = (hook in hooks for hook in ("enter", "open", "close", "exit"))

    def execute(node: "BaseNode", tick: Tick) -> Status:
        watcher = tick.watcher
        tick.open_nodes.append(node)
        tick.node_count = count = tick.node_count + 1
        if count > tick.next_check:
            tick.check_limits(node)
        if watcher:
            watcher("enter", node, None)
        if enters:
            node.enter(tick)

        memory = tick.node_memory[node.id]
        if not memory.get("isOpen"):
            memory["isOpen"] = True
            if watcher:
                watcher("open", node, None)
            if opens:
                node.open(tick)

        if watcher:
            watcher("tick", node, None)
        if may_be_compiled and tick.compiled and (compiled := tick.compiled.get(node)):
            status = compiled(tick)
            if tick.node_count > tick.next_check:  # Compiled code has no loops, so it only counts.
                tick.check_limits(node)
        else:
            status = node.tick(tick)
        if type(status) is not Status:
            status = as_status(status, node)

        if status is not RUNNING:
            tick.open_nodes.pop()  # As in behavior3js, the last entry goes, even if it is a child that still runs.
            memory["isOpen"] = False
            if watcher:
                watcher("close", node, None)
            if closes:
                node.close(tick)

        if watcher:
            watcher("exit", node, status)
        if exits:
            node.exit(tick)
        return status

    # CPython tunes a code object to the types that it meets, so each class gets a copy of its own.
    execute.__code__ = execute.__code__.replace()
    return execute


def force_close(node: "BaseNode", tick: Tick) -> None:
    """Closes a node outside a visit, whether or not it is open."""
    tick.node_memory[node.id]["isOpen"] = False
    if tick.watcher:
        tick.watcher("close", node, None)
    node.close(tick)


def as_status(returned: Any, node: "BaseNode") -> Status:
    if type(returned) is int and 1 <= returned <= len(Status):
        return Status(returned)
    raise BridgeError(
        f"{type(node).__name__}.tick returned {returned!r}, which is not a status (node {node.title!r}, id {node.id})",
        help="return SUCCESS, FAILURE, RUNNING or ERROR on every path",
    )
