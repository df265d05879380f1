"""A graph as a designer thinks of it: `Start -> Set hp = hp - 12.5 * 2 -> Log hp`."""

from collections import Counter
from itertools import count

from pyruntime.graph import Graph, Node, Output, Task
from pyruntime.graph.tasks import Composite
from unity_bridge.structure.wording import margin_at, section
from unity_bridge.systems.graph.formulas import Formulas
from unity_bridge.systems.graph.top_level import root_composite
from unity_bridge.systems.vars.description import with_variables

_WIDTH = 100


def outline(graph: Graph) -> list[str]:
    lines = with_variables(graph, "Graph", "right").outline()
    if not (root := root_composite(graph)):
        return [*lines, "The graph has no root Composite, so it cannot run."]
    groups = {root: "flow"}
    notes: dict[str, None] = {}
    queue = [root]
    for group in queue:
        tasks = list(dict.fromkeys(node.task for node in group.nodes if node and node.task))
        lines += _Flow(tasks).sections(groups[group], group.start_node)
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
        self._entries = Counter(far for task in tasks for _, far in task.successors)
        self._told: dict[Task, str] = {}
        self._numbers = count(1)

    def sections(self, title: str, start: Node | None) -> list[str]:
        flow = self._chain(start.task) if start and start.task else ["(no Start)"]
        loose: list[str] = []
        pulled = {port.output.task for task in self._tasks for port in task.inputs if port and port.output}
        # Heads of chains first, so that each loose piece is told whole.
        for task in sorted(self._tasks, key=lambda task: task in self._entries or task in pulled):
            if task not in self._formulas.mentioned:
                loose += self._loose(task)
        return section(title, flow) + section("not reached", loose) + section("where", self._formulas.definitions)

    def _loose(self, task: Task) -> list[str]:
        values = [port for port in task.value_outputs if port.task is task]
        if values and task.as_value and task not in self._entries and not task.successors:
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
            while len(onward) == 1 and onward[0][0].title == "Sync":
                step, onward = self._step(onward[0][1])
                if len(lines[-1]) + len(step) > _WIDTH:
                    lines.append(f"{margin} ")
                lines[-1] += f" -> {step}"
            pending += [(far, depth + 1, f"{port.title} -> ") for port, far in reversed(onward)]
        return lines

    def _step(self, task: Task) -> tuple[str, list[tuple[Output, Task]]]:
        """The words for one step, and what follows it. A task that is entered twice is told once."""
        if task in self._told:
            return f"go to {self._told[task]}", []
        text = self._formulas.step(task)
        self._told[task] = f"[{next(self._numbers)}]" if self._entries[task] > 1 else text
        return f"{self._told[task]} {text}" if self._entries[task] > 1 else text, task.successors
