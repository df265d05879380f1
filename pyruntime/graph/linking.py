"""Joins the handlers that a run can reach. All runs share the result, which holds none of their state."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from pyruntime.graph.handlers import Handler
from pyruntime.graph.model import Task
from pyruntime.graph.trace import Call
from pyruntime.running.events import Subject

if TYPE_CHECKING:
    from pyruntime.graph.binding import Bindings, Target
    from pyruntime.graph.state import TaskRun

_BEYOND_ANY_LIMIT = 2**62  # Stacked diamonds double the count at each level.


class Wiring:
    """One handler of one task, with the links that it can follow."""

    __slots__ = ("handler", "inputs", "method", "outputs", "slot", "subject", "task")

    def __init__(self, task: Task, handler: Handler, slot: int) -> None:
        self.task, self.handler, self.method, self.slot = task, handler, handler.method, slot
        self.subject = Subject(task.element_id, task.title)
        self.outputs: dict[str, Link] = {}
        self.inputs: dict[str, Link] = {}

    @property
    def links(self) -> "list[Link]":
        return [*self.inputs.values(), *self.outputs.values()]

    def __repr__(self) -> str:
        return f"{self.task.class_name}.{self.handler.name} &{self.task.element_id}"


class Link:
    """A bound port. Following it counts as `calls` calls and `depth` levels.

    A formula is counted as a whole on the link into it, so that one too large to finish is refused before it starts.
    """

    __slots__ = ("caller", "calls", "depth", "kind", "port", "start", "target")

    def __init__(self, kind: Literal["sync", "pull"], caller: Task, port: str, target: Wiring) -> None:
        self.kind, self.caller, self.port, self.target = kind, caller, port, target
        self.calls = self.depth = 1
        self.start: tuple[str, Subject, Call] | None = None

    def make_start_event(self) -> tuple[str, Any, Any]:
        """Makes the link's `start` event and keeps it. That waits until now, as most runs have no listener."""
        caller, target = self.caller, self.target
        for port in caller.outputs if self.kind == "sync" else caller.inputs:
            if port and port.title == self.port:
                link_id = port.element_id  # Of several with one title, the last wins.
        task_id, caller_id = target.task.file_id or 0, caller.file_id or 0
        call = Call(self.kind, task_id, target.handler.name, caller_id, self.port, link_id)
        self.start = "start", target.subject, call
        return self.start

    def __repr__(self) -> str:
        return f"<the link from {self.port} to {self.target}>"


def fire_start(task: Task, run: "TaskRun") -> None:
    run.fire("Sync")


def link(members: "Mapping[Task, Bindings]", start: Task | None) -> Wiring | None:
    """Joins the handlers that Start leads to, and returns the wiring at which a run begins."""
    if start is None:
        return None
    slots = {task: slot for slot, task in enumerate(members)}
    wirings = [Wiring(start, Handler("Sync", fire_start), slots[start])]
    by_target: dict[Target, Wiring] = {}
    links: list[Link] = []

    def link_to(target: "Target", kind: Literal["sync", "pull"], caller: Task, port: str) -> Link:
        if (found := by_target.get(target)) is None:
            task, handler = target
            found = by_target[target] = Wiring(task, handler, slots[task])
            wirings.append(found)
        links.append(made := Link(kind, caller, port, found))
        return made

    for wiring in wirings:
        task, is_computed = wiring.task, wiring.handler.computed
        outputs, inputs = members[task]
        for port, far in inputs.items():
            if not is_computed or port in task.operands:
                wiring.inputs[port] = link_to(far, "pull", task, port)
        for port, far in () if is_computed else outputs.items():
            wiring.outputs[port] = link_to(far, "sync", task, port)
    _count_formulas(wirings, links)
    return wirings[0]


def _count_formulas(wirings: list[Wiring], links: list[Link]) -> None:
    """Moves the counts of the links inside each formula to the links into it. One that closes a cycle keeps its own."""
    totals: dict[Wiring, tuple[int, int]] = {}
    stack = [wiring for wiring in wirings if wiring.inputs and wiring.handler.computed]
    unopened, unfinished = set(stack), set(stack)
    while stack:  # Operands first, and without recursion, as chains can be long.
        if (wiring := stack.pop()) not in unfinished:
            continue
        unopened.discard(wiring)
        operands = wiring.inputs.values()
        if waiting := [link.target for link in operands if link.target in unopened]:
            stack += [wiring, *waiting]
            continue
        calls = depth = 0
        for link in operands:
            if link.target not in unfinished:
                more_calls, more_depth = totals.get(link.target, (1, 1))
                calls, depth = calls + more_calls, max(depth, more_depth)
                link.calls = link.depth = 0
        totals[wiring] = min(1 + calls, _BEYOND_ANY_LIMIT), 1 + depth
        unfinished.remove(wiring)
    for link in links:
        if link.calls and link.target in totals:
            link.calls, link.depth = totals[link.target]
