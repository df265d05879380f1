"""What to cover in a graph: its tasks, the ways out of each branch, and both values of each condition."""

from collections.abc import Iterable, Iterator

from pyruntime.graph import Call, Input, Output, Task
from pyruntime.graph.tasks import Composite, Delay, End, ForEach, If
from pyruntime.graph.working import Branch, Loop, Not, Sequence
from pyruntime.running import Event
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ValueType
from unity_bridge.structure.elements import Element
from unity_bridge.structure.targets import Criteria, Signal, Target, element_target, outcome_target
from unity_bridge.systems.graph.formulas import ELIDED, Formulas

_WITHOUT_HANDLERS = (Composite, Delay, End, If)
_TRUTHS = {"true": True, "false": False}


class GraphCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        elements = [each for each in self.structure.elements if each.kind == "task" and each.source.task]
        tasks: list[Task] = [element.source.task for element in elements]
        # A Branch and a Not have outcomes of their own, which say the same as those of what they test.
        tested = {port.output for task in tasks if type(task) not in (Branch, Not) for port in task.value_inputs}
        formulas = Formulas(elide=True)
        for element, task in zip(elements, tasks, strict=True):
            if type(task) not in _WITHOUT_HANDLERS:
                owner = element_target(element, "task", "never ran", name=_name(element, task, formulas))
                yield owner
                yield from _ways_out(owner, task)
                for port in task.value_outputs:
                    if port in tested and _is_condition(task, port):
                        yield from _truths(owner, task, port)

    @staticmethod
    def signals(events: Iterable[Event]) -> Iterator[Signal]:
        """A Branch fires no output that is unlinked, so the way that it went is read from the value that it pulled."""
        open_calls: list[tuple[str | None, Call | None]] = []
        for _, kind, element, value in events:
            if kind == "start":
                open_calls.append((element, value))
                yield kind, element
                if value and value.kind == "sync":
                    yield "fired", value.link
            elif kind == "end":
                while open_calls and open_calls[-1][0] != element:  # A task caught what these calls threw.
                    open_calls.pop()
                if open_calls and (call := open_calls.pop()[1]) and call.kind == "pull":
                    is_true = value is not None and value[0] == ValueType.BOOL and bool(value[1])
                    yield "pulled", call.link, is_true
                    yield "gave", element, call.method, is_true


def _name(element: Element, task: Task, formulas: Formulas) -> str:
    is_value = not task.is_step and task.value_outputs
    words = formulas.value(task.value_outputs[0]) if is_value else formulas.step(task)
    if words == ELIDED.text:
        words = element.label
    return f"{element.label} ({words})" if is_value and not words.startswith(element.label) else words


def _ways_out(owner: Target, task: Task) -> Iterator[Target]:
    if type(task) is Branch:
        if condition := _linked_input(task, "Condition"):
            for outcome, truth in _TRUTHS.items():
                signal = "pulled", condition.element_id, truth
                yield outcome_target(owner, "branch", outcome, f"was never {outcome}", signal)
    elif len(task.execution_outputs) > 1 and type(task) not in (Sequence, Loop, ForEach):  # These do not choose.
        for port, _ in task.successors:
            yield outcome_target(owner, "branch", port.title, f"never took {port.title}", ("fired", port.element_id))


def _linked_input(task: Task, title: str) -> Input | None:
    return next((port for port in reversed(task.value_inputs) if port.title == title and port.output), None)


def _is_condition(task: Task, port: Output) -> bool:
    is_constant = is_built_in(type(task)) and not task.unknown and not task.value_inputs
    return port.type == ValueType.BOOL and not is_constant


def _truths(owner: Target, task: Task, port: Output) -> Iterator[Target]:
    which = f"{port.title} " if len(task.value_outputs) > 1 else ""
    for outcome, truth in _TRUTHS.items():
        never = f"never gave {which}{outcome}" if which else f"was never {outcome}"
        yield outcome_target(owner, "branch", which + outcome, never, ("gave", owner.element, port.title, truth))
