"""A graph as a designer thinks of it: `Start -> Set hp = hp - 12.5 * 2 -> Log hp`."""

from collections import Counter
from itertools import count

from pyruntime.graph import Graph, Task
from pyruntime.graph.tasks import Composite, Start
from pyruntime.vars import ValueType
from unity_bridge.structure.wording import section, variable_lines
from unity_bridge.views.outlines.formulas import Formulas
from unity_bridge.views.outlines.indenting import margin_at

_WIDTH = 100


def outline(graph: Graph) -> list[str]:
    lines = [f"Graph {graph.name}", *section("variables", variable_lines(graph))]
    root = graph.root.task if graph.root else None
    if not isinstance(root, Composite):
        return [*lines, "The graph has no root Composite, so it cannot run."]
    groups = {root: "flow"}
    notes: dict[str, None] = {}
    queue = [root]
    for group in queue:
        tasks = list(dict.fromkeys(node.task for node in group.nodes if node and node.task))
        lines += _Flow(tasks).sections(groups[group])
        for task in tasks:
            if task.pitfall:
                notes[task.pitfall] = None
            if task.unknown:
                notes[f"{task.title} has no Python class (script {task.script})"] = None
            if isinstance(task, Composite) and task not in groups:
                groups[task] = f"inside {task.node.title if task.node else task.title}"
                queue.append(task)
    return lines + section("notes", list(notes))


class _Flow:
    def __init__(self, tasks: list[Task]) -> None:
        self._tasks = tasks
        self._formulas = Formulas()
        self._entries = Counter(far for task in tasks for _, far in _successors(task))
        self._told: dict[Task, str] = {}
        self._numbers = count(1)

    def sections(self, title: str) -> list[str]:
        starts = [task for task in self._tasks if isinstance(task, Start)]
        flow = self._chain(starts[-1]) if starts else ["(no Start)"]
        loose: list[str] = []
        pulled = {port.output.task for task in self._tasks for port in task.inputs if port and port.output}
        # Heads of chains first, so that each loose piece is told whole.
        for task in sorted(self._tasks, key=lambda task: task in self._entries or task in pulled):
            if task not in self._formulas.mentioned:
                loose += self._loose(task)
        return section(title, flow) + section("not reached", loose) + section("where", self._formulas.definitions)

    def _loose(self, task: Task) -> list[str]:
        values = [port for port in task.outputs if port and port.task is task and port.type != ValueType.NONE]
        if values and task.as_value and task not in self._entries and not _successors(task):
            return [self._formulas.value(values[0])]
        return self._chain(task)

    def _chain(self, head: Task) -> list[str]:
        lines: list[str] = []
        pending = [(head, 0, "")]
        while pending:
            task, depth, lead = pending.pop()
            margin = margin_at(depth)
            step, onward = self._step(task)
            lines.append(margin + lead + step)
            while len(onward) == 1 and onward[0][0] == "Sync":
                step, onward = self._step(onward[0][1])
                if len(lines[-1]) + len(step) > _WIDTH:
                    lines.append(f"{margin} ")
                lines[-1] += f" -> {step}"
            pending += [(far, depth + 1, f"{port} -> ") for port, far in reversed(onward)]
        return lines

    def _step(self, task: Task) -> tuple[str, list[tuple[str, Task]]]:
        """The words for one step, and what follows it. A task that is entered twice is told once."""
        if task in self._told:
            return f"go to {self._told[task]}", []
        text = self._formulas.step(task)
        self._told[task] = f"[{next(self._numbers)}]" if self._entries[task] > 1 else text
        return f"{self._told[task]} {text}" if self._entries[task] > 1 else text, _successors(task)


def _successors(task: Task) -> list[tuple[str, Task]]:
    links = [(port.title, port.input) for port in task.outputs if port and port.input]
    return [(title, far.task) for title, far in links if far.task and far.type == ValueType.NONE]
