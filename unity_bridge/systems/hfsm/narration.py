"""What a state machine's report adds: why each transition did or did not fire, and where it can go next."""

from collections.abc import Iterable, Sequence

from pyruntime.hfsm import HfsmFrame, HfsmTrace, Reason
from pyruntime.running import Event, Frame
from unity_bridge.structure.highlights import States
from unity_bridge.structure.narration import Narrator
from unity_bridge.structure.wording import section


class MachineNarrator(Narrator[HfsmTrace]):
    parent_state = "active"

    def event_lines(self, frame: HfsmFrame, events: Sequence[Event]) -> list[str]:
        """When verbose: what fired, and then each verdict that differs from the one before it."""
        if not self.verbose:
            return super().event_lines(frame, events)
        fired = {id(edge): order for order, edge in enumerate(frame.fired)}
        verdicts = sorted(self.trace.why(frame=frame.number), key=lambda found: fired.get(id(found.edge), len(fired)))
        before, self.last_said = self.last_said, {id(found.edge): found._replace(ratio=None) for found in verdicts}
        return [
            f"{self.transition_line(found.edge.element_id)}: {found.outcome}"
            for found in verdicts
            if found.fired or before.get(id(found.edge)) != self.last_said[id(found.edge)]
            if found.reason is not Reason.NOT_ACTIVE
        ]

    def end_states(self, frame: HfsmFrame, events: Sequence[Event]) -> States:
        states = super().end_states(frame, events)
        return dict.fromkeys(states, "paused") if frame.paused else states

    def place(self, frame: Frame) -> str:
        return super().place(frame) + (", which is empty" if frame.active and frame.active[-1].is_group else "")

    def outcome(self) -> list[str]:
        chain = self.trace.last.chain if self.trace.last and not self.trace.error else ()
        nodes = dict.fromkeys(node for active in chain for node in (active, active.any) if node and node.parent)
        lines = [self.transition_line(edge.element_id) for node in nodes for edge in node.edges]
        return super().outcome() + section("can go next", lines)

    def notes(self) -> Iterable[str]:
        yield from super().notes()
        if any(frame.running is not frame.chain for frame in self.trace.history):
            yield "Play starts a node without making it current, as the C# does"
