"""One running instance of a state machine, with the calls of the `Animator` component."""

from collections.abc import Callable, Sequence
from typing import Any

from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.hfsm.nodes import GroupRun, StateRun
from pyruntime.running import LogLine
from pyruntime.vars.component import Component, bad_dt
from pyruntime.vars.variables import VariableTable


class Renderer:
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)


class Host:
    """The GameObject that a machine runs on. Any object will do; the built-ins read only `name` and `renderer`."""

    def __init__(self, name: str = "Host", *, renderer: bool = True) -> None:
        self.name = name
        self.renderer = Renderer() if renderer else None


class Animator(Component):
    """Made by `Plan.create`. A `listener` also hears `"start"`, `"end"` and `"changed"`, each with a leaf."""

    def __init__(self, table: VariableTable, places: Sequence[CompiledNode], host: Any = None, **options: Any) -> None:
        super().__init__(table, host=Host() if host is None else host, **options)
        self.on_pass: Callable[[StateRun, bool, CompiledTransition | None], None] | None = None
        self.started = self.paused = False
        self.nodes = [(GroupRun if place.is_group else StateRun)(self, place) for place in places]
        self._root = self.nodes[0]
        self.log.append(initializing(self.host))

    def start(self) -> None:
        """The component's first `Update`, which starts the root and uses no time. Later calls do nothing."""
        if not self.started:
            self.update(0.0)

    def update(self, dt: float) -> None:
        """One frame. Raises the `DotNetException` that the C# would."""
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
        self.frame += 1

    def pause(self) -> None:
        """Stops updates. Triggers keep counting."""
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def restart(self) -> None:
        """Variables keep their values."""
        self.started, self.paused = True, False
        self._root.leave()
        self._root.enter()

    def play(self, path: str) -> None:
        """Starts the nodes of a path such as `Combat/Aim`. As in the C#, none of them becomes its group's current."""
        self._root.leave()
        origin = self._root
        for number, title in enumerate(path.split("/")):
            found = self._search(origin.place, title)
            if found is None:
                self._root.enter()
                message = f"Changing node to {number}:{title} failed. {title} not found!"
                self.log.append(LogLine("error", message, self.frame))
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

    def _search(self, origin: CompiledNode, title: str) -> StateRun | None:
        for node in self.nodes[origin.index :]:
            if node.place is not origin and node.place.depth <= origin.depth:
                break
            if node.title == title:
                return node
        return None

    def __repr__(self) -> str:
        return f"<Animator in {'/'.join(self.active) or 'no state'}, {self.variables}>"


def initializing(host: Any) -> LogLine:
    return LogLine("log", f"Initializing layer: {getattr(host, 'name', 'Host')}", -1)
