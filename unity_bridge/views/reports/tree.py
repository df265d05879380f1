"""A tree's run as a timeline of what changed. Verbose lists each start and end."""

from collections.abc import Iterator

from pyruntime.tree import RUNNING, Frame, State, Tree, TreeTrace
from unity_bridge.structure.wording import count
from unity_bridge.views.outlines.tree import pitfalls
from unity_bridge.views.timeline import Moment, call_lines, change_lines, ending, log_lines, timeline

_LONGEST_PATH = 8


def report(tree: Tree, trace: TreeTrace, verbose: bool) -> list[str]:
    lines = timeline(_moments(tree, trace, verbose))
    notes = [*trace.notes, *pitfalls(list(trace.nodes.values()))]
    if trace.frames:
        last = trace.frames[-1]
        status = "" if last.status is None else f"{last.status.label} "
        lines.append(f"after {count(len(trace.frames), 'frame')} ({last.time:.3f} s): {status}in {_path(trace, last)}")
        if last.status not in (None, RUNNING):
            notes.append("a finished root is not restarted, but keeps polling the node that it stopped on")
    return lines + ending(trace.error, trace.variables, notes)


def _moments(tree: Tree, trace: TreeTrace, verbose: bool) -> Iterator[Moment]:
    logged = log_lines(trace.log)
    values = {value.name: value.value for value in tree.values if value}
    status: State = RUNNING
    active: tuple[int, ...] = ()
    time = 0.0
    for number, frame in enumerate(trace.frames):
        lines = call_lines(frame.calls)
        if verbose:
            lines += [f"{kind} {trace.labels[file_id]}" for kind, file_id in frame.events]
        elif frame.events and frame.active:
            lines.append(f"{'again' if frame.active == active else 'enter'} {_path(trace, frame)}")
        if frame.status is not None and frame.status != status:
            status = frame.status
            lines.append(f"the root returns {status.label}")
        if frame.values is not values:
            lines += change_lines(values, frame.values, frame.calls)
        values, active, time = frame.values, frame.active, frame.time
        yield Moment(number, time, lines + logged.pop(number, []))
    for thrown_in, lines in logged.items():
        yield Moment(thrown_in or 0, time, lines)


def _path(trace: TreeTrace, frame: Frame) -> str:
    """The root is always there, so it is named only when alone."""
    below = frame.active[1:] or frame.active
    titles = [trace.labels[file_id] for file_id in below[-_LONGEST_PATH:]]
    return ".../" * (len(below) > _LONGEST_PATH) + "/".join(titles) or "no node"
