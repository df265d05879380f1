"""A Python script that rebuilds a graph. It is only ever written: loading one would run code."""

from collections.abc import Iterator
from functools import partial
from types import CodeType, SimpleNamespace
from typing import Any

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from pyruntime.graph import Graph, Node, Task, Variable
from pyruntime.graph.blocks import places_under
from pyruntime.graph.canvas import groups_under
from pyruntime.graph.tasks import Composite
from pyruntime.schema import Serialized, added_fields
from pyruntime.vars import Value, ValueType
from pyruntime.vars.model import SLOTS
from unity_bridge import files
from unity_bridge.assets.decoding import fill, read_file_id
from unity_bridge.assets.references import name_references
from unity_bridge.assets.renamed_fields import reconcile
from unity_bridge.assets.script_resolver import ScriptResolver
from unity_bridge.project.project import Project
from unity_bridge.project.pyliterals import float_literal
from unity_bridge.systems.graph.codegen.obstacles import Obstacle, losses, obstacles
from unity_bridge.systems.graph.codegen.phrases import Phrase
from unity_bridge.systems.graph.codegen.source import DEFAULT_NODES, Source, bracketed, call
from unity_bridge.systems.graph.codegen.statements import Context, GroupWriter, write_titles

_MOST_NAMED = 8
_ARRANGEMENT = """\
# The order, position and task fileID of each node in the asset. New nodes need no entry.
# Without this the graph does the same, but is laid out afresh and logs its set-up in another order."""
_SAVE = """\
if __name__ == "__main__":
    # Once this script, and not the Graph Window, is where the graph is edited, add overwrite=True.
    ub.save(graph, Path(__file__).with_suffix(".asset"))"""


@collector_paused()
def write(model: Graph, path: StrPath, lossy: bool) -> bytes:
    project = Project.find(model.path)
    name_references(model, project)
    typed = dict(_typed_by_csharp(model, project)) if project else {}
    _refuse(model, list(obstacles(model, typed)), "repair the graph, or convert it to .json, which holds everything")
    if not lossy:
        _refuse(model, list(losses(model, typed)), "to leave that out, pass lossy=True (--lossy)")
    source = Source(files.real_path(path).parent, project.root if project else None)
    try:
        _write_graph(source, model, typed)
        code = [compile(line, "<script>", "exec") for line in source.lines]
        arrangement = _arrangement(source, model, _rebuilt(code, source.imported), typed)
    except BridgeError as error:
        raise BridgeError(f"{_CANNOT} {error.message}", path=model.path, line=error.line) from None
    used = {name for statement in code for name in statement.co_names}
    own = sorted(line for name, line in source.imports.items() if name in used)
    here = ["HERE = Path(__file__).resolve().parent"] if source.set_up else []
    sections = [
        ['"""Builds a Behaviour Graph. Run this file to save the graph beside it."""'],
        [*["import sys"] * any(line.startswith("sys.") for line in source.set_up), "from pathlib import Path"],
        ["import unity_bridge as ub", *own],
        [*here, *source.set_up],
        source.lines,
        arrangement,
        [_SAVE],
    ]
    return ("\n\n".join("\n".join(lines) for lines in sections if lines) + "\n").encode()


_CANNOT = "the builder cannot express this graph:"


def _refuse(graph: Graph, found: list[Obstacle], help: str) -> None:
    if found:
        named = list(dict.fromkeys(obstacle.what for obstacle in found))
        more = f"; and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
        message = f"{_CANNOT} {'; '.join(named[:_MOST_NAMED])}{more}"
        raise BridgeError(message, path=graph.path, line=found[0].at.line, help=help)


class _Resolver:
    def __init__(self, graph: Graph) -> None:
        self._objects = {entry.file_id: entry for entry in graph.stored}

    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None:
        return self._objects.get(read_file_id(reference))


def _typed_by_csharp(graph: Graph, project: Project) -> Iterator[tuple[Task, Task]]:
    """Each task without a Python class, and a copy that has the fields of its C#, if the project has that."""
    resolver, twins = _Resolver(graph), ScriptResolver(graph.path, project)
    for task in graph.owned_objects():
        if isinstance(task, Task) and task.unknown and task.script.name and project.path_of(task.script.guid, ".cs"):
            if type(task).script == task.script:  # It was placed from Python.
                yield task, task
                continue
            copy = project.task(task.script.name)()
            fill(copy, task.raw or {}, resolver)
            reconcile(copy, partial(twins.csharp_fields, task.script), resolver)
            yield task, copy


