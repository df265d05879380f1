"""An instance that keeps a trace."""

from collections.abc import Sequence
from operator import is_
from typing import Any

from pyruntime.hfsm.animator import Animator
from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.hfsm.frames import Check, Frame
from pyruntime.hfsm.nodes import StateRun
from pyruntime.hfsm.states import ITimedState
from pyruntime.hfsm.trace import HfsmTrace
from pyruntime.vars.scenario import Call, perform
from pyruntime.vars.variables import Slots, VariableTable


class Recorder(Animator):
    """Made by `Plan.record`. Each update adds a frame to `trace`."""

    def __init__(
        self, table: VariableTable, places: Sequence[CompiledNode], *, has_color: bool, **options: Any
    ) -> None:
        super().__init__(table, places, **options)
        self.trace = HfsmTrace(table, places, self.log)
        self.trace.draws = self.random.draws
        self._onward, self.listener, self.on_pass = self.listener, self._hear, self._note_pass
        self._renderer = getattr(self.host, "renderer", None) if has_color else None
        self._played = False
        self._time = 0.0
        self._saved_slots = self.slots.copy()
        self._values: dict[str, Any] | None = None
        self._begin_frame()

    def perform(self, calls: tuple[Call, ...]) -> None:
        self._calls += calls
        perform(self, calls)

    def play(self, path: str) -> None:
        self._played = True
        super().play(path)

    def update(self, dt: float) -> None:
        starting = not self.started
        super().update(dt)
        frame = self._snapshot(0.0 if starting else dt)
        if frame.number < 0:
            self.trace.start = frame
        else:
            self.trace.frames.append(frame)
        self._begin_frame()

    def _begin_frame(self) -> None:
        self._calls: tuple[Call, ...] = ()
        self._events: list[tuple[str, Any]] = []
        self._fired: list[CompiledTransition] = []
        self._checks: dict[tuple[CompiledNode, bool], Check] = {}

    def _hear(self, kind: str, subject: Any) -> None:
        self._events.append((kind, subject))
        if self._onward:
            self._onward(kind, subject)

    def _note_pass(self, node: StateRun, finished: bool, picked: CompiledTransition | None) -> None:
        self._checks[node.place, finished] = Check(node.ratio, self._slots_now(), picked)
        if picked:
            self._fired.append(picked)

    def _slots_now(self) -> Slots:
        """Frames share one copy until a variable is written."""
        if not all(map(is_, self.slots, self._saved_slots)):
            self._saved_slots, self._values = self.slots.copy(), None
        return self._saved_slots

    def _snapshot(self, dt: float) -> Frame:
        chain, slots = self.chain(), self._slots_now()
        if self._values is None:
            self._values = self.table.read(slots)
        self._time += dt
        innermost, last = chain[-1], self.trace.last
        active = tuple([node.place for node in chain])
        # Only `play` leaves a node running outside the chain.
        running = tuple([node.place for node in (self.nodes if self._played else chain) if node.running])
        checks = self._checks
        if (
            last and last.active == active
        ):  # Most frames of a long run are like the one before, and can share its parts.
            active, checks = last.active, last.checks if last.checks == checks else checks
        return Frame(
            number=self.frame - 1,
            time=self._time,
            dt=dt,
            active=active,
            values=self._values,
            events=tuple(self._events),
            fired=tuple(self._fired),
            checks=checks,
            paused=self.paused,
            ratio=innermost.ratio,
            elapsed=innermost.elapsed if isinstance(innermost.place.state, ITimedState) else None,
            timers=tuple([service.timer for node in chain for service in node.services]),
            running=active if running == active else running,
            color=self._renderer and self._renderer.color,
            calls=self._calls,
        )
