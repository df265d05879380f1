"""Wires that do not do what they look like."""

from collections.abc import Iterator

from pyruntime.graph import Input, Output, Task
from pyruntime.graph.binding import INHERITED, Fault
from pyruntime.running import MAX_DEPTH
from unity_bridge.structure.rules import Finding, Fix, Place, Severity, analysis, at, rule
from unity_bridge.systems.graph.rules.flow import GraphFlow, fired_outputs
from unity_bridge.systems.graph.rules.wiring import GraphWiring, Link
from unity_bridge.systems.graph.rules.wording import REMEDIES, RENEW_PORTS, named, port_words, relisting_help
from unity_bridge.systems.vars.checks import is_predictable, null_entry, null_indexes

_LONGEST_CYCLE_SHOWN = 6


@analysis
class OneSided:
    """The links that only one of their two ports knows of."""

    def __init__(self, wiring: GraphWiring) -> None:
        self.on_output: list[tuple[Output, Input]] = []
        self.on_input: list[tuple[Output, Input]] = []
        for task in wiring.tasks:
            for output in task.outputs:
                if output and output.input and output.input.output is not output and output.input.task in wiring.tasks:
                    self.on_output.append((output, output.input))
            for port in task.inputs:
                if port and port.output and port.output.input is not port and port.output.task in wiring.tasks:
                    self.on_input.append((port.output, port))


@rule("GRF101", "chain-stops", Severity.WARNING)
def chain_stops(wiring: GraphWiring) -> Iterator[Finding]:
    """Execution is linked to an input that has no method of the same name, so the chain stops before that node.

    Set-up logs an error. The package's If, Delay, End, SetVar and nested Composite all lack such a method. A task of
    your own is checked against its C#, and needs a non-public instance method named exactly as the input is.
    """
    for link in wiring.faults[Fault.NO_HANDLER]:
        if isinstance(link.far, Input) and (task := link.far.task):
            message = f"the chain stops before {named(task)}, which has no method {link.far.title}"
            yield Finding(at(task), message, _remedy(task, link.far.title))


@rule("GRF102", "output-gives-nothing", Severity.WARNING)
def output_gives_nothing(wiring: GraphWiring) -> Iterator[Finding]:
    """A value is taken from an output that has no method of the same name, so it is null.

    Set-up logs an error. The package has no method for Random's `result`, Spawn's `gameObject` or a Composite's
    `Result`. A task of your own is checked against its C#.
    """
    for link in wiring.faults[Fault.NO_HANDLER]:
        if isinstance(far := link.far, Output) and not far.is_execution and far.task:
            message = f"{port_words(link.near)} gets null, as {named(far.task)} has no method {far.title}"
            yield Finding(at(far.task), message, _remedy(far.task, far.title))


@rule("GRF103", "output-never-fires", Severity.WARNING)
def output_never_fires(wiring: GraphWiring) -> Iterator[Finding]:
    """A chain hangs on an output that its task never fires: Div's Sync, ForEach's OnFinished or Spawn's OnFailed."""
    for link in wiring.links:
        task, near = link.task, link.near
        if near.is_execution and (fired := fired_outputs(type(task))) is not None and near.title not in fired:
            message = f"{named(task)} never fires {near.title}, so what is linked to it never runs"
            yield Finding(_place(link), message, REMEDIES.get(type(task), "link the chain to another output"))


@rule("GRF104", "execution-into-value", Severity.WARNING)
def execution_into_value(wiring: GraphWiring) -> Iterator[Finding]:
    """An execution output is linked to a value input. The editor does not check types.

    The input gets null. If the output is the Sync of LogValue or Spawn, each read also runs that node again.
    """
    for link in wiring.links:
        if isinstance(link.far, Output) and link.far.is_execution:
            effect = "gets null" if link.fault else "runs that node at each read, and gets no value"
            message = (
                f"{port_words(link.near)} is linked to the execution output {port_words(link.far)}, so it {effect}"
            )
            yield Finding(_place(link), message, "link a value output to it")


@rule("GRF105", "value-into-execution", Severity.WARNING)
def value_into_execution(wiring: GraphWiring) -> Iterator[Finding]:
    """A value output is linked to an execution input. Nothing fires a value, so the node does not run."""
    for link in wiring.links:
        if isinstance(link.near, Output) and not link.near.is_execution:
            message = f"{port_words(link.near)} is a value, so it never runs {port_words(link.far)}"
            yield Finding(_place(link), message, "link an execution output to that input")


@rule("GRF106", "execution-linked-twice", Severity.WARNING)
def execution_linked_twice(one_sided: OneSided) -> Iterator[Finding]:
    """An execution output was linked to a second node. Only that one runs, though the first still looks connected."""
    for output, port in one_sided.on_input:
        if port.is_execution and output.input:
            yield Finding(
                at(port, "output"),
                f"{port_words(port)} looks connected, but {port_words(output)} now runs {port_words(output.input)}",
                "put the nodes in one chain, or after a Sequence, which `unity-bridge install` adds to the project",
            )


@rule("GRF107", "value-used-twice", Severity.NOTE)
def value_used_twice(one_sided: OneSided) -> Iterator[Finding]:
    """A value output feeds several inputs. That works, but the editor draws only the last wire."""
    for output, port in one_sided.on_input:
        if not port.is_execution and output.input:
            message = f"{port_words(port)} reads {port_words(output)} through a wire that is not drawn"
            yield Finding(at(port, "output"), message, "to see each wire, give each input a node of its own")


