"""Reports each tick whose outcome differs from the agent's last, and the bugs of behavior3js that the run met."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from pyruntime.behavior3 import BaseNode, Behavior3Trace, Limiter, TickRecord
from pyruntime.behavior3.trace import EVENT_KINDS
from pyruntime.running import Event
from pyruntime.running.trace import triples
from unity_bridge.structure.highlights import States
from unity_bridge.structure.narration import Narrator
from unity_bridge.structure.wording import count

_MOST_LEAVES = 6


class TickNarrator(Narrator[Behavior3Trace]):
    unreported = frozenset(EVENT_KINDS.values())

    def frame_lines(self, frame: TickRecord, events: Sequence[Event], before: TickRecord | None) -> list[str]:
        line = self._tick_line(frame)
        if self.verbose:
            return [line, *(f"  {hook} {node.label}" for hook, node in frame.hooks())]
        return [line] if self._is_news(frame, line) else []

    def end_lines(self, frame: TickRecord, events: Sequence[Event], before: TickRecord | None) -> list[str]:
        """A replay tells apart even the ticks that read alike, as when two leaves share a title."""
        return [self._tick_line(frame)] if self._is_news(frame, _results(frame)) else []

    def end_states(self, frame: TickRecord, events: Sequence[Event]) -> States:
        """In the order of the visits, so that the last leaf is kept in sight."""
        visited = dict.fromkeys((event.element for event in events if event.kind == "tick"), "active")
        return visited | {event.element: event.value for event in events if event.kind == "result"}

    def outcome(self) -> list[str]:
        ticks = self.trace.ticks
        return [f"{ticks[-1].status.name} after {count(len(ticks), 'tick')}"] if ticks else []

    def when(self, frame: TickRecord) -> str:
        return f"Tick {frame.number}, {frame.time_ms:,.0f} ms"

    def notes(self) -> Iterator[str]:
        visited_last: dict[Hashable, dict[str, str]] = {}
        for tick in self.trace.ticks:
            hooks, results = tick.hooks(), {node.id: result for node, result in _results(tick)}
            opened = {node.id for hook, node in hooks if hook == "open"}
            forced = {node.id for _, node in takewhile(lambda entry: entry[0] == "close", reversed(hooks))}
            for node in (node for hook, node in hooks if hook == "exit"):
                if isinstance(node, Limiter) and node.max_loop > 0:
                    yield f"{node.label!r} never limits: behavior3js zeroes a Limiter's count after each completion"
                if node.id not in opened and node.id not in visited_last.get(tick.agent, ()):
                    yield f"{node.label!r} was abandoned but not closed, as in behavior3js, and kept its old state"
                if node.id in forced and results[node.id] == "running":
                    yield f"{node.label!r} was closed while it was running, as in behavior3js, so it starts again"
            visited_last[tick.agent] = results

    def _tick_line(self, frame: TickRecord) -> str:
        leaves = [(node, result) for node, result in _results(frame) if not node.links]
        visits = [f"{len(leaves) - _MOST_LEAVES:,} more"] if len(leaves) > _MOST_LEAVES else []
        visits += [f"{node.label} {result.upper()}" for node, result in leaves[-_MOST_LEAVES:]]
        line: str = (f"agent {frame.agent}: " if len(self.trace.blackboards) > 1 else "") + frame.status.name
        return line + (f" ({', '.join(visits)})" if visits else "")

    def _is_news(self, frame: TickRecord, outcome: object) -> bool:
        last, self.last_said[frame.agent] = self.last_said.get(frame.agent), outcome
        return last != outcome


def _results(tick: TickRecord) -> list[tuple[BaseNode, str]]:
    return [(node, result) for kind, node, result in triples(tick.emitted) if kind == "result"]
