"""What set-up makes of a graph. Unlike the C#, this goes on after a fault, and keeps the port that is at fault."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from pyruntime.graph import Graph, Task, tasks
from pyruntime.graph.binding import Fault, LinkChecker
from pyruntime.graph.model import Port
from pyruntime.graph.working import WorkingTask
from pyruntime.schema.scripts import CS_FILE_ID
from unity_bridge.structure.rules import Site, analysis
from unity_bridge.systems.graph.top_level import root_composite, start_task

if TYPE_CHECKING:
    from unity_bridge.project.csharp.tasks import TaskScript

Call = tuple[Task, str]
"""A task and the name of one of its handlers."""

_BUILT_IN = {getattr(tasks, name) for name in tasks.__all__}
_BUILT_IN_TITLES = {cls.default_title for cls in _BUILT_IN}


class Link(NamedTuple):
    """A link as set-up follows it: execution from its output, and a value from its input."""

    task: Task
    near: Port
    far: Port
    fault: Fault | None


@analysis
class GraphWiring(LinkChecker):
    def __init__(self, graph: Graph, site: Site) -> None:
        self.graph, self._site = graph, site
        self.root, self.start = root_composite(graph), start_task(graph)
        self.nodes = list(dict.fromkeys(filter(None, self.root.nodes))) if self.root else []
        listed = dict.fromkeys(node.task for node in self.nodes if node.task)
        custom = [task for task in listed if type(task) not in _BUILT_IN and not task.external_ref]
        self.scriptless = dict.fromkeys(task for task in custom if self._is_gone(task))
        """The tasks whose script is missing. They load as null."""
        self.scripts = {task: script for task in custom if (script := self._script(task))}
        self.tasks = {task: None for task in listed if task not in self.scriptless}
        """The top-level tasks whose script exists. Only their ports are bound."""
        self.links: list[Link] = []
        self.faults: dict[Fault, list[Link]] = defaultdict(list)
        self.fires: dict[tuple[Task, str], Call] = {}
        self.pulls: dict[tuple[Task, str], Call] = {}
        if self.root:
            self._bind(self.root, {})  # Before there are any members.
        for task in self.tasks:
            self._bind(task, self.tasks)

    def lacks_task(self, port: Port) -> bool:
        """A port in another file has a task, though it is not loaded. A task whose script is gone loads as null."""
        return not port.external_ref and (port.task is None or self._is_gone(port.task))

    def has_handler(self, task: Task, name: str) -> bool:
        """Looks in the task's C#, if there is any. An unknown task is assumed to have every handler."""
        if script := self.scripts.get(task):
            return name in script.methods or not script.complete
        return task.unknown or name in task.handlers

    def _bind(self, task: Task, members: dict[Task, None]) -> None:
        for ports, bound in ((task.outputs, self.fires), (task.inputs, self.pulls)):
            for near in ports:
                if near and (far := near.followed):
                    link = Link(task, near, far, self.fault(near, far, members))
                    self.links.append(link)
                    if link.fault:
                        self.faults[link.fault].append(link)
                    elif far.task:
                        bound[task, near.title] = far.task, far.title

    def _script(self, task: Task) -> "TaskScript | None":
        guid, file_id, _ = task.script
        has_source = guid and file_id == CS_FILE_ID and not isinstance(task, WorkingTask)
        return self._site.guids.task_script(guid) if has_source else None

    def _is_gone(self, task: Task) -> bool:
        script = task.script
        if not task.unknown or task.external_ref or script.file_id not in (0, CS_FILE_ID):
            return False
        if not script.guid:
            return not script.name
        # With no project to look in, only the title tells a damaged reference from a task of the user's own.
        return self._site.is_missing(script.guid) or (not self._site.project and task.title in _BUILT_IN_TITLES)
