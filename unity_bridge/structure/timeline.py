"""Lays out what happened in a run as a table of frames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unity_bridge.structure.wording import count

_LONGEST_CYCLE = 8
_FEWEST_REPEATS = 3


class Moment(NamedTuple):
    """What happened in one frame. The start is frame -1, and `time` is that at the frame's end."""

    frame: int
    time: float
    lines: Sequence[str]


def timeline(moments: Iterable[Moment]) -> list[str]:
    """Returns the table's rows. Quiet frames are left out, and a cycle that keeps repeating is shown once."""
    eventful = [moment for moment in moments if moment.lines]
    if not eventful:
        return []
    frame_width, time_width = max(5, len(str(eventful[-1].frame))), len(_seconds(eventful[-1].time))
    rows = [f"{'frame':>{frame_width}}  {'time':>{time_width}}"]
    for frame, time, lines in _folded(eventful):
        margin = f"{'start' if frame < 0 else frame:>{frame_width}}  {_seconds(time):>{time_width}}"
        rows += [f"{' ' * len(margin) if number else margin}  {line}" for number, line in enumerate(lines)]
    return rows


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
