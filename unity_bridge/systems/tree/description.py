"""A tree as a designer thinks of it: each node under its parent. The window lays it out, so no place is given."""

from functools import partial

from pyruntime import tree as trees
from pyruntime.schema.scripts import is_built_in
from pyruntime.tree import Composite, IService, Node, Task, Timeout, Tree
from pyruntime.tree.model import class_name
from pyruntime.trees import descend
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.looks import Look
from unity_bridge.structure.wording import literal, with_settings
from unity_bridge.systems.vars.description import add_services, ticking_text, with_variables


def describe(tree: Tree) -> Structure:
    structure, top = with_variables(tree, "Tree", "down"), tree.element_id
    if tree.root is None:
        structure.remark(top, "The tree has no root, so it cannot run.")
        return structure
    for node, parent, is_repeat in descend([tree.root], lambda node: node.children if node else (), set[Node | None]()):
        parent_id = parent.element_id if parent else top
        if node and parent:
            remark = "this node is listed more than once" if is_repeat else ""
            structure.edges.append(Edge("child", parent_id, node.element_id, remark=remark))
        if node is None or is_repeat:
            structure.remark(parent_id, f"{node.label} (listed again)" if node else "(a null entry)")
            continue
        text, where = task_text(node.task), f"under {parent.label}" if parent else "as the root"
        doing = "; ".join([text, *map(service_text, node.services)])
        structure.add(
            Element(
                node.element_id,
                "task",
                parent_id,
                node.label,
                text,
                node,
                [node.task] if node.task else [],
                holder=(parent.task.element_id, "nodes") if parent and parent.task else (top, "root"),
                lines=[f"{node.title}: {doing}" if node.is_titled else doing],
                name=f"{node.label} {where}",
                where=where,
                pitfalls=_pitfalls(node),
                look=partial(_look, node),
            )
        )
        add_services(structure, node, node.element_id, node.label, service_text)
    return structure


def task_text(task: Task | None) -> str:
    if task is None:
        return "(no task)"
    name = class_name(task)
    match task if is_built_in(type(task)) else None:  # A subclass may do anything.
        case trees.Wait(time=time):
            return f"{name} {literal(time)} s"
        case trees.Repeat(until=until):
            return f"{name} for ever" if until == trees.StopCondition.NEVER else f"{name} until {until.label}"
        case trees.Convert(from_state=source, to_state=target):
            return f"{name} {source.label} to {target.label}"
        case trees.Random(shuffle_results=shuffles):
            return f"{name}, never the same twice" if shuffles else name
        case trees.CheckBool(var_name=variable, var_value=value):
            return f"{name} {variable} is {literal(value)}"
        case trees.CheckProbability(probability=probability):
            return f"{name} {literal(probability)}"
    return with_settings(name, task)


def service_text(service: IService | None) -> str:
    if service is None:
        return "(a null service)"
    if type(service) is Timeout:
        bounds = " to ".join(dict.fromkeys(map(literal, (service.timeout_time_min, service.timeout_time_max))))
        return f"Timeout {bounds} s at {service.ticks_per_second}/s"
    return f"service {ticking_text(class_name(service), service)}"


def _pitfalls(node: Node) -> list[str]:
    notes = []
    if any(type(service) is Timeout and service.timeout_result != trees.FAILED for service in node.services):
        notes.append("Timeout ignores its timeoutResult and always fails, as the C# does")
    if node.task and node.task.runs_first_child_only and len(node.children) > 1:
        notes.append(f"{class_name(node.task)} runs only its first child")
    return notes


def _look(node: Node) -> Look:
    task, text = node.task, task_text(node.task) if node.task else "no task"
    style = "control" if isinstance(task, Composite) else "test" if isinstance(task, trees.ICondition) else "action"
    return Look(
        node.label,
        kind=class_name(task) if task else "No task",
        detail=text.removeprefix(node.label).strip() if f"{text} ".startswith(f"{node.label} ") else text,
        style="empty" if task is None or task.unknown else style,
        size=(200, 70),
        lines=[", ".join(map(service_text, filter(None, node.services)))],
    )
