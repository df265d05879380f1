"""What changed in a run, frame by frame, for the systems that have frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.running import LogLine, Thrown
from pyruntime.vars.scenario import Call
from pyruntime.vars.variables import SETTERS
from unity_bridge.structure.wording import count, literal, section

_LONGEST_CYCLE = 8
_FEWEST_REPEATS = 3


class Moment(NamedTuple):
    """What happened in one frame. The start is frame -1, and `time` is that at the frame's end."""

    frame: int
    time: float
    lines: Sequence[str]


def timeline(moments: Iterable[Moment]) -> list[str]:
    """One row a line. Quiet frames are left out, and a cycle that keeps repeating is told once."""
    eventful = [moment for moment in moments if moment.lines]
    if not eventful:
        return []
    frame_width, time_width = max(5, len(str(eventful[-1].frame))), len(_seconds(eventful[-1].time))
    rows = [f"{'frame':>{frame_width}}  {'time':>{time_width}}"]
    for frame, time, lines in _folded(eventful):
        margin = f"{'start' if frame < 0 else frame:>{frame_width}}  {_seconds(time):>{time_width}}"
        rows += [f"{' ' * len(margin) if number else margin}  {line}" for number, line in enumerate(lines)]
    return rows


def call_lines(calls: Iterable[Call]) -> list[str]:
    """A scenario's inputs, as its sentences have them."""
    return [
        f"set {arguments[0]} to {literal(arguments[1])}"
        if method in SETTERS
        else " ".join([method.removeprefix("set_"), *arguments])
        for method, arguments in calls
    ]


def change_lines(before: Mapping[str, Any], after: Mapping[str, Any], calls: Iterable[Call] = ()) -> list[str]:
    """The variables that changed, other than to what the calls set."""
    expected = dict(before)
    for method, arguments in calls:
        if method in SETTERS or method == "set_trigger":
            expected[arguments[0]] = arguments[1] if method in SETTERS else True
    return [
        f"{name} becomes {literal(value)}"
        for name, value in after.items()
        if value != expected[name] and value != before[name] and literal(value) != literal(expected[name])
    ]


def log_lines(log: Iterable[LogLine]) -> dict[int | None, list[str]]:
    """By frame."""
    by_frame: dict[int | None, list[str]] = {}
    for line in log:
        by_frame.setdefault(line.frame, []).append(f"{line.level}: {line.message}")
    return by_frame


def ending(error: Thrown | None, variables: Mapping[str, Any], notes: Iterable[str], unit: str = "frame") -> list[str]:
    lines = []
    if error:
        when = "during set-up" if error.frame is None or error.frame < 0 else f"in {unit} {error.frame}"
        lines.append(f"error: {error.type} {when}: {error.detail}")
    lines += section("variables", [f"{name} = {literal(value)}" for name, value in variables.items()])
    return lines + [f"note: {note}" for note in notes]


def _seconds(time: float) -> str:
    return f"{time:.3f} s"


def _folded(moments: list[Moment]) -> Iterator[Moment]:
    start = 0
    while start < len(moments):
        for length in range(1, _LONGEST_CYCLE + 1):
            end = start + length
            while end < len(moments) and moments[end].lines == moments[end - length].lines:
                end += 1
            if (repeats := (end - start) // length - 1) >= _FEWEST_REPEATS:
                yield from moments[start : start + length]
                start += length * (repeats + 1)
                rows = count(sum(len(moment.lines) for moment in moments[start - length : start]), "line")
                yield moments[start - 1]._replace(lines=[f"... the last {rows} {repeats:,} more times, up to here"])
                break
        else:
            yield moments[start]
            start += 1
