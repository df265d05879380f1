"""The nodes and links that a graph can hold but the builder cannot make."""

from collections.abc import Iterator

from pyruntime.graph import Graph, Input, Output, Task
from pyruntime.graph.canvas import groups_under, port_name, ports_of
from pyruntime.graph.editor import declared_ports
from pyruntime.graph.tasks import Composite
from unity_bridge.assets.codegen.shell import Obstacle


def obstacles(graph: Graph) -> Iterator[Obstacle]:
    if graph.root is None or graph.root.task is None or type(graph.root.task) is not Composite:
        yield Obstacle((graph.root or graph).line, "a root that is missing or is not a Composite")
        return
    yield from _task_obstacles(graph.root.task, set())
    seen: set[Task] = {graph.root.task}
    for group in groups_under(graph.root):
        tasks = [node.task for node in vars(group.task)["nodes"] if node and node.task]
        members = set(tasks)
        for task in tasks:
            if task in seen:
                yield Obstacle(task.line, f"the node {task.class_name}, which is listed twice")
            seen.add(task)
            if task.unknown == type(task).unknown:  # Otherwise its class is a guess.
                yield from _task_obstacles(task, members)


def _task_obstacles(task: Task, members: set[Task]) -> Iterator[Obstacle]:
    inputs, outputs = declared_ports(type(task))
    if None in task.inputs or None in task.outputs:
        yield Obstacle(task.line, f"a missing port of {task.class_name}")
        return
    saved = [port and (port.title, port.type, port.task) for port in (*task.inputs, *task.outputs)]
    if saved != [(title, kind, task) for title, kind, _ in (*inputs, *outputs)] or len(task.inputs) != len(inputs):
        yield Obstacle(task.line, f"the ports of {task.class_name}, which are not those that its class declares")
        return
    for port in ports_of(task):
        far = port.output if isinstance(port, Input) else port.input
        if far is None:
            continue
        ends = " to ".join(map(port_name, (far, port) if isinstance(port, Input) else (port, far)))
        if far not in ports_of(far.task):
            yield Obstacle(port.line, f"the link from {ends}, one end of which is on no task")
        elif far.task not in members:
            yield Obstacle(port.line, f"the link from {ends}, which leaves its Composite")
        elif _is_one_sided(port):
            yield Obstacle(port.line, f"the link from {ends}, which only one side has")


def _is_one_sided(port: Input | Output) -> bool:
    """Whether the far end lacks the link. A value output names only one of its inputs, so the others pass."""
    if isinstance(port, Output):
        return port.input is not None and port.input.output is not port
    return port.is_execution and port.output is not None and port.output.input is not port