@rule("GRF108", "one-sided-link", Severity.WARNING)
def one_sided_link(one_sided: OneSided) -> Iterator[Finding]:
    """Only one of a link's two ports names the other.

    Execution follows what the output names, and a value follows what the input names. If that end is empty, the link
    does nothing. If only the other end is empty, the link works, and this is a note. `--unsafe-fixes` fills in the
    empty end.
    """
    remedy = "draw the link again"
    for output, port in one_sided.on_output:
        works = port.is_execution
        fix = None if port.output else Fix({at(port, "output"): output}, unsafe=True)
        effect = "runs, but that input does not name it" if works else "is drawn, but that input does not read it"
        message = f"the wire from {port_words(output)} to {port_words(port)} {effect}"
        yield Finding(at(output, "input"), message, remedy, Severity.NOTE if works else None, fix)
    for output, port in one_sided.on_input:
        if output.input is None:
            works = not port.is_execution
            effect = "works, but is not drawn" if works else "is not drawn, and does not run"
            message = f"the link from {port_words(output)} to {port_words(port)} {effect}"
            fix = Fix({at(output, "input"): port}, unsafe=True)
            yield Finding(at(port, "output"), message, remedy, Severity.NOTE if works else None, fix)


@rule("GRF109", "link-leaves-graph", Severity.ERROR)
def link_leaves_graph(wiring: GraphWiring) -> Iterator[Finding]:
    """A link leads to a node that is not at the graph's top level, or starts at the root's own port.

    Set-up throws, even if no run would reach the link. A merge that drops an entry from `nodes` causes this.
    """
    for link in wiring.faults[Fault.OUTSIDE]:
        cause = "the root cannot be linked" if link.task is wiring.root else "that is not among the root's nodes"
        message = f"{port_words(link.near)} is linked to {port_words(link.far)}, but {cause}, so set-up throws"
        remedy = relisting_help(link.far.task, wiring.root) or "remove the link, or bring both nodes to the top level"
        yield Finding(_place(link), message, remedy)


@rule("GRF110", "link-without-task", Severity.WARNING)
def link_without_task(wiring: GraphWiring) -> Iterator[Finding]:
    """A link leads to a port whose task or script is missing. Set-up logs an error and drops the link.

    If both ports of an execution link lack their task, set-up throws, and this is an error.
    """
    for link in wiring.faults[Fault.NO_TASK] + wiring.faults[Fault.NO_TASK_AT_EITHER_END]:
        lost = f"{named(link.far.task)}, whose script is missing" if link.far.task else "a port that has no task"
        effect, severity = (
            ("the link is dropped", None) if link.fault is Fault.NO_TASK else ("set-up throws", Severity.ERROR)
        )
        message = f"{link.near.title} of {named(link.task)} is linked to {lost}, so {effect}"
        yield Finding(
            _place(link), message, "restore the task and its script, or set the node's script again", severity
        )


@rule("GRF111", "null-port", Severity.WARNING)
def null_port(wiring: GraphWiring) -> Iterator[Finding]:
    """A task's list of inputs or outputs has a null entry. Set-up logs an error, and the port's link is lost.

    `--unsafe-fixes` drops the entry.
    """
    for task in {wiring.root: None, **wiring.tasks} if wiring.root else ():
        for side, ports in (("inputs", task.inputs), ("outputs", task.outputs)):
            for index in null_indexes(ports):
                message = f"one of the {side} of {named(task)} is null"
                yield null_entry(at(task, side, index), message, "set the node's script again")


@rule("GRF112", "endless-cycle", Severity.ERROR)
def endless_cycle(flow: GraphFlow) -> Iterator[Finding]:
    """Nodes run or read each other in a circle with no way out, so the stack overflows.

    A circle that no run reaches is a warning, as is a circle of values through a task of your own. One that passes
    through an arm of a Branch, or through the execution ports of your own task, may end, and is not reported.
    """
    for first, calls in flow.cycles.items():
        names = [named(task) for task, _ in calls[:_LONGEST_CYCLE_SHOWN]]
        rest = " -> ..." if len(calls) > _LONGEST_CYCLE_SHOWN else ""
        is_certain = first in flow.reached and not any(flow.calls[call].guessed for call in calls)
        yield Finding(
            at(first[0]),
            f"{' -> '.join(names)}{rest} -> {names[0]} is a circle, so the stack "
            + ("overflows" if is_certain else "may overflow"),
            "remove one of its links",
            None if is_certain else Severity.WARNING,
        )


@rule("GRF113", "chain-too-deep", Severity.ERROR)
def chain_too_deep(flow: GraphFlow) -> Iterator[Finding]:
    """A chain or a formula is more than 10,000 nodes deep. Each node calls the next, so the stack overflows."""
    if flow.depth - 1 > MAX_DEPTH and flow.wiring.start:
        message = f"the chain from Start is {flow.depth - 1:,} nodes deep, so the stack overflows"
        yield Finding(at(flow.wiring.start), message, "split the graph")


@rule("GRF114", "reserved-port-title", Severity.ERROR)
def reserved_port_title(flow: GraphFlow) -> Iterator[Finding]:
    """A linked port is titled Finalize or MemberwiseClone. Every C# object has such a method, and calling it throws."""
    for task, name in flow.calls:
        if name in INHERITED and not task.handler(name):
            message = f"the port {name} of {named(task)} calls the method that every C# object has, which throws"
            yield Finding(at(task), message, "give the port another title", flow.severity((task, name)))


def _place(link: Link) -> Place:
    return at(link.near, "input" if isinstance(link.near, Output) else "output")


def _remedy(task: Task, method: str) -> str:
    if type(task) in REMEDIES:
        return REMEDIES[type(task)]
    if not is_predictable(task):
        return f"give the class a non-public instance method named {method}, or retitle the port"
    return RENEW_PORTS
