"""Each tick whose outcome differs from the agent's last, and the faults of behavior3js that the run met."""

from collections.abc import Iterator
from itertools import takewhile

from pyruntime.behavior3 import RUNNING, Behavior3Model, Behavior3Trace, Limiter, TickRecord
from pyruntime.behavior3.trace import Agent
from unity_bridge.structure.wording import count
from unity_bridge.views.timeline import Moment, ending, timeline

_MOST_LEAVES = 6


def report(model: Behavior3Model, trace: Behavior3Trace, verbose: bool) -> list[str]:
    labels = {node_id: node.label for node_id, node in trace.nodes.items()}
    leaves = {node_id for node_id, node in trace.nodes.items() if not node.links}
    several = len(trace.blackboards) > 1
    moments: list[Moment] = []
    latest: dict[Agent, str] = {}
    for number, tick in enumerate(trace.ticks):
        visits = [f"{labels[node_id]} {status.name}" for node_id, status in tick.results if node_id in leaves]
        if len(visits) > _MOST_LEAVES:
            visits[:-_MOST_LEAVES] = [f"{len(visits) - _MOST_LEAVES:,} more"]
        line = (f"agent {tick.agent}: " if several else "") + tick.status.name
        line += f" ({', '.join(visits)})" if visits else ""
        lines = [line] if verbose or latest.get(tick.agent) != line else []
        lines += [f"  {hook} {labels.get(node_id, node_id)}" for hook, node_id in tick.events] if verbose else []
        latest[tick.agent] = line
        moments.append(Moment(number, (tick.time_ms - trace.ticks[0].time_ms) / 1000, lines))
    outcome = [f"{trace.ticks[-1].status.name} after {count(len(trace.ticks), 'tick')}"] if trace.ticks else []
    return timeline(moments) + outcome + ending(trace.error, trace.variables, dict.fromkeys(_notes(trace, labels)))


def _notes(trace: Behavior3Trace, labels: dict[str, str]) -> Iterator[str]:
    limiters = {node_id for node_id, node in trace.nodes.items() if isinstance(node, Limiter) and node.max_loop > 0}
    visited_last: dict[Agent, set[str]] = {}
    for tick in trace.ticks:
        visited = {node_id for node_id, _ in tick.results}
        for node_id in sorted(visited & limiters):
            yield f"{labels[node_id]!r} never limits: behavior3js zeroes a Limiter's count after each completion"
        opened = {node_id for hook, node_id in tick.events if hook == "open"}
        for node_id in sorted((visited - opened - visited_last.get(tick.agent, set())) & labels.keys()):
            yield f"{labels[node_id]!r} was abandoned but not closed, as in behavior3js, and went on with its old state"
        for node_id in sorted(_closed_while_running(tick) & labels.keys()):
            yield f"{labels[node_id]!r} was closed while it was running, as in behavior3js, so it starts again"
        visited_last[tick.agent] = visited


def _closed_while_running(tick: TickRecord) -> set[str]:
    forced = {node_id for _, node_id in takewhile(lambda event: event[0] == "close", reversed(tick.events))}
    return {node_id for node_id, status in dict(tick.results).items() if status is RUNNING and node_id in forced}
