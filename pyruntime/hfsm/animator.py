"""One running instance of a state machine, with the calls of the `Animator` component."""

from collections.abc import Iterator, Sequence

from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.hfsm.frames import Check, HfsmFrame
from pyruntime.hfsm.nodes import GroupRun, StateRun
from pyruntime.hfsm.states import ITimedState
from pyruntime.hfsm.trace import HfsmTrace
from pyruntime.running import AgentOptions, LogLine
from pyruntime.vars.component import Component, HookRun, bad_dt
from pyruntime.vars.variables import VariableTable


class Renderer:
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)


class Host:
    """The GameObject that a machine runs on. Any object will do; the built-ins read only `name` and `renderer`."""

    def __init__(self, name: str = "Host", *, renderer: bool = True) -> None:
        self.name = name
        self.renderer = Renderer() if renderer else None


class Animator(Component[HfsmTrace]):
    """One running instance of a state machine. `Plan.create` makes it."""

    frame = -1

    def __init__(
        self, table: VariableTable, nodes: Sequence[CompiledNode], trace: HfsmTrace | None, options: AgentOptions
    ) -> None:
        super().__init__(table, trace, options)
        self.host = Host() if self.host is None else self.host
        self.nodes = [(GroupRun if compiled.is_group else StateRun)(self, compiled) for compiled in nodes]
        self._root = self.nodes[0]
        self._has_played = False
        self._checks: dict[tuple[CompiledNode, bool], Check] = {}

    def start(self) -> None:
        """The component's first `Update`, which starts the root and uses no time. Later calls do nothing."""
        if not self.started:
            self.update(0.0)

    def update(self, dt: float) -> None:
        """One frame of `dt` seconds. Raises the `DotNetException` that the C# would."""
        self.calls_left = self.max_calls
        if not self.started:
            self._root.enter()
            self.started = True
        elif not self.paused:
            rounder = self.rounder
            try:
                rounder[0] = dt
            except (TypeError, OverflowError):
                raise bad_dt(dt) from None
            self._root.step(rounder[0])
        if self.triggers:
            self.end_frame()
        if self.recording:
            self._record_frame(self.recording, dt)
        self.frame += 1

    def pause(self) -> None:
        """Stops updates. Triggers keep counting."""
        self.paused = True

    def resume(self) -> None:
        """Lets updates go on after `pause`."""
        self.paused = False

    def restart(self) -> None:
        """Ends the root and starts it again. Variables keep their values."""
        self.started, self.paused = True, False
        self._root.leave()
        self._root.enter()

    def play(self, path: str) -> None:
        """Starts the nodes of a `path` such as `Combat/Aim`. As in the C#, none becomes its group's current child."""
        self._has_played = True
        self._root.leave()
        origin = self._root
        for number, title in enumerate(path.split("/")):
            found = self._search(origin.compiled, title)
            if found is None:
                self._root.enter()
                message = f"Changing node to {number}:{title} failed. {title} not found!"
                self.write_log(LogLine("error", message, self.frame))
                return
            origin = found
            origin.enter()

    @property
    def active(self) -> list[str]:
        """The title of each group's current child, from the outermost in."""
        return [node.title for node in self.chain()[1:]]

    def chain(self) -> list[StateRun]:
        """The root, then each group's current child."""
        chain = [self._root]
        while isinstance(group := chain[-1], GroupRun) and group.current:
            chain.append(group.current)
        return chain

    def note_check(self, node: StateRun, finished: bool, picked: CompiledTransition | None) -> None:
        """Keeps what a pass over a node's transitions saw, so that the trace can say why each did or did not fire."""
        if self.recording:
            self._checks[node.compiled, finished] = Check(node.ratio, self._shared_values()[0], picked)
        if picked and self.emit:
            self.emit(("fire", picked, None))

    def record_unfinished(self, dt: float) -> None:
        self._record_frame(self.trace, dt)
        self.trace.mark_unfinished()

    def _record_frame(self, trace: HfsmTrace, dt: float) -> None:
        self.time += dt if self.frame >= 0 else 0.0
        runs, frame, last = self.chain(), HfsmFrame(), trace.history[-1] if trace.history else None
        chain, innermost = tuple([run.compiled for run in runs]), runs[-1]
        if last and last.chain == chain:  # Most frames of a long run are like the one before, and share its parts.
            frame.chain, frame.checks = last.chain, last.checks if last.checks == self._checks else self._checks
            self._record(frame, last.active, self._shared_values()[1])
        else:
            frame.chain, frame.checks = chain, self._checks
            self._record(frame, chain[1:], self._shared_values()[1])
        # Only `play` leaves a node running outside the chain.
        running = tuple([run.compiled for run in (self.nodes if self._has_played else runs) if run.running])
        frame.running = frame.chain if running == chain else running
        frame.paused, frame.ratio = self.paused, innermost.ratio
        frame.elapsed = innermost.elapsed if isinstance(innermost.compiled.state, ITimedState) else None
        frame.timers = tuple([service.timer for run in runs for service in run.services])
        frame.color = getattr(getattr(self.host, "renderer", None), "color", None) if trace.has_color else None
        self._checks = {}

    def _runs(self) -> Iterator[HookRun]:
        for node in self.nodes:
            yield node
            yield from node.services

    def _search(self, origin: CompiledNode, title: str) -> StateRun | None:
        for node in self.nodes[origin.index :]:
            if node.compiled is not origin and node.compiled.depth <= origin.depth:
                break
            if node.title == title:
                return node
        return None

    def __repr__(self) -> str:
        return f"<Animator in {'/'.join(self.active) or 'no state'}, {self.variables}>"
