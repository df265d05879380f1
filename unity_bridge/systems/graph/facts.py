"""Facts about a graph: its steps, what each reads and where each leads."""

from collections.abc import Iterator
from functools import cache

from pyruntime.graph import Graph, Input, Node, Output, Task
from pyruntime.graph.tasks import Composite
from unity_bridge.structure.facts import Fact, Thing, facts_of, order, worded_keys
from unity_bridge.structure.wording import literal
from unity_bridge.systems.graph.formulas import ELIDED, Formulas
from unity_bridge.systems.graph.top_level import start_task
from unity_bridge.systems.vars.description import with_variables

Covers = list[tuple[Thing, str]]


def facts(graph: Graph) -> Iterator[Fact]:
    yield from facts_of(with_variables(graph, "Graph", "right"))
    nodes = [entry for entry in graph.owned_objects() if isinstance(entry, Node)]
    describer = _Describer(nodes)
    for node in nodes:
        name = node.task.class_name if node.task else "empty"
        yield Fact(node, f"{name} node", node.title, "the title", covers=[(node, "title")])
        if node.task:
            yield from describer.facts(node.task)
        else:
            yield Fact(node, "a node without a task", "", things=())
        if isinstance(node.task, Composite):
            members = dict.fromkeys(filter(None, node.task.nodes), "")
            subject = graph.name if node is graph.root else node.title
            yield order(node, subject, "nodes", members, [(node.task, "nodes")])._replace(is_cosmetic=True)
    yield describer.entry(graph)


class _Describer:
    def __init__(self, nodes: list[Node]) -> None:
        self._formulas = Formulas(elide=True)
        self._step = cache(self._formulas.step)
        self._node_of = {node.task: node for node in nodes if node.task}
        self._pulled = {port.output for task in self._node_of for port in task.value_inputs}

    def facts(self, task: Task) -> Iterator[Fact]:
        outputs = [port for port in task.outputs if port]
        used = [port for port in outputs if port in self._pulled]
        has_flow = _is_entered(task) or any(port.is_execution and port.input for port in outputs)
        if used and not has_flow and not any(map(self._is_elided, used)):
            return  # A short value is told as part of whatever reads it.
        text = self._step(task) if has_flow or not task.as_value else self._formulas.definition(task)
        inputs = task.value_inputs
        covers = [(self._node_of[task], ""), *(cover for port in inputs for cover in self._reading(port))]
        yield Fact(task, "step" if has_flow else "node", text, covers=covers, things=())
        subject = self._formulas.opening(task)
        for declared in task.settings():
            yield Fact(
                task, subject, literal(getattr(task, declared.name)), declared.key, covers=[(task, declared.key)]
            )
        for port in inputs:
            value = self._formulas.value(port.output) if port.output else ""
            verb = "reads" if len(inputs) == 1 else f"reads at {port.title}"
            far = [port.output] if value == ELIDED.text else None
            yield Fact(task, subject, value, f"input {port.title}", verb, self._reading(port), far)
        for output in outputs:
            if output.is_execution:
                yield self._leading(task, output)

    def entry(self, graph: Graph) -> Fact:
        """Returns the fact of which Start runs, which is the only effect of the order of the nodes."""
        starts = [task] if (task := start_task(graph)) else []
        firsts = [self._leading(start, port).text for start in starts for port in start.outputs if port]
        return Fact(graph, graph.name, "".join(firsts), "entry", "starts with", things=starts)

    def _leading(self, task: Task, output: Output) -> Fact:
        far = output.input.task if output.input else None
        verb = "leads to" if output.title == "Sync" else f"leads from {output.title} to"
        covers: Covers = [(output, "input inputs"), (output.input, "output")]
        text = self._step(far) if far else ""
        return Fact(task, self._step(task), text, f"output {output.title}", verb, covers, [output.input])

    def _reading(self, port: Input) -> Covers:
        """The links, nodes and constants that the text of an input's value stands for."""
        covers: Covers = []
        pending, seen = [port], {port}
        for input in pending:
            covers += [(input, "output"), (input.output, "input inputs")]
            if input.output and (task := input.output.task) and not self._is_elided(input.output):
                covers += [(task, worded_keys(task)), (self._node_of.get(task), "")]
                operands = [] if _is_entered(task) else [port for port in task.value_inputs if port not in seen]
                seen.update(operands)
                pending += operands
        return covers

    def _is_elided(self, output: Output) -> bool:
        return self._formulas.value(output) == ELIDED.text


def _is_entered(task: Task) -> bool:
    return any(port and port.is_execution and port.output for port in task.inputs)
