"""Models that the tests of the diagrams and of the page share."""

from pyruntime.graph import Graph, tasks

from support import FIXTURE

VOLLEY = FIXTURE / "Assets" / "Graphs" / "Volley.asset"
DAMAGE = FIXTURE / "Assets" / "Graphs" / "Damage.asset"

HOSTILE = [
    "</script>",
    '"a" --> b',
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "]]> &amp; $script ${data}",
    "end",
    "%%{init: {}}%% `*b*` ```",
    "direction TB",
    "__proto__",
    "é 日本語 🙂",
]


def titled(title):
    """A graph with this text wherever a designer can type."""
    graph = Graph(title)
    graph.start >> graph.log(graph.var(title, title))
    graph.node(tasks.LogValue).title = title
    graph.add(tasks.Composite, title=title).output("Result").title = title
    return graph


def chain(steps):
    """Four nodes a step."""
    graph = Graph("Chain")
    total, last = graph.var("total", 0.0), graph.start
    for _ in range(steps):
        step = graph.set(total, total + 1)
        last >> step
        last = step
    return graph
