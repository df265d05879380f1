"""A state machine's run as a timeline of what changed. Verbose adds why each transition did or did not fire."""

from collections.abc import Iterator

from pyruntime.hfsm import Frame, HfsmTrace, Layer, Reason
from pyruntime.hfsm.compiled import CompiledTransition
from unity_bridge.structure.wording import count, section
from unity_bridge.views.outlines.hfsm import transition_text
from unity_bridge.views.timeline import Moment, call_lines, change_lines, ending, log_lines, timeline


def report(layer: Layer, trace: HfsmTrace, verbose: bool) -> list[str]:
    lines = timeline(_moments(trace, verbose))
    if last := trace.last:
        lines.append(f"after {count(len(trace.frames), 'frame')} ({last.time:.3f} s): {_where(last)}")
        nodes = [place for active in last.active for place in (active, active.any) if place and place.parent]
        edges = [edge for place in dict.fromkeys(nodes) for edge in place.edges]
        lines += section("can go next", [] if trace.error else [_way(edge) for edge in edges])
    return lines + ending(trace.error, trace.variables, [*trace.notes, *_pitfalls(trace)])


def _moments(trace: HfsmTrace, verbose: bool) -> Iterator[Moment]:
    logged = log_lines(trace.log if verbose else trace.log[1:])  # The first line only says that it was built.
    before: Frame | None = None
    explained: dict[int, object] = {}
    for frame in trace.from_start:
        lines = call_lines(frame.calls)
        if before is None and (default := trace.places[0].default):
            lines.append(f"enter {default.path}")
        lines += _verdicts(trace, frame, explained) if verbose else [_way(edge) for edge in frame.fired]
        if frame.active != (before.active if before else ()) and not _is_evident(frame, before):
            lines.append(f"now {_where(frame)}")
        lines += change_lines(
            before.values if before else trace.table.read(list(trace.table.initial)), frame.values, frame.calls
        )
        yield Moment(frame.number, frame.time, lines + logged.pop(frame.number, []))
        before = frame
    for number, lines in logged.items():  # Of the frame that threw.
        yield Moment(-1 if number is None else number, before.time if before else 0.0, lines)


def _verdicts(trace: HfsmTrace, frame: Frame, explained: dict[int, object]) -> list[str]:
    """What fired, then each verdict that differs from the one before it."""
    fired = {id(edge): order for order, edge in enumerate(frame.fired)}
    verdicts = sorted(trace.why(frame=frame.number), key=lambda found: fired.get(id(found.edge), len(fired)))
    now = {id(found.edge): found._replace(ratio=None) for found in verdicts}
    news = [found for found in verdicts if found.fired or explained.get(id(found.edge)) != now[id(found.edge)]]
    explained.clear()
    explained.update(now)
    return [f"{_way(found.edge)}: {found.outcome}" for found in news if found.reason is not Reason.NOT_ACTIVE]


def _is_evident(frame: Frame, before: Frame | None) -> bool:
    """Whether the line before already names the innermost node."""
    named = frame.fired[-1].target if frame.fired else None if before else frame.active[0].default
    return named is frame.active[-1]


def _way(edge: CompiledTransition) -> str:
    return f"{edge} {transition_text(edge.transition)}"


def _where(frame: Frame) -> str:
    innermost = frame.active[-1]
    if not innermost.parent:
        return "in no state"
    return f"in {innermost.path}{', which is empty' * innermost.is_group}"


def _pitfalls(trace: HfsmTrace) -> list[str]:
    frames = trace.from_start
    visited = dict.fromkeys(place for frame in frames for place in (*frame.active, *(e.source for e in frame.fired)))
    notes = [service.pitfall for place in visited for service, _ in place.services if service.pitfall]
    if any(call.method == "play" for frame in frames for call in frame.calls):
        notes.append("Play starts a node without making it current, as the C# does")
    return list(dict.fromkeys(notes))
