"""What a graph logged and spawned, its error and its final variables."""

from collections import Counter
from collections.abc import Mapping

from pyruntime.graph import Graph, GraphTrace, Task
from pyruntime.graph.tasks import Composite, Spawn, Start
from pyruntime.running import LogLine
from pyruntime.vars import Cell, ValueType
from unity_bridge.assets.references import name_references
from unity_bridge.structure.wording import literal, section


def report(graph: Graph, trace: GraphTrace, verbose: bool) -> list[str]:
    lines: list[str] = []
    tasks = _members(graph)
    if not trace.overflowed:
        set_up = [line for line in trace.set_up_log if verbose or line.level != "log"]
        lines += [_logged(line) for line in (*set_up, *trace.run_log) if verbose or not is_end_of_chain(line)]
    if trace.error:
        when = "during set-up" if trace.error.phase == "create" else "while running"
        lines.append(f"error: {trace.error.type} {when}: {trace.error.detail}")
    if not trace.overflowed:
        lines += section("spawned", _spawned(graph, trace, tasks))
        lines += section("variables", [f"{cell.name} = {_value(cell)}" for cell in trace.values])
    return lines + [f"note: {note}" for note in (*trace.notes, *_pitfalls(trace, tasks))]


def _logged(line: LogLine) -> str:
    return line.message if line.level == "log" else f"{line.level}: {line.message}"


def is_end_of_chain(line: LogLine) -> bool:
    """The C# warns at the end of every chain, however sound."""
    return line.level == "warning" and ":: There is no output named " in line.message


def _value(cell: Cell) -> str:
    return literal([item.value for item in cell.items] if cell.items else cell.value)


def _spawned(graph: Graph, trace: GraphTrace, tasks: Mapping[int, Task]) -> list[str]:
    if spawns := Counter(task for task in map(tasks.get, trace.spawns) if isinstance(task, Spawn)):
        name_references(graph)
    return [literal(task.prefab) + (f" x {times:,}" if times > 1 else "") for task, times in spawns.items()]


def _members(graph: Graph) -> dict[int, Task]:
    """The tasks of the top level, by fileID."""
    root, ids = graph.root.task if graph.root else None, graph.planned_file_ids()
    nodes = root.nodes if isinstance(root, Composite) else []
    return {ids[node.task]: node.task for node in nodes if node and node.task in ids}


def _pitfalls(trace: GraphTrace, tasks: Mapping[int, Task]) -> list[str]:
    """Of the tasks that ran, and of those that they are linked to but could not call."""
    called = {call.task for call in trace.calls}
    touched: list[Task | None] = []
    for file_id, task in tasks.items():
        if file_id in called or isinstance(task, Start):
            far_ends = [port.input for port in task.outputs if port and port.type == ValueType.NONE]
            touched += [task, *(far.task for far in far_ends if far)]
            touched += [
                port.output.task for port in task.inputs if port and port.output and port.type != ValueType.NONE
            ]
    return list(dict.fromkeys(task.pitfall for task in touched if task and task.pitfall))
