"""A graph as the Graph Window shows it, and the links that the window hides."""

from collections.abc import Iterable, Mapping
from typing import Any

from pyruntime.graph import Call, Graph, GraphRun, Input, Node, Output, Task, run
from pyruntime.graph.canvas import children, groups_under, ports_of
from pyruntime.graph.layout import is_floating
from pyruntime.graph.tasks import Composite, Start
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.running import RunOptions, Scenario
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import Cell, ValueType
from unity_bridge.structure.wording import literal
from unity_bridge.views.diagrams.diagram import FLOW, Box, Diagram, Port, Wire
from unity_bridge.views.diagrams.layout import unstack
from unity_bridge.views.diagrams.replay import Replay
from unity_bridge.views.diagrams.rows import origin_fields, own_fields, summary, variables_of
from unity_bridge.views.reports.graph import is_end_of_chain


def diagram(graph: Graph) -> Diagram:
    drawn = Diagram(graph.name, "Graph", variables_of(graph))
    if any(is_floating(node) for group in groups_under(graph.root) for node in children(group)):
        graph = graph.copy()
        graph.lay_out()
    ids = graph.planned_file_ids()
    boxes: dict[Task, Box] = {}
    groups = [(drawn.add_sheet(drawn.title, "right"), graph.root)]
    for sheet, group in groups:
        for node in children(group) if group else ():
            if ids.get(node) in drawn.box_of:
                continue
            task = node.task
            box = drawn.add_box(sheet, _box(node), (ids.get(part) for part in (node, task, *ports_of(task)) if part))
            if task and boxes.setdefault(task, box) is box and isinstance(task, Composite):
                groups.append((drawn.add_sheet(box.title, "right", box), node))
        unstack(sheet.boxes)
    _add_wires(drawn, boxes, ids)
    return drawn


def _box(node: Node) -> Box:
    task = node.task
    if task is None:
        box = Box(node.title, kind="No task", style="empty", shape="card", fields=origin_fields(node, None))
    else:
        fields = own_fields(task, Task)
        title, kind = task.title or task.class_name, task.class_name
        # The editor titles every node "Node", so any other title was chosen by someone.
        is_named = node.title not in ("", "Node", title, kind)
        detail = getattr(task, "value_id", "") or summary(fields)
        if not detail and task.script.name and (is_named or title.replace(" ", "") not in kind):
            detail = kind
        box = Box(
            node.title if is_named else title,
            kind=kind,
            detail=detail,
            style=_box_style(task),
            shape="card",
            inputs=_ports(task.inputs),
            outputs=_ports(task.outputs),
            fields=fields + origin_fields(node, task),
        )
    rows = max(len(box.inputs), len(box.outputs))
    box.place(node.rect.x, node.rect.y, max(200, node.rect.width), max(50, 32 + 22 * rows))
    return box


def _box_style(task: Task) -> str:
    if task.unknown:
        return "empty"
    if isinstance(task, Start | Composite):
        return "entry" if isinstance(task, Start) else "group"
    if task.is_step:
        return "control" if sum(1 for port in task.outputs if port and port.type == ValueType.NONE) > 1 else "action"
    return "plain"


def _ports(ports: list[Input | None] | list[Output | None]) -> list[Port]:
    return [Port(port.title, _style(port.type)) if port else Port("(missing)", "other") for port in ports]


def _style(value_type: ValueType) -> str:
    return FLOW if value_type == ValueType.NONE else value_type.label.lower()


def _add_wires(drawn: Diagram, boxes: dict[Task, Box], ids: dict[Serialized, int]) -> None:
    places: dict[Input | Output, tuple[Box, int | None]] = {}
    links: dict[tuple[Output, Input], None] = {}
    for task, box in boxes.items():
        for row, output in enumerate(task.outputs):
            if output:
                places[output] = box, row
                links.update({(output, output.input): None} if output.input else {})
        for row, port in enumerate(task.inputs):
            if port:
                places[port] = box, row
                links.update({(port.output, port): None} if port.output else {})
    for output, port in links:
        (source, output_row), (target, input_row) = (places.get(end) or _outside(end) for end in (output, port))
        is_flow = port.type == ValueType.NONE
        is_followed = output.input is port if is_flow else port.output is output
        kind, caller = ("sync", output) if is_flow else ("pull", port)
        style = _style(port.type if output.type == ValueType.OTHER and not is_flow else output.type)
        wire = Wire(source, target, output_row, input_row, style, remark=_remark(output.input is port, is_followed))
        drawn.add_wire(wire, [(kind, ids.get(caller.task), caller.title)] if is_followed and caller.task else [])


