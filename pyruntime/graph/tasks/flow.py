"""The tasks that steer execution, or were meant to."""

from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Node, Out, Task
from pyruntime.graph.state import TaskRun
from pyruntime.schema import field
from pyruntime.vars import Cell, ValueType


class Start(Task, guid="e300e27fdf0b7e449a16e1954284e655", csharp="Behaviours.Graph.Start"):
    """Where a run of the graph begins."""

    ports = (Out("Sync"),)


class End(Task, guid="8283c6da2515345478d83b2e9e6c3f03", csharp="Behaviours.Graph.End"):
    ports = (In("Sync"), In("result", ValueType.OTHER))
    pitfall = "End has no handler: linking to it logs an error"


class Composite(Task, guid="56dd869a9834ccc478f411281d11a830", csharp="Behaviours.Graph.Composite", title="Graph"):
    ports = (In("Sync"), Out("Sync"), Out("Result", ValueType.OTHER))
    pitfall = "a nested Composite never runs: the chain stops before it"

    nodes: list[Node | None] = field(internal=True)

    @property
    def start_node(self) -> Node | None:
        """The node that a run starts from. Of several Starts, the last wins."""
        return next((node for node in reversed(self.nodes) if node and isinstance(node.task, Start)), None)


class If(Task, guid="b55ad40a6bcd1844e9f4f247e80f52e9", csharp="Behaviours.Graph.If"):
    ports = (In("Sync", order=0), In("Expression", ValueType.BOOL), Out("OnTrue", order=0), Out("OnFalse"))
    pitfall = "If does not branch: the chain stops before it"
    as_step = "If {Expression}"


class Delay(Task, guid="5fdff1be1abe3d043a25579f422eadd2", csharp="Behaviours.Graph.Delay"):
    ports = (In("Sync"), Out("Sync"))
    pitfall = "Delay does not wait: the chain stops before it"
    as_step = "Delay {time}"

    time: float


class ForEach(Task, guid="78e275aedb661554c8a0824ed48fcbc7", csharp="Behaviours.Graph.ForEach"):
    ports = (
        In("Sync", order=0),
        In("Array", ValueType.ARRAY),
        Out("Tick", order=0),
        Out("OnFinished"),
        Out("Value", ValueType.OTHER, order=2),
    )
    pitfall = "ForEach ticks once, with the first element, and never fires OnFinished"
    as_step = "ForEach item in {Array}"
    as_value = "item"

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        if items := run.require("Array").items:
            run.memory["item"] = items[0]
        run.fire("Tick")

    @computes("Value")
    def item(self, run: TaskRun) -> Cell | None:
        return run.memory.get("item")
