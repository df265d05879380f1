"""The root, the Start node and the list of nodes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pyruntime.graph import Graph, Task
from pyruntime.graph.canvas import children, nodes_under
from pyruntime.graph.tasks import Composite, Start
from unity_bridge.structure.rules import Finding, Fix, Severity, at, rule
from unity_bridge.systems.graph.rules.flow import GraphFlow, declared_use
from unity_bridge.systems.graph.rules.wiring import GraphWiring
from unity_bridge.systems.graph.rules.wording import named, node_words, relisting_help
from unity_bridge.systems.vars.checks import null_entry, null_indexes, repeats, stale_reference, stale_references


@rule("GRF001", "no-root", Severity.ERROR)
def no_root(graph: Graph) -> Iterator[Finding]:
    """The graph has no root node, or the root's task is not a Composite, so set-up throws.

    Assets > Create > Behaviours > Graph makes such a graph.
    """
    root, remedy = graph.root, "make the graph with Behaviour > Graph > Create Graph Asset, or `unity-bridge new graph`"
    if root is None:
        yield Finding(at(graph, "root"), "the graph has no root, so set-up throws", remedy)
    elif not root.external_ref and not _may_be_composite(root.task):
        found = f"is {named(root.task)}, not a Composite" if root.task else "is missing"
        yield Finding(at(root, "task"), f"the root's task {found}, so set-up throws", f"restore it, or {remedy}")


@rule("GRF002", "no-start", Severity.ERROR)
def no_start(wiring: GraphWiring) -> Iterator[Finding]:
    """The top level of the graph has no Start node, so starting it throws."""
    if wiring.root and not wiring.start and not any(map(_may_be_start, wiring.tasks)):
        message = "the graph has no Start node, so starting it throws"
        lost = (relisting_help(entry, wiring.root) for entry in wiring.graph.stored if isinstance(entry, Start))
        remedy = next(filter(None, lost), "add a node, set its script to Start, and link it")
        yield Finding(at(wiring.root, "nodes"), message, remedy)


@rule("GRF003", "start-unlinked", Severity.WARNING)
def start_unlinked(wiring: GraphWiring) -> Iterator[Finding]:
    """Nothing is linked to Start, so nothing runs. In a new graph with no other node, this is a note."""
    if (start := wiring.start) and _is_unlinked(start):
        severity = None if len(wiring.tasks) > 1 else Severity.NOTE
        yield Finding(at(start), "Start is not linked, so nothing runs", "link its Sync to the first step", severity)


@rule("GRF004", "several-starts", Severity.WARNING)
def several_starts(wiring: GraphWiring) -> Iterator[Finding]:
    """The graph has several Start nodes, and only the one that was added last runs."""
    for task in wiring.tasks:
        if isinstance(task, Start) and task is not wiring.start:
            message = f"{named(task)} never runs, as a later Start takes its place"
            yield Finding(at(task), message, "join the chains, and keep one Start")


@rule("GRF005", "null-node", Severity.ERROR)
def null_node(wiring: GraphWiring) -> Iterator[Finding]:
    """The root's list of nodes has a null entry, so set-up throws.

    `--unsafe-fixes` drops the entry.
    """
    if root := wiring.root:
        for index in null_indexes(root.nodes):
            message = f"node {index + 1} of {len(root.nodes)} is null, so set-up throws"
            yield null_entry(at(root, "nodes", index), message, "restore the node, or remove the entry")


@rule("GRF006", "node-listed-twice", Severity.NOTE)
def node_listed_twice(wiring: GraphWiring) -> Iterator[Finding]:
    """A node is in the root's list twice, as after a merge. Set-up logs its lines twice, and that is all."""
    if (root := wiring.root) and len(root.nodes) > len(wiring.nodes):
        for index, node, _ in repeats(root.nodes, id):
            yield Finding(at(root, "nodes", index), f"{node_words(node)} is listed twice", "remove one of the entries")


@rule("GRF007", "empty-node", Severity.NOTE)
def empty_node(wiring: GraphWiring) -> Iterator[Finding]:
    """A node has no script, so a run ignores it."""
    for node in wiring.nodes:
        if node.task is None and not node.external_ref:
            yield Finding(at(node, "task"), f"{node_words(node)} has no task", "set its script, or delete it")


