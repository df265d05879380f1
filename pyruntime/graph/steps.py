"""What `>>` joins: nodes, execution ports, and chains of them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.graph.model import Input, Node, Output, Port, PortT, Task

if TYPE_CHECKING:
    from pyruntime.graph.graph import Graph


class Chain(NamedTuple):
    """Steps that are linked already. Execution enters at `first` and goes on from `last`."""

    graph: "Graph"
    first: Node | Port
    last: Node | Port

    def __rshift__(self, following: "Steps") -> "Chain":
        return self.graph.chain(self, following)


Steps = Node | Port | Chain


def ends_of(steps: Steps) -> tuple[Node | Port, Node | Port]:
    if isinstance(steps, Chain):
        return steps.first, steps.last
    if not isinstance(steps, (Node, Input, Output)):
        raise BridgeError(f"expected a step, but got {steps!r}", help="use a value in graph.set or graph.log")
    return steps, steps


def entry_port(steps: Steps) -> Input:
    first = ends_of(steps)[0]
    return first if isinstance(first, Input) else _sole_port(first, "input", lambda task: task.inputs)


def exit_port(steps: Steps) -> Output:
    last = ends_of(steps)[1]
    return last if isinstance(last, Output) else _sole_port(last, "output", lambda task: task.outputs)


def usual_port(ports: Sequence[PortT | None]) -> PortT | None:
    """The execution port that `>>` takes when none is named."""
    found = [port for port in ports if port and port.is_execution]
    return found[0] if len(found) == 1 else next((port for port in found if port.title in ("Sync", "Finished")), None)


def _sole_port(end: Node | Port, side: str, ports_of: Callable[[Task], Sequence[PortT | None]]) -> PortT:
    if (task := end.task) is None:
        raise BridgeError("a node without a task cannot be a step", help="give it one with graph.set_task")
    if usual := usual_port(ports_of(task)):
        return usual
    if titles := ", ".join(repr(port.title) for port in ports_of(task) if port and port.is_execution):
        raise BridgeError(f"{task.class_name} has the execution {side}s {titles}", help=f"pick one: node.{side}(title)")
    raise BridgeError(f"{task.class_name} has no execution {side}")
