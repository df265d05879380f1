"""A graph as the Graph Window shows it, and the links that the window hides."""

from functools import partial

from pyruntime.graph import Graph, Input, Node, Output, Task
from pyruntime.graph.canvas import children, ports_of
from pyruntime.graph.tasks import Composite, Start
from pyruntime.trees import descend
from pyruntime.vars import ValueType
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.looks import FLOW, Look, Port
from unity_bridge.structure.wording import setting_texts
from unity_bridge.systems.vars.description import UNTITLED, with_variables


def describe(graph: Graph) -> Structure:
    """A node goes by the fileID of its task, as it does in a trace."""
    structure, tasks = with_variables(graph, "Graph", "right"), list[Task]()
    for node, parent, is_repeat in descend(children(graph.root) if graph.root else [], children, set()):
        task = node.task
        if not is_repeat and (task or node).element_id not in structure.by_id:
            tasks += [task] if task else []
            structure.add(
                Element(
                    (task or node).element_id,
                    "task",
                    parent.task.element_id if parent and parent.task else graph.element_id,
                    task.class_name if task else node.title,
                    source=node,
                    parts=[task, *ports_of(task)] if task else [],
                    place=(node.rect.x, node.rect.y),
                    look=partial(_look, node),
                    canvas="right" if isinstance(task, Composite) else None,
                )
            )
    _add_links(structure, tasks)
    return structure


def _add_links(structure: Structure, tasks: list[Task]) -> None:
    rows: dict[Input | Output | None, tuple[str, int | None]] = {}
    links: dict[tuple[Output, Input], None] = {}
    for task in tasks:
        rows |= {port: (task.element_id, row) for side in (task.inputs, task.outputs) for row, port in enumerate(side)}
        links |= {(port, port.input): None for port in task.outputs if port and port.input}
        links |= {(port.output, port): None for port in task.inputs if port and port.output}
    for output, port in links:
        for end in (end for end in (output, port) if end not in rows):
            rows[end] = end.element_id, None
            structure.outsiders[end.element_id] = f"{end.task.title} (in no group)" if end.task else "(no task)"
        (source, output_row), (target, input_row) = rows[output], rows[port]
        is_followed = output.input is port if port.is_execution else port.output is output
        link_id = (output if port.is_execution else port).element_id if is_followed else None
        style = _style(port if output.type == ValueType.OTHER and not port.is_execution else output)
        remark = _remark(output.input is port, is_followed)
        structure.edges.append(Edge("link", source, target, link_id, "", None, (output_row, input_row), style, remark))


def _remark(is_shown: bool, is_followed: bool) -> str:
    if is_shown:
        return "" if is_followed else "the editor draws this link, but no value follows it"
    return "the editor hides this link" + ("" if is_followed else ", and execution never follows it")


def _look(node: Node) -> Look:
    task, width = node.task, max(200, node.rect.width)
    if task is None:
        return Look(node.title, "No task", style="empty", shape="card", size=(width, 50))
    title, kind, settings = task.title or task.class_name, task.class_name, setting_texts(task)
    is_named = node.title not in (*UNTITLED, title, kind)
    summary = settings.values() if len(settings) == 1 else [f"{key} {text}" for key, text in settings.items()]
    detail = task.saved_text("valueId") or ", ".join(summary)
    if not detail and task.script.name and (is_named or title.replace(" ", "") not in kind):
        detail = kind
    inputs, outputs = (
        [Port(port.title, _style(port)) if port else Port("(missing)", "other") for port in side]
        for side in (task.inputs, task.outputs)
    )
    size = width, max(50, 32 + 22 * max(len(inputs), len(outputs)))
    return Look(
        node.title if is_named else title, kind, detail, _box_style(task), "card", size, inputs=inputs, outputs=outputs
    )


def _box_style(task: Task) -> str:
    if task.unknown:
        return "empty"
    if isinstance(task, Start | Composite):
        return "entry" if isinstance(task, Start) else "group"
    return "plain" if not task.is_step else "control" if len(task.execution_outputs) > 1 else "action"


def _style(port: Input | Output) -> str:
    return FLOW if port.is_execution else port.type.label.lower()