def _write_graph(source: Source, graph: Graph, typed: dict[Task, Task]) -> None:
    source.lines.append(f"graph = g = ub.Graph({source.literal(graph.name)})")
    source.lines += ["g.enabled = True"] * graph.enabled
    variables: dict[str, Phrase] = {}
    for value in filter(None, graph.values):
        if value.name in variables:
            _write_shadowed_variable(source, value)
        else:
            variables[value.name] = _write_variable(source, value)
    source.lines += [""] * bool(variables)
    context = Context(source, variables, typed, {})
    root, *nested = groups_under(graph.root)
    write_titles(source, root, "g.root", "Node")
    GroupWriter(context, root, is_root=True).write()
    if nested:  # Their own Starts and Exits go in one call, as each call walks the whole graph.
        source.lines.append(f"{DEFAULT_NODES} = []  # The Start and the Exit that each new Composite comes with.")
        for group in nested:
            GroupWriter(context, group, is_root=False).write()
        source.lines.append(f"g.remove(*{DEFAULT_NODES})")


def _write_variable(source: Source, value: Value) -> Phrase:
    arguments = [source.literal(value.name), *[source.literal(value.value)] * (value.type in SLOTS)]
    if value.type not in SLOTS or value.type == ValueType.OTHER:
        arguments.append(f"type={source.literal(value.type)}")
    name = source.assign(value.name, call("g.var", arguments))
    for slot in dict.fromkeys(SLOTS.values()):  # What a variable held before its type was changed.
        if slot != SLOTS.get(value.type) and getattr(value, slot):
            source.lines.append(f"{name}.definition.{slot} = {source.literal(getattr(value, slot))}")
    return Phrase(name, Variable(value))


def _write_shadowed_variable(source: Source, value: Value) -> None:
    fields = {name: getattr(value, name) for name in ("name", *value.fields())}
    arguments = [f"{name}={source.literal(held)}" for name, held in fields.items() if held]
    made = f"{source.class_name(Value)}({', '.join(arguments)})"
    source.lines.append(f"g.values.append({made})  # No task reads this: an earlier variable has its name.")


def _rebuilt(code: list[CodeType], imported: dict[str, Any]) -> Graph:
    """What the lines build. They hold nothing of the user's but literals, and import nothing."""
    names = {**imported, "ub": SimpleNamespace(Graph=Graph)}
    for statement in code:
        exec(statement, names)
    graph: Graph = names["graph"]
    return graph


def _arrangement(source: Source, graph: Graph, rebuilt: Graph, typed: dict[Task, Task]) -> list[str]:
    """The call that makes the rebuilt graph's trace the same to the letter, unless it already is."""
    places, new_places = places_under(graph.root), places_under(rebuilt.root)
    meaning, new_meaning = _meaning(places, typed), _meaning(new_places, {})
    for node, place in places.items():
        if meaning[place] != new_meaning.get(place):
            raise BridgeError(f"the node {place}", line=node.line)
    table = _table(graph, places)
    if list(table.items()) == list(_table(rebuilt, new_places).items()):
        return []
    rows = [f"{source.literal(place)}: ({x}, {y}, {file_id})," for place, (x, y, file_id) in table.items()]
    return [_ARRANGEMENT, bracketed("g.arrange({", "\n".join(rows), "})")]


def _meaning(places: dict[Node, str], typed: dict[Task, Task]) -> dict[str, object]:
    """All that a run reads of each node."""
    by_task: dict[Task | None, str] = {node.task: place for node, place in places.items() if node.task}

    def describe(task: Task) -> object:
        own = typed.get(task, task)
        fields = [repr(getattr(own, field.name)) for field in added_fields(type(own), Composite)]
        sources = [port.output and (by_task[port.output.task], port.output.title) for port in task.inputs if port]
        return type(own), task.title, fields, sources

    return {place: node.task and describe(node.task) for node, place in places.items()}


def _table(graph: Graph, places: dict[Node, str]) -> dict[str, tuple[str, str, int]]:
    graph.lay_out()
    file_ids = graph.planned_file_ids()
    return {
        place: (_coordinate(node.rect.x), _coordinate(node.rect.y), file_ids[node.task] if node.task else 0)
        for node, place in places.items()
    }


def _coordinate(number: float) -> str:
    return float_literal(number).removesuffix(".0")
