"""A graph runs within one frame, so its report is its log, and its replay goes call by call."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pyruntime.graph import GraphTrace
from pyruntime.graph.canvas import children
from pyruntime.running.trace import triples
from unity_bridge.structure.highlights import Highlight, Line
from unity_bridge.structure.narration import Narrator
from unity_bridge.structure.wording import literal, section


class GraphNarrator(Narrator[GraphTrace]):
    def report(self) -> list[str]:
        trace, lines = self.trace, list[str]()
        for line in () if trace.overflowed else filter(self.shows, trace.log):
            lines.append(line.message if line.level == "log" else f"{line.level}: {line.message}")
        if trace.error:
            when = "during set-up" if trace.error.phase == "create" else "while running"
            lines.append(f"error: {trace.error.type} {when}: {trace.error.detail}")
        if not trace.overflowed:
            spawned = Counter(literal(prefab) for kind, _, prefab in triples(trace.all_emitted()) if kind == "spawn")
            lines += section(
                "spawned", [name + (f" x {times:,}" if times > 1 else "") for name, times in spawned.items()]
            )
            lines += section("variables", [f"{cell.name} = {literal(_plain(cell.content()))}" for cell in trace.values])
        return lines + self.note_lines()

    def outcome(self) -> list[str]:
        return []

    def notes(self) -> Iterable[str]:
        """The pitfalls of the tasks that ran, and of those that they are linked to but could not call."""
        tasks = [node.task for node in (children(self.model.root) if self.model.root else ()) if node.task]
        if not any(task.pitfall for task in tasks):
            return
        ids = self.model.planned_file_ids()
        started = {subject.element_id for kind, subject, _ in triples(self.trace.all_emitted()) if kind == "start"}
        for task in (task for task in tasks if str(ids.get(task)) in started):
            ends = [*(port.input for port in task.execution_outputs), *(port.output for port in task.value_inputs)]
            yield from (each.pitfall for each in (task, *(end.task for end in ends if end)) if each and each.pitfall)

    def highlights(self) -> Iterator[Highlight]:
        """A step when execution enters a task, when a value arrives, and when a task logs, spawns or sets."""
        name, log, variables = cache(self._name), list[Line](), dict[str, Any]()
        stack: list[tuple[str | None, Any]] = []
        for event in self.trace.events:
            step, kind, task, value = event
            log += self.logged([event]) if kind == "log" else []
            log += [("story", f"spawns {literal(value)}")] if kind == "spawn" else []
            variables |= [value] if kind == "value" else []
            if kind not in ("start", "end"):
                continue
            caller = stack[-1][0] if stack else None
            if stack and (log or variables):
                doing = "sets a variable" if not log else log[0][1] if log[0][0] == "story" else "logs"
                title = f"{name(caller)} {doing}"
                yield Highlight(step, title, {caller: "active"}, variables=variables, log=log)
                log, variables = [], {}
            if kind == "start":
                stack.append((task, value))
                if value is None:
                    yield Highlight(step, "Start", {task: "active"}, variables=variables, log=log)
                    log, variables = [], {}
                elif value.kind == "sync":
                    title = f"{name(caller)} fires {value.port}, which runs {name(task)}"
                    yield Highlight(step, title, {task: "active"}, [value.link])
            elif (call := stack.pop()[1]) and call.kind == "pull":
                title, states = f"{name(stack[-1][0])} reads {call.port} from {name(task)}", {stack[-1][0]: "running"}
                yield Highlight(
                    step, title, states | {task: "active"}, [call.link], {call.link: literal(_plain(value))}
                )
        yield from self.error_highlight({stack[-1][0]: "error"} if stack else {}, log)

    def _name(self, task: str | None) -> str:
        look = (element := self.structure.by_id.get(task)) and self.structure.look_of(element)
        return look.name if look else "A task"


def _plain(content: tuple[Any, Any] | None) -> Any:
    return content and ([_plain(item) for item in content[1]] if isinstance(content[1], list) else content[1])
