"""Inputs that get no value or the wrong one, and the use of variables."""

from collections.abc import Iterator
from typing import NamedTuple

from pyruntime.graph import Graph, In, Task
from pyruntime.graph.canvas import nodes_under
from pyruntime.graph.tasks import ForEach, LogValue, Random, VarFloat
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.graph.working import WorkingTask
from pyruntime.schema.records import per_class
from pyruntime.vars import ValueType
from unity_bridge.structure.rules import Finding, Place, Severity, analysis, at, rule
from unity_bridge.systems.graph.rules.flow import GraphFlow, PortUse, PulledValue
from unity_bridge.systems.graph.rules.wiring import Call
from unity_bridge.systems.graph.rules.wording import named
from unity_bridge.systems.vars.checks import add_or_pick, is_predictable

_EMPTY_SLOTS = {
    ValueType.BOOL: "false",
    ValueType.INTEGER: "0",
    ValueType.FLOAT: "0",
    ValueType.STRING: "no text",
    ValueType.ARRAY: "no elements",
}
_VECTORS = (ValueType.VECTOR2, ValueType.VECTOR3)


class Read(NamedTuple):
    call: Call
    does: PortUse
    title: str
    gets: PulledValue

    def __str__(self) -> str:
        return f"{self.title} of {named(self.call[0])}"

    @property
    def place(self) -> Place:
        task = self.call[0]
        port = next((port for port in reversed(task.inputs) if port and port.title == self.title), None)
        return at(port, "output") if port else at(task)


@analysis
class Reads:
    """Each input of each handler, with what it gets."""

    def __init__(self, flow: GraphFlow) -> None:
        self.all = [
            Read(call, does, title, flow.pulled(call, title))
            for call, does in flow.calls.items()
            for title in does.pulls + does.may_pull
        ]
        self.null = [read for read in self.all if read.gets.null_because]


@rule("GRF201", "required-value-is-null", Severity.ERROR)
def required_value_is_null(reads: Reads, flow: GraphFlow) -> Iterator[Finding]:
    """ForEach's Array, VarFloat's Value or a bound of Random gets null, so the node throws.

    If no run reaches the node, this is a warning.
    """
    for read in reads.null:
        if read.does.needs_values:
            message = f"{read} gets null, as {read.gets.null_because}, so the node throws"
            yield Finding(read.place, message, "link a value to it", flow.severity(read.call))
    for call in flow.calls:
        sources = [flow.wiring.pulls.get((call[0], title)) for title in "ab"] if isinstance(call[0], Random) else []
        if any(source and isinstance(source[0], VariableTask) for source in sources):
            low, high = (flow.pulled(call, title).type for title in "ab")
            if low == high and low in _VECTORS:
                message = f"{named(call[0])} gets a vector variable, which holds no vector, so the node throws"
                yield Finding(at(call[0]), message, "use constants for the bounds", flow.severity(call))


@rule("GRF202", "unlinked-input", Severity.WARNING)
def unlinked_input(reads: Reads) -> Iterator[Finding]:
    """A node reads an input that is not linked.

    It logs a warning each time. Add and Sub take 0; Mul, Div and Pow take 1; LogValue logs `Value is NULL`.
    """
    for read in reads.null:
        task = read.call[0]
        is_linked = any(port and port.title == read.title and port.output for port in task.inputs)
        if not (is_linked or read.does.needs_values or read.does.guessed):
            default = getattr(task, "null_operand", None)
            effect = "it gets no value" if default is None else f"it counts as {default:g}"
            yield Finding(read.place, f"{read} is not linked, so {effect}", "link a value to it")


@rule("GRF203", "no-element", Severity.WARNING)
def no_element(reads: Reads, flow: GraphFlow) -> Iterator[Finding]:
    """ForEach's Value is read before the ForEach has run, or when its array is empty or no array, so it is null."""
    for read in reads.null:
        source = flow.wiring.pulls.get((read.call[0], read.title))
        if source and isinstance(source[0], ForEach) and source[1] == "Value" and not read.does.needs_values:
            message = f"{read} gets null, as {read.gets.null_because}"
            yield Finding(read.place, message, "read it only after Tick, and give the ForEach an array with elements")


