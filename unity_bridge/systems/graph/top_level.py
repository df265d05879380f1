"""The top level of a graph, which is all that runs. In a damaged file it may be missing."""

from pyruntime.graph import Graph, Task
from pyruntime.graph.tasks import Composite


def root_composite(graph: Graph) -> Composite | None:
    return graph.root.task if graph.root and isinstance(graph.root.task, Composite) else None


def start_task(graph: Graph) -> Task | None:
    """The Start that a run begins with."""
    return node.task if (root := root_composite(graph)) and (node := root.start_node) else None