def _outside(port: Input | Output) -> tuple[Box, None]:
    return Box(f"{port.task.title} (in no group)" if port.task else "(no task)"), None


def _remark(is_shown: bool, is_followed: bool) -> str:
    if is_shown:
        return "" if is_followed else "the editor draws this link, but no value follows it"
    return "the editor hides this link" + ("" if is_followed else ", and execution never follows it")


def record(replay: Replay, graph: Graph, scenario: Scenario, options: RunOptions) -> None:
    tasks = [node.task for node in (children(graph.root) if graph.root else ()) if node.task]
    planned = {} if all(task.file_id for task in tasks) else graph.planned_file_ids()
    by_id = {planned.get(task, task.file_id): task for task in tasks}
    start = next((key for key, task in reversed(by_id.items()) if isinstance(task, Start)), None)
    watcher = _Watcher(replay, start, {} if options.stubs else by_id)
    trace = run(graph, scenario, options, watcher)
    if watcher.run is None and (trace.error is None or trace.error.phase != "create"):
        replay.add("Start", {start: "active"}, variables=trace.variables)  # It is linked to nothing.
    watcher.catch_up()
    replay.diagram.notices += trace.notes
    faults = [line for line in trace.set_up_log if line.level != "log"]
    if replay.steps:
        replay.steps[0].log[:0] = [(line.level, line.message) for line in faults]
    else:
        replay.expect_log(faults)
    replay.end_with(trace.error, watcher.callers[-1] if replay.steps else None)


class _Watcher:
    """Makes a step when execution enters a task, when a value arrives, and when a task logs or sets a variable."""

    def __init__(self, replay: Replay, start: int | None, tasks: Mapping[int | None, Task]) -> None:
        self.callers = [start]
        self.run: GraphRun | None = None
        self._replay, self._tasks = replay, tasks
        self._logged = 0

    def enter(self, run: GraphRun, call: Call) -> None:
        if self.run is None:
            self.run = run
            variables = {name: _plain(cell) for name, cell in run.by_name.items()}
            self._replay.add("Start", {call.caller: "active"}, variables=variables)
        self.catch_up()
        self.callers.append(call.task)
        if self._replay.is_cut:
            self._replay.visit((call.task,))
        elif call.kind == "sync":
            title = f"{self._name(call.caller)} fires {call.port}, which runs {self._name(call.task)}"
            self._replay.add(title, {call.task: "active"}, wires=[(call.kind, call.caller, call.port)])

    def leave(self, run: GraphRun, call: Call, result: Cell | None) -> None:
        self.catch_up()
        self.callers.pop()
        if call.kind == "pull" and not self._replay.is_cut:
            wire, text = (call.kind, call.caller, call.port), literal(_plain(result))
            title = f"{self._name(call.caller)} reads {call.port} from {self._name(call.task)}"
            self._replay.add(title, {call.caller: "running", call.task: "active"}, wires=[wire], values={wire: text})

    def catch_up(self) -> None:
        """Whatever changed since the last call began or ended is the work of the task that is now on top."""
        if self.run is None or self._replay.is_cut:
            return
        task, run = self.callers[-1], self.run
        lines = [line for line in run.log[self._logged :] if not is_end_of_chain(line)]
        self._logged = len(run.log)
        changes = self._replay.changes({name: _plain(run.by_name[name]) for name in self._may_set(task, run)})
        if lines or changes:
            title = f"{self._name(task)} {'logs' if lines else 'sets a variable'}"
            self._replay.add(title, {task: "active"}, variables=changes, log=lines)

    def _may_set(self, key: int | None, run: GraphRun) -> Iterable[str]:
        """Looking at every variable after every call would be quadratic, and built-in tasks name the one they set."""
        task = self._tasks.get(key)
        if task is None or not is_built_in(type(task)):
            return run.by_name
        return [task.value_id] if isinstance(task, VariableTask) and task.value_id in run.by_name else []

    def _name(self, task: int | None) -> str:
        box = self._replay.diagram.box_of.get(task)
        return box.name if box else "A task"


def _plain(cell: Cell | None) -> Any:
    if cell is None:
        return None
    return [_plain(item) for item in cell.items] if cell.items else cell.value
