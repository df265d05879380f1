"""Turns bindings into functions that call each other directly. They are shared by all runs, and hold no state."""

from collections.abc import Mapping
from typing import Literal

from pyruntime.graph.binding import Bindings, Target
from pyruntime.graph.model import Task
from pyruntime.graph.state import GraphRun, Link, Pull, TaskRun, Wiring, unbound
from pyruntime.graph.trace import Call
from pyruntime.running.events import Subject
from pyruntime.vars import Cell

_BEYOND_ANY_LIMIT = 2**62  # Stacked diamonds double the count at each level.


def link(members: Mapping[Task, Bindings], *, emits: bool) -> dict[Task, Wiring]:
    return _Linker(members, emits).link_all()


class _Linker:
    def __init__(self, members: Mapping[Task, Bindings], emits: bool) -> None:
        self._members, self._emits = members, emits
        self._wirings = {
            task: Wiring(slot, task.title, Subject(task.element_id, task.title), {}, {})
            for slot, task in enumerate(members)
        }
        self._links: dict[Target, Link] = {}

    def link_all(self) -> dict[Task, Wiring]:
        for task, (outputs, inputs) in self._members.items():
            self._link_in_order([*outputs.values(), *inputs.values()])
            wiring = self._wirings[task]
            wiring.outputs.update({port: self._edge("sync", task, port, far) for port, far in outputs.items()})
            wiring.inputs.update({port: self._edge("pull", task, port, far) for port, far in inputs.items()})
        return self._wirings

    def _link_in_order(self, stack: list[Target]) -> None:
        """Operands first, and without recursion, as chains can be long."""
        opened: set[Target] = set()
        while stack:
            target = stack[-1]
            if target in self._links:
                stack.pop()
            elif not target.handler.computed:
                self._links[target] = self._handled(target)
            elif target in opened:
                self._links[target] = self._computed(target)
            else:
                opened.add(target)
                inputs = self._members[target.task].inputs
                stack += [far for port in target.task.operands if (far := inputs.get(port)) and far not in opened]

    def _handled(self, target: Target) -> Link:
        task, method, wiring = target.task, target.handler.method, self._wirings[target.task]

        def enter(run: GraphRun) -> Cell | None:
            task_run = TaskRun(run, wiring)
            result = method(task, task_run)
            return result if result is None or isinstance(result, Cell) else task_run.result(result)

        return Link(enter)

    def _computed(self, target: Target) -> Link:
        task = target.task
        inputs = self._members[task].inputs
        operands = [
            self._edge("pull", task, port, inputs[port]) if port in inputs else _unlinked(task, port)
            for port in task.operands
        ]
        return Link(
            target.handler.method(task, self._wirings[task].slot, *(operand.enter for operand in operands)),
            calls=min(1 + sum(operand.calls for operand in operands), _BEYOND_ANY_LIMIT),
            depth=1 + max((operand.depth for operand in operands), default=0),
        )

    def _edge(self, kind: Literal["sync", "pull"], caller: Task, port: str, far: Target) -> Link:
        links = self._links
        # A target that is still being linked closes a cycle. It is looked up, and counted, when it is reached.
        edge = links.get(far) or Link(lambda run: run.follow(links[far]), calls=0, depth=0)
        if not self._emits:
            return edge
        ports = reversed(caller.outputs if kind == "sync" else caller.inputs)
        link_id = next(each.element_id for each in ports if each and each.title == port)
        call = Call(kind, far.task.file_id or 0, far.handler.name, caller.file_id or 0, port, link_id)
        return Link(_emitting(edge.enter, self._wirings[far.task].subject, call), edge.calls, edge.depth)


def _unlinked(task: Task, port: str) -> Link:
    warning = unbound(task.title, "input", port)
    return Link(lambda run: run.write_log(warning), calls=0, depth=0)


def _emitting(enter: Pull, task: Subject, call: Call) -> Pull:
    start, is_pull = ("start", task, call), call.kind == "pull"

    def emit_around(run: GraphRun) -> Cell | None:
        assert run.emit
        run.emit(start)
        result = enter(run)
        run.emit(("end", task, result.content() if is_pull and result else None))
        return result

    return emit_around
