"""Set-up, as `createWithGraph` does it: which handler each port reaches, and what is logged on the way."""

from typing import Any, NamedTuple

from pyruntime.dotnet import KeyNotFoundException, NullReferenceException, TargetParameterCountException
from pyruntime.graph.graph import Graph
from pyruntime.graph.handlers import Handler
from pyruntime.graph.model import Input, Output, Task
from pyruntime.graph.tasks import Composite
from pyruntime.running import Level, LogLine
from pyruntime.vars import ValueType


class Target(NamedTuple):
    task: Task
    handler: Handler


class Bindings(NamedTuple):
    outputs: dict[str, Target]
    inputs: dict[str, Target]


class Binder:
    def __init__(self) -> None:
        self.log: list[LogLine] = []
        self.members: dict[Task, Bindings] = {}
        self.entry: Task | None = None

    def set_up(self, graph: Graph) -> None:
        """Raises what the C# throws. The log then holds the lines so far."""
        if None in graph.values:
            raise NullReferenceException("the list of variables has a null entry")
        root = graph.root.task if graph.root else None
        if root is None:
            raise NullReferenceException("the graph has no root, or its root has no task")
        self._bind(root)
        if not isinstance(root, Composite):
            raise NullReferenceException("the root's task is not a Composite")
        if None in root.nodes:
            raise NullReferenceException("the list of nodes has a null entry")
        tasks = [node.task for node in root.nodes if node and node.task]
        self.members = dict.fromkeys(tasks, Bindings({}, {}))
        self.entry = start.task if (start := root.start_node) else None
        for task in tasks:
            self.members[task] = self._bind(task)

    def _bind(self, task: Task) -> Bindings:
        bindings = Bindings({}, {})
        for output in task.outputs:
            if output is None:
                self._say("error", f"Task {task.title} has a NULL output")
            elif target := self._output_target(task.title, output):
                bindings.outputs[output.title] = target
        for port in task.inputs:
            if port is None:
                self._say("error", f"Task {task.title} has a NULL input")
            elif target := self._input_target(task.title, port):
                bindings.inputs[port.title] = target
        return bindings

    def _output_target(self, title: str, output: Output) -> Target | None:
        far = output.input
        if far is None or far.type != ValueType.NONE:
            return None
        if far.task is None:
            if output.task is None:
                raise NullReferenceException(f"{title}: neither end of the link from {output.title} has a task")
            self._say("error", f"Task {output.task.title} output named {output.title} has no task [{title}]")
            return None
        target = self._target(title, far.task, far.title)
        if target is None:
            self._say("error", f"Task {far.task.title} has no proc {far.title} [{title}]")
        return target

    def _input_target(self, title: str, port: Input) -> Target | None:
        far = port.output
        if far is None:
            self._say("log", f"{title}:: Input named {port.title} has a NULL output")
        elif port.type == ValueType.NONE:
            self._say("log", f"{title}:: Skipping Input named {port.title} as it is of Type None")
        elif far.task is None:
            self._say("error", f"{title}:: Output named {far.title} has no task")
        elif target := self._target(title, far.task, far.title):
            self._say("log", f"{title}:: Task {far.task.title} has func {far.title} for input {title}::{port.title}")
            return target
        else:
            self._say("error", f"{title}:: Task {far.task.title} has no func {far.title}")
        return None

    def _target(self, title: str, task: Task, method: str) -> Target | None:
        if not self.members:  # Only the root is bound before there are any.
            raise NullReferenceException(f"a port of the root is linked to {task.title}")
        if task not in self.members:
            raise KeyNotFoundException(f"{title} is linked to {task.title}, which is not among the root's nodes")
        handler = task.handler(method) or INHERITED.get(method)
        return Target(task, handler) if handler else None

    def _say(self, level: Level, message: str) -> None:
        self.log.append(LogLine(level, message))


def _takes_no_argument(task: Task, run: Any) -> None:
    raise TargetParameterCountException(f"{task.title}: a port is titled like a method of every C# object")


INHERITED = {name: Handler(name, _takes_no_argument) for name in ("Finalize", "MemberwiseClone")}
