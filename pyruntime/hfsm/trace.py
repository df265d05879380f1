"""What one run of a state machine did."""

from collections.abc import Sequence
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.hfsm.compiled import CompiledNode
from pyruntime.hfsm.frames import HfsmFrame
from pyruntime.hfsm.paths import find
from pyruntime.hfsm.why import Verdict, in_play, verdict
from pyruntime.running import Trace
from pyruntime.vars.variables import VariableTable


class HfsmTrace(Trace[HfsmFrame]):
    table: VariableTable
    places: Sequence[CompiledNode]
    has_color: bool
    """Whether the asset has a state that colours the host. Only then does a recording hold the colour."""

    @property
    def start(self) -> HfsmFrame | None:
        return self.history[0] if self.history else None

    def why(self, source: str | None = None, target: str | None = None, *, frame: int | None = None) -> list[Verdict]:
        """A verdict on each transition from `source` to `target`, or without them on each that was in play.

        `frame` is the last one by default, and -1 for the start.
        """
        last = self.last
        number = frame if frame is not None else last.number if last else -1
        if last is None or not -1 <= number <= last.number:
            known = f"the frames are -1 (the start) to {last.number}" if last else "nothing has run"
            raise BridgeError(f"there is no frame {number}; {known}")
        now = last if number == last.number else self.history[number + 1]
        before = self.history[number] if number >= 0 else None
        edges = in_play(now, before) if source is None else self._place(source, self.places).edges
        if target is not None:
            targets = list({edge.target: None for edge in edges if edge.target})
            wanted = self._place(target, targets, f"transition{f' from {source!r}' if source else ''} to")
            edges = [edge for edge in edges if edge.target is wanted]
        return [verdict(edge, now, before, self.table, threw=now is self.unfinished) for edge in edges]

    def _place(self, path: str, among: Sequence[CompiledNode], what: str = "node") -> CompiledNode:
        return find(path, among, lambda place: place.parent, what)

    def to_dict(self) -> dict[str, Any]:
        phase = self.error and ("build" if self.error.phase == "create" else self.error.phase)
        return {
            "start": self.start and self.start.to_dict(),
            "frames": [frame.to_dict() for frame in self.frames],
            "log": [line._asdict() for line in self.log],
            "error": self.error and {"type": self.error.type, "frame": self.error.frame, "phase": phase},
        }