@rule("GRF204", "wrong-type", Severity.WARNING)
def wrong_type(reads: Reads) -> Iterator[Finding]:
    """An input gets a value of another type. Nothing converts, so an Int into a Float input reads as 0, silently."""
    for read in reads.all:
        task, given = read.call[0], read.gets.type
        wanted = _saved_type(task, read.title) if read.does.guessed else _input_types(type(task)).get(read.title)
        if given is not None and given != wanted and wanted in _EMPTY_SLOTS and not _is_accepted(task, given, wanted):
            is_number = (given, wanted) == (ValueType.INTEGER, ValueType.FLOAT)
            yield Finding(
                read.place,
                f"{read} takes {wanted.label} but gets {given.label}, which reads as {_EMPTY_SLOTS[wanted]}",
                "use a Float, or put in a ToFloat, which `unity-bridge install` adds to the project"
                if is_number
                else f"link a value of the type {wanted.label} to it",
            )


@rule("GRF205", "unknown-variable", Severity.WARNING)
def unknown_variable(flow: GraphFlow) -> Iterator[Finding]:
    """A node names a variable that the graph does not have. Names are case-sensitive.

    Reading it gives null, silently. Setting it with VarFloat throws, which is an error if a run gets there.
    """
    if any(value and value.external_ref for value in flow.wiring.graph.values):
        return
    for task in flow.wiring.tasks:
        if isinstance(task, VariableTask) and task.value_id not in flow.variables:
            throws = isinstance(task, VarFloat) and (task, "Set") in flow.reached
            yield Finding(
                at(task, "value_id"),
                f"{named(task)} names no variable of the graph{', so setting it throws' if throws else ''}",
                add_or_pick(task.value_id, flow.variables),
                Severity.ERROR if throws else None,
            )


@rule("GRF206", "sets-non-float", Severity.WARNING)
def sets_non_float(flow: GraphFlow) -> Iterator[Finding]:
    """VarFloat sets a variable that is not a Float. Arithmetic then sees the new number, and all else the old value."""
    for task, name in flow.calls:
        variable = flow.variables.get(task.value_id) if name == "Set" and isinstance(task, VarFloat) else None
        if variable and variable.type != ValueType.FLOAT:
            yield Finding(
                at(task, "value_id"),
                f"{named(task)} sets a variable of the type {variable.type.label}, whose own value stays as it was",
                "make it a Float, or use SetVariable, which `unity-bridge install` adds to the project",
            )


@rule("GRF207", "unused-variable", Severity.NOTE)
def unused_variable(graph: Graph) -> Iterator[Finding]:
    """No node names a variable. The game's own code may still use it."""
    unused = {value.name: value for value in reversed(graph.values) if value and not value.external_ref}
    for node in nodes_under(graph.root) if unused else ():
        for name in _names_in(node.task) if node.task else ():
            unused.pop(name, None)
    for name, value in unused.items():
        yield Finding(at(value, "name"), f"no node uses the variable {name!r}", "remove it, unless your code reads it")


@rule("GRF208", "log-shows-no-contents", Severity.WARNING)
def log_shows_no_contents(reads: Reads) -> Iterator[Finding]:
    """LogValue is given an array or a vector. It logs the name of a C# type, or nothing, in place of the contents."""
    for read in reads.all:
        if isinstance(read.call[0], LogValue) and (given := read.gets.type) in (ValueType.ARRAY, *_VECTORS):
            message = f"{named(read.call[0])} cannot show what is in the {given and given.label} that it gets"
            yield Finding(read.place, message, "log single values, such as each element in a Loop")


@per_class
def _input_types(cls: type[Task]) -> dict[str, ValueType]:
    """What the handlers read, whatever the saved ports say."""
    return {port.title: port.type for port in cls.ports if isinstance(port, In)}


def _saved_type(task: Task, title: str) -> ValueType | None:
    return next((port.type for port in task.inputs if port and port.title == title), None)


def _is_accepted(task: Task, given: ValueType, wanted: ValueType) -> bool:
    if (given, wanted) == (ValueType.INTEGER, ValueType.FLOAT):
        return isinstance(task, WorkingTask)
    return (given, wanted) == (ValueType.OTHER, ValueType.STRING)  # They share a slot.


def _names_in(task: Task) -> list[str]:
    """The variables that a task may use. One of the user's own can name a variable in any text field."""
    if isinstance(task, VariableTask):
        return [task.value_id]
    if is_predictable(task):
        return []
    return [value for value in (*(task.raw or {}).values(), *vars(task).values()) if isinstance(value, str)]