@rule("GRF008", "unreachable-node", Severity.WARNING)
def unreachable_node(wiring: GraphWiring, flow: GraphFlow) -> Iterator[Finding]:
    """No wires lead from Start to a node, so it never runs.

    A loose chain or formula is one finding. Nodes behind a link that does not work are left to that link's rule.
    """
    if not wiring.start or _is_unlinked(wiring.start) or len({task for task, _ in flow.reached}) == len(wiring.tasks):
        return
    drawing = _Drawing(wiring)
    # The Starts first, and then the heads, so that each loose piece is told once.
    for task in sorted(wiring.tasks, key=lambda task: (not isinstance(task, Start), task in drawing.led_to)):
        if isinstance(task, Start):
            drawing.follow(task)
        elif task not in drawing.seen and not task.external_ref:
            others = drawing.follow(task) - 1
            nor = f", nor {others:,} more linked to it" if others else ""
            yield Finding(
                at(task), f"no run reaches {named(task)}{nor}", "link it to the chain from Start, or delete it"
            )


@rule("GRF009", "stale-back-reference", Severity.NOTE)
def stale_back_reference(graph: Graph) -> Iterator[Finding]:
    """`Node.graph`, `Node.parent`, `Task.node` or `Output.inputs` names the wrong object. No run reads them.

    `--fix` fixes them. An empty `Output.inputs` is how the editor saves a new link, and is not a finding.
    """
    nodes = dict.fromkeys([graph.root, *nodes_under(graph.root)] if graph.root else ())
    for part, field, owner in stale_references(graph, "graph", nodes, children, ((node, node.task) for node in nodes)):
        if not part.external_ref:
            yield stale_reference(part, field, owner, named(part) if isinstance(part, Task) else node_words(part))
    for task in dict.fromkeys(node.task for node in nodes if node.task):
        for output in task.outputs:
            if output and output.inputs and output.inputs != [output.input]:
                linked = (port for port in output.inputs if port and (port is output.input or port.output is output))
                if (current := list(dict.fromkeys(linked))) != output.inputs:
                    place, message = at(output, "inputs"), f"{output.title} of {named(task)} lists an old link"
                    yield Finding(place, message, "--fix fixes it", fix=Fix({place: current}))


@rule("GRF010", "enabled-ignored", Severity.NOTE, by_name_only=True)
def enabled_ignored(graph: Graph) -> Iterator[Finding]:
    """The graph's `enabled` is off, but it runs all the same: nothing reads that field.

    The editor turns it off in every new graph, so `--notes` leaves this rule out. Select it by name to see it.
    """
    if not graph.enabled:
        remedy = "to stop a graph, disable its Flowgraph component"
        yield Finding(at(graph, "enabled"), "enabled is off, but the graph runs anyway", remedy)


class _Use(NamedTuple):
    """What a wire sets off in a node. Reading a variable, for one, does not run the node's setter."""

    task: Task
    pulls: bool
    fires: bool


class _Drawing:
    """The wires as a designer reads them, whether or not they work."""

    def __init__(self, wiring: GraphWiring) -> None:
        self._members = wiring.tasks
        self._onward: dict[Task, list[_Use]] = defaultdict(list)
        self._sources: dict[Task, list[_Use]] = defaultdict(list)
        self._followed: set[_Use] = set()
        self.seen: set[Task] = set()
        self.led_to: set[Task] = set()
        for task in wiring.tasks:
            wires = [(output, output.input) for output in task.outputs if output and output.input]
            for output, port in wires + [(port.output, port) for port in task.inputs if port and port.output]:
                if output.task and port.task and port.is_execution:
                    self._onward[output.task].append(_Use(port.task, pulls=True, fires=True))
                    self.led_to.add(port.task)
                elif output.task and port.task:
                    does = declared_use(type(output.task), output.title)
                    use = _Use(output.task, pulls=not does or bool(does.pulls), fires=bool(does and does.fires))
                    self._sources[port.task].append(use)
                    self.led_to.add(output.task)

    def follow(self, head: Task) -> int:
        """Marks all that `head` leads to, and returns how many members are new."""
        queue = [_Use(head, pulls=True, fires=True)]
        for use in queue:
            if use not in self._followed:
                self._followed.add(use)
                queue += self._sources[use.task] if use.pulls else ()
                queue += self._onward[use.task] if use.fires else ()
        new = {use.task for use in queue if use.task in self._members} - self.seen
        self.seen |= new
        return len(new)


def _is_unlinked(start: Task) -> bool:
    return not any(output and output.input for output in start.outputs)


def _may_be_composite(task: Task | None) -> bool:
    return isinstance(task, Composite) or bool(task and task.unknown and task.title != Composite.default_title)


def _may_be_start(task: Task) -> bool:
    """Whether the task has the ports of a Start and a script of the user's own, which may derive from it."""
    outputs = [(output.title, output.type) for output in task.outputs if output]
    return task.unknown and not task.inputs and outputs == [port[:2] for port in Start.ports]
