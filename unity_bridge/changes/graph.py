"""Facts about a graph: its steps, what each reads and where each leads."""

from collections.abc import Iterator

from pyruntime.graph import Graph, Input, Node, Output, Task
from pyruntime.graph.tasks import Composite, Start
from pyruntime.schema import added_fields
from pyruntime.vars import ValueType
from unity_bridge.changes.facts import Fact, Thing, order, own_keys, variable_facts
from unity_bridge.structure.wording import literal
from unity_bridge.views.outlines.formulas import ELIDED, Formulas

Covers = list[tuple[Thing, str]]


def facts(graph: Graph) -> Iterator[Fact]:
    yield from variable_facts(graph)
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
        self._node_of = {node.task: node for node in nodes if node.task}
        self._pulled = {port.output for task in self._node_of for port in _value_inputs(task)}

    def facts(self, task: Task) -> Iterator[Fact]:
        outputs = [port for port in task.outputs if port]
        used = [port for port in outputs if port in self._pulled]
        has_flow = _is_entered(task) or any(port.type == ValueType.NONE and port.input for port in outputs)
        if used and not has_flow and not any(map(self._is_elided, used)):
            return  # A short value is told as part of whatever reads it.
        text = self._formulas.step(task) if has_flow or not task.as_value else self._formulas.definition(task)
        inputs = _value_inputs(task)
        covers = [(self._node_of[task], ""), *(cover for port in inputs for cover in self._reading(port))]
        yield Fact(task, "step" if has_flow else "node", text, covers=covers, things=())
        subject = self._formulas.opening(task)
        for declared in added_fields(type(task), Composite):
            yield Fact(
                task, subject, literal(getattr(task, declared.name)), declared.key, covers=[(task, declared.key)]
            )
        for port in inputs:
            value = self._formulas.value(port.output) if port.output else ""
            verb = "reads" if len(inputs) == 1 else f"reads at {port.title}"
            far = [port.output] if value == ELIDED.text else None
            yield Fact(task, subject, value, f"input {port.title}", verb, self._reading(port), far)
        for output in outputs:
            if output.type == ValueType.NONE:
                yield self._leading(task, output)

    def entry(self, graph: Graph) -> Fact:
        """Of several Starts the last runs, which is all that the order of nodes decides."""
        root = graph.root.task if graph.root else None
        members = root.nodes if isinstance(root, Composite) else []
        starts = [node.task for node in members if node and isinstance(node.task, Start)][-1:]
        firsts = [self._leading(start, port).text for start in starts for port in start.outputs if port]
        return Fact(graph, graph.name, "".join(firsts), "entry", "starts with", things=starts)

    def _leading(self, task: Task, output: Output) -> Fact:
        far = output.input.task if output.input else None
        verb = "leads to" if output.title == "Sync" else f"leads from {output.title} to"
        covers: Covers = [(output, "input inputs"), (output.input, "output")]
        text = self._formulas.step(far) if far else ""
        return Fact(task, self._formulas.step(task), text, f"output {output.title}", verb, covers, [output.input])

    def _reading(self, port: Input) -> Covers:
        """The links, nodes and constants that the text of an input's value stands for."""
        covers: Covers = []
        pending, seen = [port], {port}
        for input in pending:
            covers += [(input, "output"), (input.output, "input inputs")]
            if input.output and (task := input.output.task) and not self._is_elided(input.output):
                covers += [(task, own_keys(task, Task)), (self._node_of.get(task), "")]
                operands = [] if _is_entered(task) else [port for port in _value_inputs(task) if port not in seen]
                seen.update(operands)
                pending += operands
        return covers

    def _is_elided(self, output: Output) -> bool:
        return self._formulas.value(output) == ELIDED.text


def _value_inputs(task: Task) -> list[Input]:
    return [port for port in task.inputs if port and port.type != ValueType.NONE]


def _is_entered(task: Task) -> bool:
    return any(port and port.type == ValueType.NONE and port.output for port in task.inputs)
