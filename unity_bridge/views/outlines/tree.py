"""A tree as a designer thinks of it: one line a node, indented under its parent."""

from pyruntime.tree import (
    FAILED,
    CheckBool,
    CheckProbability,
    Composite,
    Convert,
    IService,
    Node,
    Random,
    Repeat,
    StopCondition,
    Task,
    Timeout,
    Tree,
    Wait,
)
from pyruntime.tree.model import class_name
from unity_bridge.structure.wording import literal, section, variable_lines
from unity_bridge.views.outlines.indenting import indented
from unity_bridge.views.parts import unknown_notes, with_fields


def outline(tree: Tree) -> list[str]:
    lines = [f"Tree {tree.name}", *section("variables", variable_lines(tree))]
    if tree.root is None:
        return [*lines, "The tree has no root, so it cannot run."]
    told: set[Node | None] = set()
    for margin, node, is_repeat in indented(tree.root, lambda node: node.children if node else (), told):
        if node is None or is_repeat:
            lines.append(margin + (f"{node.label} (listed again)" if node else "(a null entry)"))
        else:
            doing = "; ".join([task_text(node.task), *map(service_text, node.services)])
            lines.append(margin + (f"{node.title}: {doing}" if node.is_titled else doing))
    nodes = tree.nodes()
    parts = [(class_name(part), part) for node in nodes for part in (node.task, *node.services) if part]
    return lines + section("notes", [*pitfalls(nodes), *unknown_notes(parts)])


def task_text(task: Task | None) -> str:
    if task is None:
        return "(no task)"
    name = class_name(task)
    match task if type(task).__module__ == Wait.__module__ else None:  # A subclass may do anything.
        case Wait(time=time):
            return f"{name} {literal(time)} s"
        case Repeat(until=until):
            return f"{name} for ever" if until == StopCondition.NEVER else f"{name} until {until.label}"
        case Convert(from_state=source, to_state=target):
            return f"{name} {source.label} to {target.label}"
        case Random(shuffle_results=shuffles):
            return f"{name}, never the same twice" if shuffles else name
        case CheckBool(var_name=variable, var_value=value):
            return f"{name} {variable} is {literal(value)}"
        case CheckProbability(probability=probability):
            return f"{name} {literal(probability)}"
    return with_fields(name, task, Composite if isinstance(task, Composite) else Task)


def service_text(service: IService | None) -> str:
    if service is None:
        return "(a null service)"
    if type(service) is Timeout:
        bounds = " to ".join(dict.fromkeys(map(literal, (service.timeout_time_min, service.timeout_time_max))))
        return f"Timeout {bounds} s at {service.ticks_per_second}/s"
    return f"service {with_fields(class_name(service), service, IService)} at {service.ticks_per_second}/s"


def pitfalls(nodes: list[Node]) -> list[str]:
    """Where the C# does not do what these nodes seem to say."""
    notes = []
    for node in nodes:
        if any(type(service) is Timeout and service.timeout_result != FAILED for service in node.services):
            notes.append("Timeout ignores its timeoutResult and always fails, as the C# does")
        if node.task and node.task.runs_first_child_only and len(node.children) > 1:
            notes.append(f"{class_name(node.task)} runs only its first child")
    return list(dict.fromkeys(notes))
