"""A Python script that rebuilds a graph."""

from types import SimpleNamespace

from pyruntime.errors import StrPath
from pyruntime.graph import Graph, Input, Node, Output, Variable, tasks, working
from pyruntime.graph.blocks import places_under
from pyruntime.graph.canvas import groups_under
from pyruntime.schema import Field, Record
from unity_bridge.assets.codegen.layers import write_layer, write_variables
from unity_bridge.assets.codegen.source import Source, bracketed
from unity_bridge.project.pyliterals import float_literal
from unity_bridge.systems.graph.codegen.obstacles import obstacles
from unity_bridge.systems.graph.codegen.phrases import Phrase
from unity_bridge.systems.graph.codegen.statements import DEFAULT_NODES, GroupWriter

_DERIVED: dict[type[Record], tuple[str, ...]] = {Node: ("rect",), Input: ("order",), Output: ("order", "input")}
_ARRANGEMENT = """\
# The order, position and task fileID of each node in the asset. New nodes need no entry.
# Without this the graph does the same, but is laid out afresh and logs its set-up in another order."""


def write(model: Graph, path: StrPath, lossy: bool) -> bytes:
    return write_layer(
        model,
        path,
        lossy,
        noun="graph",
        variable="graph",
        write_lines=_write_graph,
        obstacles=obstacles,
        is_compared=_is_compared,
    )


def _is_compared(record: Record, field: Field) -> bool:
    """Leaves out what the Graph Window works out again: sizes, the order of ports, and links that mirror others."""
    return not field.back and field.name not in _DERIVED.get(type(record), ())


def _write_graph(source: Source, graph: Graph) -> None:
    source.namespace["ub"] = SimpleNamespace(Graph=Graph)
    source.taken |= {"g", DEFAULT_NODES}
    source.import_module(tasks)
    source.import_module(working)
    source.lines.append(f"graph = g = ub.Graph({source.literal(graph.name)})")
    handles = write_variables(source, graph, "g", takes_type=True)
    variables = {value.name: Phrase(name, Variable(value)) for value, name in handles.items()}
    root, *nested = groups_under(graph.root)
    GroupWriter(source, variables, root, is_root=True).write()
    if nested:  # Their own Starts and Exits go in one call, as each call walks the whole graph.
        source.lines.append(f"{DEFAULT_NODES} = []  # The Start and the Exit that each new Composite comes with.")
        for group in nested:
            GroupWriter(source, variables, group, is_root=False).write()
        source.lines.append(f"g.remove(*{DEFAULT_NODES})")
    if (rows := _arrangement(source, graph)) != _arrangement(source, source.run()["graph"]):
        source.paragraph(_ARRANGEMENT, bracketed("g.arrange({", "\n".join(rows), "})"))


def _arrangement(source: Source, graph: Graph) -> list[str]:
    """The rows of the table for `g.arrange`, which makes the rebuilt graph's trace the same to the letter."""
    graph.lay_out()
    file_ids = graph.planned_file_ids()
    return [
        f"{source.literal(place)}: ({_position(node)}, {file_ids[node.task] if node.task else 0}),"
        for node, place in places_under(graph.root).items()
    ]


def _position(node: Node) -> str:
    return ", ".join(float_literal(number).removesuffix(".0") for number in (node.rect.x, node.rect.y))
