"""What a tree's report adds: the root's result and, when verbose, each start and end."""

from collections.abc import Iterable, Sequence

from pyruntime.running import Event, Frame
from pyruntime.tree import RUNNING, TreeTrace
from unity_bridge.structure.elements import path_text
from unity_bridge.structure.narration import Narrator, override


class TreeNarrator(Narrator[TreeTrace]):
    _status = RUNNING

    @override
    def frame_lines(self, frame: Frame, events: Sequence[Event], before: Frame | None) -> list[str]:
        if self.verbose:
            lines = [f"{kind} {node.label}" for kind, node in frame.subjects("start", "end")]
        else:
            lines = super().frame_lines(frame, events, before)
        if frame.status not in (None, self._status):
            self._status = frame.status
            lines.append(f"the root returns {frame.status.label}")
        return lines

    @override
    def path(self, frame: Frame) -> str:
        """The root is always there, so it is named only when alone."""
        return path_text(frame.titles[1:] or frame.titles) or "no node"

    @override
    def notes(self) -> Iterable[str]:
        yield from super().notes()
        if self.trace.status not in (None, RUNNING):
            yield "a finished root is not restarted, but keeps polling the node that it stopped on"
