"""What a tree's report adds: the root's result and, when verbose, each start and end. A replay has every result."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pyruntime.running import Event, Frame
from pyruntime.tree import RUNNING, TreeTrace
from unity_bridge.structure.elements import path_text
from unity_bridge.structure.highlights import Beat, States
from unity_bridge.structure.narration import Narrator

_VERBS = {"success": "succeeds", "failure": "fails", "error": "returns an error"}
_MOST_NAMED, _MOST_KEPT = 4, 50


class TreeNarrator(Narrator[TreeTrace]):
    def frame_lines(self, frame: Frame, events: Sequence[Event], before: Frame | None) -> list[str]:
        if not self.verbose:
            return self.end_lines(frame, events, before)
        return [*(f"{kind} {node.label}" for kind, node in frame.subjects("start", "end")), *self._root_lines(frame)]

    def end_lines(self, frame: Frame, events: Sequence[Event], before: Frame | None) -> list[str]:
        return super().end_lines(frame, events, before) + self._root_lines(frame)

    def beats(self, frame: Frame | None, events: Sequence[Event], before: Frame | None) -> Iterator[Beat]:
        """A result and those that it causes in ancestors are one beat. It shows until its node runs again."""
        yield from super().beats(frame, events, before)
        told = [(position, event) for position, event in enumerate(events) if event.kind in ("start", "result")]
        for kind, group in groupby(told, lambda entry: entry[1].kind):
            positions, run = zip(*group, strict=True)
            results: dict[str | None, str] = {event.element: event.value for event in run}
            if kind == "start":
                kept = (each for each in self._kept.items() if results.keys().isdisjoint(self.lineage(each[0])))
                self.last_said["kept"] = dict(kept)
            elif not results.items() <= self._kept.items():  # A finished root keeps getting the same ones.
                self.last_said["kept"] = dict([*self._kept.items()][-_MOST_KEPT:]) | results
                yield Beat(positions[0], self._results_line(results), self._states(self.lineage(run[0].element), run))

    def end_states(self, frame: Frame, events: Sequence[Event]) -> States:
        return self._states([node.element_id for node in frame.active], events)

    def path(self, frame: Frame) -> str:
        """The root is always there, so it is named only when alone."""
        return path_text(frame.titles[1:] or frame.titles) or "no node"

    def notes(self) -> Iterable[str]:
        yield from super().notes()
        if self.trace.status not in (None, RUNNING):
            yield "a finished root is not restarted, but keeps polling the node that it stopped on"

    @property
    def _kept(self) -> dict[str | None, str]:
        """The last result of each node that has not run anew since."""
        kept: dict[str | None, str] = self.last_said.get("kept", {})
        return kept

    def _states(self, path: Sequence[str | None], events: Iterable[Event]) -> States:
        kept, on_path = self._kept, self.path_states(path)
        on_path |= {
            each.element: each.value
            for each in events
            if each.kind == "result" and each.element in on_path and each.element in kept
        }
        return {element: result for element, result in kept.items() if element not in on_path} | on_path

    def _results_line(self, results: States) -> str:
        told = [f"{self.structure.by_id[node].label} {_VERBS[result]}" for node, result in results.items()]
        return ", ".join(told if len(told) <= _MOST_NAMED else [*told[: _MOST_NAMED - 1], "…", told[-1]])

    def _root_lines(self, frame: Frame) -> list[str]:
        if frame.status in (None, self.last_said.get("status", RUNNING)):
            return []
        self.last_said["status"] = frame.status
        return [f"the root returns {frame.status.label}"]
