"""Where each node of a graph is, and what each port is linked to. No edit here has to search the graph."""

from collections.abc import Iterator

from pyruntime.errors import BridgeError
from pyruntime.graph.model import Input, Node, Output, Port, Task
from pyruntime.graph.tasks import Composite
from pyruntime.vars.nodes import breadth_first


def groups_under(top: Node | None) -> list[Node]:
    """The nodes with a Composite, from `top` down. Each comes once, even in a damaged file."""
    tops = [top] if top and isinstance(top.task, Composite) else []
    return list(breadth_first(tops, lambda group: [n for n in children(group) if isinstance(n.task, Composite)]))


def nodes_under(top: Node | None) -> Iterator[Node]:
    """The nodes in `top` and in the groups under it."""
    for group in groups_under(top):
        yield from children(group)


def children(group: Node) -> list[Node]:
    return [node for node in dict.fromkeys(group.task.nodes) if node] if isinstance(group.task, Composite) else []


def ports_of(task: Task | None) -> list[Port]:
    return [port for port in (*task.inputs, *task.outputs) if port] if task else []


def port_name(port: Port) -> str:
    return f"{port.task.class_name if port.task else '(no task)'}.{port.title}"


class Canvas:
    def __init__(self, root: Node) -> None:
        self._root = root
        self.rescan()

    def rescan(self) -> None:
        self._groups: dict[Node, Node] = {}
        self._nodes: dict[Task | None, Node] = {}
        # The far ends that a port does not name itself: all but the last use of a value, and one-sided links.
        self._unnamed: dict[Port, dict[Port, None]] = {}
        for group in groups_under(self._root):
            for node in children(group):
                self.enter(node, group)
                for port in ports_of(node.task):
                    if (far := _named_end(port)) and _named_end(far) is not port:
                        self._unnamed.setdefault(far, {})[port] = None

    def enter(self, node: Node, group: Node) -> None:
        self._groups[node] = group
        if node.task:
            self._nodes[node.task] = node

    def group_of(self, node: Node) -> Node:
        if not isinstance(node, Node):
            raise BridgeError(f"expected a node, but got {node!r}")
        if node not in self._groups:
            self.rescan()  # The model can be edited directly too.
        if node not in self._groups:
            raise BridgeError(f"{node!r} is not one of this graph's nodes")
        return self._groups[node]

    def node_of(self, port: Port) -> Node:
        if port.task not in self._nodes:
            self.rescan()
        if port.task not in self._nodes:
            raise BridgeError(f"the port {port_name(port)} is not on one of this graph's nodes")
        return self._nodes[port.task]

    def ends(self, port: Port) -> list[Port]:
        """Every port that this one is linked to, whichever side says so."""
        named = _named_end(port)
        unnamed = [far for far in self._unnamed.get(port, ()) if far is not named and _named_end(far) is port]
        return [*unnamed, named] if named else unnamed

    def connect(self, output: Output, input: Input) -> None:
        if output.input:
            self._unnamed.setdefault(output, {})[output.input] = None
        output.input, input.output = input, output

    def disconnect(self, one: Port, other: Port) -> None:
        output, input = as_link(one, other)
        self._unnamed.get(output, {}).pop(input, None)
        output.inputs[:] = [listed for listed in output.inputs if listed is not input]
        if input.output is output:
            input.output = None
        if output.input is input:
            # The editor draws one wire from an output, so another use of the value takes its place.
            uses = (far for far in reversed(self._unnamed.get(output, {})) if isinstance(far, Input))
            output.input = next((use for use in uses if use.output is output and not use.is_execution), None)

    def would_close_cycle(self, source: Task | None, target: Task | None, *, executes: bool) -> bool:
        """Searches from both ends in turn and stops with the shorter, so a chain can be linked in any order."""

        def neighbours(task: Task, side: type[Port]) -> Iterator[Task]:
            if executes or not task.is_step:  # A step's value outputs give what it remembers, and pull nothing.
                for port in ports_of(task):
                    for far in self.ends(port) if isinstance(port, side) else ():
                        if far.task and as_link(port, far)[1].is_execution == executes:
                            yield far.task

        if source is target:
            return True
        if source is None or target is None or (not executes and (source.is_step or target.is_step)):
            return False
        onward = breadth_first([target], lambda task: neighbours(task, Output))
        backward = breadth_first([source], lambda task: neighbours(task, Input))
        return any(ahead is source or behind is target for ahead, behind in zip(onward, backward, strict=False))


def as_link(one: Port, other: Port) -> tuple[Output, Input]:
    output, input = (one, other) if isinstance(one, Output) else (other, one)
    assert isinstance(output, Output) and isinstance(input, Input)
    return output, input


def _named_end(port: Port) -> Port | None:
    return port.output if isinstance(port, Input) else port.input
