"""What a node does. A subclass declares fields and overrides hooks, and keeps its run state on `run`."""

from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar

from pyruntime.schema import Color, Serialized, field
from pyruntime.vars.services import ServiceRun

if TYPE_CHECKING:
    from pyruntime.hfsm.model import Node
    from pyruntime.hfsm.nodes import StateRun


class StateResponse(Enum):
    RUNNING = "running"
    FINISHED = "finished"


RUNNING, FINISHED = StateResponse


class IBaseState(Serialized, guid="5b537c59d329c364593701b0d8d9fc07", csharp="Behaviours.HFSM.IBaseState", hidden=True):
    """Finishes on its first update."""

    can_be_stubbed = True

    node: "Node | None" = field(back=True)
    editor_only_expanded: bool = field(key="_editorOnlyExpanded", internal=True)

    def start(self, run: "StateRun") -> None:
        """Called when the machine enters the node. Set `run.ratio` here, since exit times are compared with it."""
        run.ratio = 1.0

    def update(self, run: "StateRun", dt: float) -> StateResponse:
        """Called each frame in which no transition has left at once. Returns `RUNNING` or `FINISHED`."""
        return FINISHED

    def end(self, run: "StateRun") -> None:
        """Called when the machine leaves the node, whether or not it has finished."""

    @classmethod
    def placeholder_class(cls, raw: dict[str, Any]) -> "type[IBaseState]":
        return IComposedState if "nodes" in raw and "defaultNodeIndex" in raw else cls

    def labels(self) -> list[str]:
        """The editor names a state after its class, which is all there is to go by outside a project."""
        return [self.node.label if self.node else "", *super().labels(), self.name]


class IComposedState(IBaseState, guid="9ae3a1039a2dbf54a80361c59c86ed8a", csharp="Behaviours.HFSM.IComposedState"):
    """Makes its node a group. Its own hooks are never called."""

    nodes: "list[Node | None]" = field(internal=True)
    any_node_index: int = field(-1, internal=True)
    default_node_index: int = field(-1, internal=True)
    exit_node_index: int = field(-1, internal=True)

    def node_at(self, index: int) -> "Node | None":
        return self.nodes[index] if 0 <= index < len(self.nodes) else None


class ITimedState(IBaseState, guid="0e546520ecd6595418fa52d90164935d", csharp="Behaviours.HFSM.ITimedState"):
    """A timed state. It finishes after `duration` seconds or, with `loop`, starts again."""

    duration: float
    loop: bool

    def start(self, run: "StateRun") -> None:
        run.elapsed = run.ratio = 0.0

    def update(self, run: "StateRun", dt: float) -> StateResponse:
        ratio = run.add_time(dt, self.duration)
        if not ratio >= 1.0:  # NaN is neither clamped nor finished.
            run.ratio = 0.0 if ratio < 0.0 else ratio
            return RUNNING
        run.ratio = 1.0
        if self.loop:
            self.start(run)
            return RUNNING
        return FINISHED


class ColorState(IBaseState, guid="27ed7f26d74254b859ddcfc754da4857", csharp="ColorState"):
    """Colours the GameObject's renderer. It is the package's sample."""

    color: Color = Color(1, 1, 1, 1)

    def start(self, run: "StateRun") -> None:
        super().start(run)
        if renderer := getattr(run.host, "renderer", None):
            renderer.color = self.color.astuple()
        else:
            run.log("Renderer component not found on the root GameObject. Cannot set color.", "error")


class IService(Serialized, guid="7ffdfa0b80c5b0545af150b2759d59cb", csharp="Behaviours.HFSM.IService", hidden=True):
    """Ticks while its node runs, and can finish it."""

    can_be_stubbed = True
    pitfall: ClassVar[str] = ""
    """Where the C# does not do what its name says."""

    node: "Node | None" = field(back=True)
    ticks_per_second: int = 1
    editor_only_expanded: bool = field(True, key="_editorOnlyExpanded", internal=True)

    def on_service_started(self, run: ServiceRun) -> None:
        """Called when the node starts."""
        run.timer = 0.0

    def tick(self, run: ServiceRun) -> StateResponse:
        """Called `ticks_per_second` times a second while the node runs. Returning `FINISHED` finishes the node."""
        return RUNNING

    def on_service_ended(self, run: ServiceRun) -> None:
        """Called when the node ends."""


class Timeout(IService, guid="8ba6a73de6f6bd14e81aea1252ab4163", csharp="Behaviours.HFSM.Services.Timeout"):
    pitfall = "Timeout ignores its bounds and finishes its node on every tick, as the C# does"

    timeout_time_min: float = 1.0
    timeout_time_max: float = 1.0

    def on_service_started(self, run: ServiceRun) -> None:
        run.timer, memory = 0.0, run.memory
        limit = run.component.random.range_float(self.timeout_time_min, self.timeout_time_max)
        memory["limit"] = memory["elapsed"] = limit

    def tick(self, run: ServiceRun) -> StateResponse:
        memory, rounder = run.memory, run.component.rounder
        rounder[0] = memory["elapsed"] + run.period
        elapsed = memory["elapsed"] = rounder[0]
        return FINISHED if elapsed >= memory["limit"] else RUNNING
