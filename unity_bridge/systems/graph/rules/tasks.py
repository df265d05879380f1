"""Tasks that are not what they seem."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pyruntime.graph import In, Out, Task
from pyruntime.graph.tasks import Div, ForEach, Pow, Spawn
from pyruntime.schema import AssetRef
from pyruntime.schema.records import per_class
from pyruntime.vars import ValueType
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.systems.graph.rules.flow import GraphFlow
from unity_bridge.systems.graph.rules.wiring import GraphWiring
from unity_bridge.systems.graph.rules.wording import REMEDIES, RENEW_PORTS, named

_Shape = tuple[str, str, ValueType]


@rule("GRF301", "div-adds", Severity.WARNING)
def div_adds(wiring: GraphWiring) -> Iterator[Finding]:
    """The package's Div node returns A + B."""
    for task in wiring.tasks:
        if type(task) is Div:
            yield Finding(at(task), f"{named(task)} adds its operands, and does not divide", REMEDIES[Div])


@rule("GRF302", "pow-titled-mul", Severity.NOTE)
def pow_titled_mul(wiring: GraphWiring) -> Iterator[Finding]:
    """The package's Pow node is shown and logged as Mul. It does raise to a power."""
    for task in wiring.tasks:
        if type(task) is Pow:
            yield Finding(at(task, "title"), f"{named(task)} is shown as Mul", "give the node a title of its own")


@rule("GRF303", "foreach-ticks-once", Severity.WARNING)
def foreach_ticks_once(wiring: GraphWiring) -> Iterator[Finding]:
    """The package's ForEach node fires Tick exactly once, with the first element, even for an empty array."""
    for task in wiring.tasks:
        if type(task) is ForEach:
            yield Finding(at(task), f"{named(task)} ticks only once, with the first element", REMEDIES[ForEach])


@rule("GRF304", "spawn-without-prefab", Severity.ERROR)
def spawn_without_prefab(flow: GraphFlow, site: Site) -> Iterator[Finding]:
    """A Spawn node has no prefab, or one that is certainly gone, so it throws.

    If no run reaches the node, this is a warning.
    """
    for task in flow.wiring.tasks:
        if isinstance(task, Spawn) and (task.prefab is None or _is_gone(task.prefab, site)):
            message = f"{named(task)} has {'a prefab that is gone' if task.prefab else 'no prefab'}, so it throws"
            yield Finding(at(task, "prefab"), message, "assign one", flow.severity((task, "Sync")))


@rule("GRF305", "ports-drifted", Severity.WARNING)
def ports_drifted(wiring: GraphWiring) -> Iterator[Finding]:
    """A node's saved ports are not those that its class declares.

    The editor makes the ports when the script is set and never renews them, and a run goes by the saved title and type.
    A task of your own is compared with the `[Input]` and `[Output]` attributes in its C#.
    """
    for task in wiring.tasks:
        script = wiring.scripts.get(task)
        if (script and not script.complete) or not (script or task.ports):
            continue
        wanted = _shapes(script.ports) if script else _class_shapes(type(task))
        saved = [("input", port.title, port.type) for port in task.inputs if port]
        saved += [("output", port.title, port.type) for port in task.outputs if port]
        if saved != wanted and None not in (*task.inputs, *task.outputs) and Counter(saved) != Counter(wanted):
            differences = [f"has {_port(shape)}" for shape in Counter(saved) - Counter(wanted)]
            differences += [f"lacks {_port(shape)}" for shape in Counter(wanted) - Counter(saved)]
            message = f"unlike its class, {named(task)} {' and '.join(differences)}"
            yield Finding(at(task), message, f"{RENEW_PORTS}, and check its links")


@rule("GRF306", "port-of-another-task", Severity.WARNING)
def port_of_another_task(wiring: GraphWiring) -> Iterator[Finding]:
    """A port names another task than the one that it is drawn on, so a link to it calls that other task."""
    for task in wiring.tasks:
        for port in (*task.inputs, *task.outputs):
            if port and port.task is not task and port.task:
                message = f"the port {port.title} is drawn on {named(task)}, but belongs to {named(port.task)}"
                yield Finding(at(port, "task"), message, RENEW_PORTS)


@rule("GRF307", "unknown-built-in", Severity.WARNING)
def unknown_built_in(wiring: GraphWiring, site: Site) -> Iterator[Finding]:
    """Outside any project, a task has the title of one of the package's tasks, but not its script.

    It is checked as Unity would load a task whose script is gone: as null. In a project, `missing-script` decides.
    """
    for task in wiring.scriptless if site.project is None else ():
        if task.script.guid:
            yield Finding(
                at(task, "m_Script"),
                f"the script of {named(task)} is not the package's (GUID {task.script.guid}), so it may load as null",
                "set the node's script again; if the script is your own, check the file inside its project",
            )


@rule("GRF308", "method-cannot-be-called", Severity.ERROR)
def method_cannot_be_called(flow: GraphFlow) -> Iterator[Finding]:
    """In your C#, the method of a linked port is overloaded, or does not have exactly one parameter.

    Set-up throws on an overloaded name. The wrong parameters throw when the method is called, and are a warning if no
    run reaches it.
    """
    wiring = flow.wiring
    for task, name in dict.fromkeys([*wiring.fires.values(), *wiring.pulls.values()]) if wiring.scripts else ():
        script = wiring.scripts.get(task)
        methods = script.methods.get(name, []) if script and script.complete else []
        advice = f"keep one non-public {name}, which takes a RuntimeTaskData"
        if len(methods) > 1:
            yield Finding(at(task), f"{named(task)} has several methods named {name}, so set-up throws", advice)
        elif methods and len(methods[0].parameters) != 1:
            message = f"the method {name} of {named(task)} does not have one parameter, so calling it throws"
            yield Finding(at(task), message, advice, flow.severity((task, name)))


def _is_gone(prefab: AssetRef, site: Site) -> bool:
    return bool(prefab.guid and (site.is_missing(prefab.guid) or site.guids.is_gone(prefab, site.path)))


def _shapes(ports: Sequence[In | Out]) -> list[_Shape]:
    return [("input" if isinstance(port, In) else "output", port.title, port.type) for port in ports]


@per_class
def _class_shapes(cls: type[Task]) -> list[_Shape]:
    return _shapes(cls.ports)


def _port(shape: _Shape) -> str:
    side, title, value_type = shape
    return f"the {'execution' if value_type == ValueType.NONE else value_type.label} {side} {title}"
