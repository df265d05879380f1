"""Set-up, as `createWithGraph` does it: which handler each port reaches, and what is logged on the way."""

from collections.abc import Collection
from enum import Enum, auto
from typing import Any

from pyruntime.dotnet import KeyNotFoundException, NullReferenceException, TargetParameterCountException
from pyruntime.graph.graph import Graph
from pyruntime.graph.handlers import Handler
from pyruntime.graph.model import Input, Output, Port, Task
from pyruntime.graph.tasks import Composite
from pyruntime.running import Level, LogLine
from pyruntime.running.trace import RoutineLine

Target = tuple[Task, Handler]
Bindings = tuple[dict[str, Target], dict[str, Target]]
"""Where the outputs and the inputs of a task lead, by their titles."""


class Fault(Enum):
    """Why set-up cannot bind a link."""

    NO_TASK = auto()
    NO_TASK_AT_EITHER_END = auto()
    OUTSIDE = auto()
    NO_HANDLER = auto()


class LinkChecker:
    """Decides whether set-up can bind a link. A subclass may know more about scripts than the model does."""

    def fault(self, near: Port, far: Port, members: Collection[Task]) -> Fault | None:
        """What is wrong with the link from a port to its `followed` end, given the tasks of the root's nodes."""
        if far.task and far.task in members:
            return None if self.has_handler(far.task, far.title) or far.title in INHERITED else Fault.NO_HANDLER
        if not self.lacks_task(far):
            return Fault.OUTSIDE
        return Fault.NO_TASK_AT_EITHER_END if isinstance(near, Output) and self.lacks_task(near) else Fault.NO_TASK

    def has_handler(self, task: Task, name: str) -> bool:
        return task.handler(name) is not None

    def lacks_task(self, port: Port) -> bool:
        return port.task is None


class Binder(LinkChecker):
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
        self.members = dict.fromkeys(tasks, ({}, {}))
        self.entry = start.task if (start := root.start_node) else None
        for task in tasks:
            self.members[task] = self._bind(task)

    def _bind(self, task: Task) -> Bindings:
        title, outputs, inputs = task.title, {}, {}
        for output in task.outputs:
            if output is None:
                self._say("error", f"Task {title} has a NULL output")
            elif (far := output.followed) and (target := self._target(title, output, far)):
                outputs[output.title] = target
        for port in task.inputs:
            if port is None:
                self._say("error", f"Task {title} has a NULL input")
            elif port.output is None:
                self._say("log", f"{title}:: Input named {port.title} has a NULL output")
            elif (source := port.followed) is None:
                self._say("log", f"{title}:: Skipping Input named {port.title} as it is of Type None")
            elif target := self._target(title, port, source):
                inputs[port.title] = target
                found = f"Task {target[0].title} has func {source.title}"
                self._say("log", f"{title}:: {found} for input {title}::{port.title}")
        return outputs, inputs

    def _target(self, title: str, near: Port, far: Port) -> Target | None:
        """Follows a link of the task with this title. If it is at fault, logs or throws as the C# does."""
        fault = self.fault(near, far, self.members)
        if fault is None and far.task:
            return far.task, far.task.handler(far.title) or INHERITED[far.title]
        near_task, far_task = (port.task.title if port.task else "" for port in (near, far))
        match fault, near:
            case Fault.NO_TASK_AT_EITHER_END, _:
                raise NullReferenceException(f"{title}: neither end of the link from {near.title} has a task")
            case Fault.OUTSIDE, _ if not self.members:  # Only the root is bound before there are any.
                raise NullReferenceException(f"a port of the root is linked to {far_task}")
            case Fault.OUTSIDE, _:
                raise KeyNotFoundException(f"{title} is linked to {far_task}, which is not among the root's nodes")
            case Fault.NO_TASK, Output():
                self._say("error", f"Task {near_task} output named {near.title} has no task [{title}]")
            case Fault.NO_TASK, Input():
                self._say("error", f"{title}:: Output named {far.title} has no task")
            case Fault.NO_HANDLER, Output():
                self._say("error", f"Task {far_task} has no proc {far.title} [{title}]")
            case Fault.NO_HANDLER, Input():
                self._say("error", f"{title}:: Task {far_task} has no func {far.title}")
        return None

    def _say(self, level: Level, message: str) -> None:
        self.log.append((RoutineLine if level == "log" else LogLine)(level, message))


def _takes_no_argument(task: Task, run: Any) -> None:
    raise TargetParameterCountException(f"{task.title}: a port is titled like a method of every C# object")


INHERITED = {name: Handler(name, _takes_no_argument) for name in ("Finalize", "MemberwiseClone")}
