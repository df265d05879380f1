"""What a graph can hold but the builder cannot make."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pyruntime.graph import Graph, Input, Node, Output, Task
from pyruntime.graph.canvas import children, groups_under, port_name, ports_of
from pyruntime.graph.editor import declared_ports
from pyruntime.graph.tasks import Composite
from pyruntime.schema import Serialized, kinds
from pyruntime.vars import ValueType


class Obstacle(NamedTuple):
    at: Serialized
    what: str


def obstacles(graph: Graph, typed: Mapping[Task, Task]) -> Iterator[Obstacle]:
    """Without these the graph would run differently. `typed` has each unknown task as its C# declares it."""
    if None in graph.values:
        yield Obstacle(graph, "a null entry among the variables")
    for entry in graph.owned_objects():
        if entry.external_ref:
            yield Obstacle(graph, f"an object in another file (GUID {entry.external_ref.guid})")
        elif entry.unknown and entry not in typed:
            title = getattr(entry, "title", entry.name)
            yield Obstacle(entry, f"{title!r}, whose script {entry.script} has no Python class or C# source")
    if graph.root is None or graph.root.task is None or type(graph.root.task) is not Composite:
        yield Obstacle(graph.root or graph, "a root that is missing or is not a Composite")
        return
    yield from _task_obstacles(graph.root.task, Composite, set())
    seen: set[Serialized] = {graph.root, graph.root.task}
    for group in groups_under(graph.root):
        members = {node.task for node in children(group) if node.task}
        for node in vars(group.task)["nodes"]:
            if node is None:
                yield Obstacle(group, "a null entry among the nodes")
                continue
            if node in seen or node.task in seen:
                yield Obstacle(node, f"the node {_name(node)}, which is listed twice")
            seen.update(filter(None, (node, node.task)))
            if node.task and not (node.task.unknown and node.task not in typed):
                yield from _task_obstacles(node.task, type(typed.get(node.task, node.task)), members)


def losses(graph: Graph, typed: Mapping[Task, Task]) -> Iterator[Obstacle]:
    """These change no run in Python, but they are in the file, and a script would not bring them back."""
    owned = dict.fromkeys(graph.owned_objects())
    for entry in graph.stored:
        if entry not in owned:
            yield Obstacle(entry, f"the orphan {entry!r}")
    present = {str(entry.file_id) for entry in graph.stored}
    for entry in owned:
        raw, known = entry.raw or {}, typed.get(entry, entry) if isinstance(entry, Task) else entry
        keys = {known.former_keys.get(field.key, field.key) for field in known.fields().values()}
        for key in raw if entry in typed or not entry.unknown else ():
            if key not in keys and key not in _HEADER:
                yield Obstacle(entry, f"the unknown field {key} of {entry!r}")
        for field in entry.reference_fields():
            saved = raw.get(field.key)
            is_set = isinstance(saved, dict) and saved.get("fileID") != "0" and saved.get("fileID") not in present
            if is_set and not field.back and isinstance(field.kind, kinds.Reference) and not getattr(entry, field.name):
                yield Obstacle(entry, f"the broken reference {field.key} of {entry!r}")


_HEADER = (
    "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_PrefabParentObject",
    "m_PrefabInternal", "m_GameObject", "m_Enabled", "m_EditorHideFlags", "m_Script", "m_Name",
    "m_EditorClassIdentifier",
)  # fmt: skip


def _task_obstacles(task: Task, cls: type[Task], members: set[Task]) -> Iterator[Obstacle]:
    inputs, outputs = declared_ports(cls)
    if None in task.inputs or None in task.outputs:
        yield Obstacle(task, f"a missing port of {task.class_name}")
        return
    saved = [port and (port.title, port.type, port.task) for port in (*task.inputs, *task.outputs)]
    if saved != [(title, kind, task) for title, kind, _ in (*inputs, *outputs)] or len(task.inputs) != len(inputs):
        yield Obstacle(task, f"the ports of {task.class_name}, which are not those that its class declares")
        return
    for port in ports_of(task):
        far = port.output if isinstance(port, Input) else port.input
        if far is None:
            continue
        ends = " to ".join(map(port_name, (far, port) if isinstance(port, Input) else (port, far)))
        if far not in ports_of(far.task):
            yield Obstacle(port, f"the link from {ends}, one end of which is on no task")
        elif far.task not in members:
            yield Obstacle(port, f"the link from {ends}, which leaves its Composite")
        elif _is_one_sided(port):
            yield Obstacle(port, f"the link from {ends}, which only one side has")


def _is_one_sided(port: Input | Output) -> bool:
    """An output names only one of the inputs that use its value, so those do not count."""
    if isinstance(port, Output):
        return port.input is not None and port.input.output is not port
    return port.type == ValueType.NONE and port.output is not None and port.output.input is not port


def _name(node: Node) -> str:
    return node.task.class_name if node.task else repr(node.title)
