"""Nodes, tasks and ports. They hold whatever a file can: null entries, one-sided links, stale back-references."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.graph.handlers import Handler, declared_handlers
from pyruntime.schema import Rect, Serialized, field
from pyruntime.vars import ValueType

if TYPE_CHECKING:
    from pyruntime.graph.graph import Graph
    from pyruntime.graph.steps import Chain, Steps

PortT = TypeVar("PortT", "Input", "Output")


_EXECUTION = ValueType.NONE


class DeclaredPort(NamedTuple):
    """A port as a task's class declares it."""

    title: str
    type: ValueType = _EXECUTION
    order: int = 1

    @property
    def is_execution(self) -> bool:
        return self.type == _EXECUTION


class In(DeclaredPort):
    """`[Input]`. With no type it is an execution port."""


class Out(DeclaredPort):
    """`[Output]`. With no type it is an execution port."""


class Node(Serialized, guid="be994775153580843b47f5fea485448c", csharp="Behaviours.Graph.Node"):
    """A box on the canvas. A run reads only its `task`."""

    title: str
    graph: "Graph | None" = field(back=True)
    parent: "Node | None" = field(back=True)
    task: "Task | None"
    rect: Rect

    if TYPE_CHECKING:
        laid_out_at: tuple[float, float] | None
        """Where the builder last put a new node. One that is still there is free to move again."""

    laid_out_at = None

    def input(self, title: str) -> "Input":
        """The input port of the node's task that has this `title`."""
        return self._port("input", title, self.task.inputs if self.task else [])

    def output(self, title: str) -> "Output":
        """The output port of the node's task that has this `title`."""
        return self._port("output", title, self.task.outputs if self.task else [])

    def _port(self, side: str, title: str, ports: Sequence[PortT | None]) -> PortT:
        for port in ports:
            if port and port.title == title:
                return port
        choices = did_you_mean(str(title), (port.title for port in ports if port))
        raise BridgeError(
            f"{self.task.class_name if self.task else 'an empty node'} has no {side} {title!r}; {choices}"
        )

    def __rshift__(self, following: "Steps") -> "Chain":
        return _graph_of(self).chain(self, following)


class _Port(Serialized, abstract=True):
    if TYPE_CHECKING:
        title: str
        type: ValueType

    @property
    def is_execution(self) -> bool:
        """Whether execution passes through the port, and not a value."""
        return self.type is _EXECUTION

    def identity(self) -> str:
        return self.title


class Input(_Port, guid="50a4cef047559f341af92d64ccec0f67", csharp="Behaviours.Graph.Input", hidden=True):
    """Values follow `output`."""

    title: str
    type: ValueType = ValueType.NONE
    task: "Task | None"
    order: int
    output: "Output | None"

    @property
    def followed(self) -> "Output | None":
        """The far end of the link that a run pulls a value through, if this port has one."""
        return None if self.type is _EXECUTION else self.output


class Output(_Port, guid="75894677c6c7f624ba0d3171b13c76f0", csharp="Behaviours.Graph.Output", hidden=True):
    """Execution follows `input`, and the editor draws its wires from there too."""

    task: "Task | None"
    title: str
    type: ValueType = ValueType.NONE
    order: int
    input: Input | None
    inputs: list[Input | None] = field(back=True)

    @property
    def followed(self) -> Input | None:
        """The far end of the link that a run passes execution through, if this port has one."""
        return self.input if self.input and self.input.type is _EXECUTION else None

    def __rshift__(self, following: "Steps") -> "Chain":
        return _graph_of(self.task.node if self.task else None).chain(self, following)


class Task(Serialized, guid="dfeaad913f510394294b7e8e8f13cca1", csharp="Behaviours.Graph.Task", hidden=True):
    """What a node does. A subclass declares `ports`, fields and handlers, and keeps no run state on itself."""

    can_be_stubbed = True
    default_title: ClassVar[str] = "Task"
    """`[Task(Title)]`, given as the class keyword `title`."""
    ports: ClassVar[tuple[In | Out, ...]] = ()
    """What the editor gives a new task. A run goes by the saved `inputs` and `outputs`."""
    operands: ClassVar[tuple[str, ...]] = ()
    """The inputs that a `computes` handler pulls."""
    handlers: ClassVar[Mapping[str, Handler]] = {}
    pitfall: ClassVar[str] = ""
    """Where the C# does not do what its name says."""
    as_step: ClassVar[str] = ""
    as_value: ClassVar[str] = ""
    """How an outline words the task when run and when pulled: a template over input titles and field names."""
    precedence: ClassVar[int] = 0
    """For an operator in `as_value`: a higher one binds tighter. 0 is no operator."""

    title: str = field(internal=True)
    node: Node | None = field(back=True)
    inputs: list[Input | None] = field(internal=True)
    outputs: list[Output | None] = field(internal=True)

    def __init_subclass__(cls, *, title: str = "", **script: Any) -> None:
        super().__init_subclass__(**script)
        cls.default_title = title or cls.script.short_name
        cls.handlers = declared_handlers(cls)

    @property
    def class_name(self) -> str:
        """What messages call the task. The title will not do: Pow's is Mul."""
        return self.script.short_name or self.title

    @property
    def is_step(self) -> bool:
        """Whether execution can enter the task. Any other task but Start only works out values."""
        return any(port and port.is_execution for port in self.inputs)

    @property
    def value_inputs(self) -> list[Input]:
        return [port for port in self.inputs if port and not port.is_execution]

    @property
    def value_outputs(self) -> list[Output]:
        return [port for port in self.outputs if port and not port.is_execution]

    @property
    def execution_outputs(self) -> list[Output]:
        return [port for port in self.outputs if port and port.is_execution]

    @property
    def successors(self) -> "list[tuple[Output, Task]]":
        """Each output that leads to an execution input, with the task there."""
        return [(port, far.task) for port in self.outputs if port and (far := port.followed) and far.task]

    def handler(self, name: str) -> Handler | None:
        return self.handlers.get(name)

    def labels(self) -> list[str]:
        return [self.node.title if self.node else "", self.title, *super().labels()]


Port = Input | Output


def _graph_of(node: Node | None) -> "Graph":
    if node is None or node.graph is None:
        raise BridgeError("this node is in no graph", help="make nodes with graph.add")
    return node.graph
