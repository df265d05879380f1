"""A behaviour tree as its window lays it out. The window overwrites the saved places whenever it draws."""

from pyruntime.running import RunOptions, Scenario
from pyruntime.tree import Composite, ICondition, IService, Node, State, Task, Tree, run
from unity_bridge.views.diagrams.diagram import Box, Diagram
from unity_bridge.views.diagrams.layout import add_branches, tree_grid
from unity_bridge.views.diagrams.replay import Replay
from unity_bridge.views.diagrams.rows import origin_fields, own_fields, service_fields, variables_of
from unity_bridge.views.outlines.tree import service_text, task_text
from unity_bridge.views.parts import class_name

_WIDTH, _HEIGHT, _COLUMN, _LEVEL = 200, 70, 215, 120
_ENDINGS = {State.SUCCESS: "success", State.FAILED: "failure"}


def diagram(tree: Tree) -> Diagram:
    drawn = Diagram(tree.name, "Behaviour tree", variables_of(tree))
    sheet = drawn.add_sheet(drawn.title, "down")
    ids = tree.planned_file_ids()
    boxes = {
        node: drawn.add_box(sheet, _box(node), (ids.get(part) for part in (node, node.task, *node.services) if part))
        for node in tree.nodes()
    }
    children = {box: [boxes[child] for child in node.children if child] for node, box in boxes.items()}
    for box, (column, depth) in tree_grid(sheet.boxes, children).items():
        box.place(column * _COLUMN, depth * _LEVEL, _WIDTH, _HEIGHT)
    add_branches(drawn, children)
    return drawn


def _box(node: Node) -> Box:
    task, services = node.task, [service for service in node.services if service]
    fields = own_fields(task, Task) if task else []
    text = task_text(task) if task else "no task"
    return Box(
        node.label,
        kind=class_name(task) if task else "No task",
        detail=text.removeprefix(node.label).strip() if f"{text} ".startswith(f"{node.label} ") else text,
        lines=[", ".join(map(service_text, services))],
        style=_style(task),
        fields=fields + service_fields(services, IService) + origin_fields(node, task),
    )


def _style(task: Task | None) -> str:
    if task is None or task.unknown:
        return "empty"
    return "control" if isinstance(task, Composite) else "test" if isinstance(task, ICondition) else "action"


def record(replay: Replay, tree: Tree, scenario: Scenario, options: RunOptions) -> None:
    trace = run(tree, scenario, options)
    replay.expect_log(trace.log)
    replay.diagram.notices += trace.notes
    for number, frame in enumerate(trace.frames):
        replay.visit(node for kind, node in frame.events if kind == "start")
        states = dict.fromkeys(frame.active, "running") | dict.fromkeys(frame.active[-1:], "active")
        if frame.status in _ENDINGS:
            states |= dict.fromkeys(frame.active[:1], _ENDINGS[frame.status])
        replay.add_frame(
            number,
            f"{frame.time:.2f} s: {'no update' if frame.status is None else frame.status.label}",
            states,
            wires=map(replay.diagram.box_of.get, frame.active),
            variables=frame.values,
        )
    replay.end_with(trace.error)
