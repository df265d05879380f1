"""Compiles a graph once, and runs it any number of times."""

from collections.abc import Mapping
from typing import Any

from pyruntime.allocation import collector_paused
from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError
from pyruntime.graph.binding import Binder
from pyruntime.graph.graph import Graph
from pyruntime.graph.linking import link
from pyruntime.graph.state import GraphRun, Host, Watcher
from pyruntime.graph.stubs import stub_for
from pyruntime.graph.trace import GraphTrace
from pyruntime.randomness import RandomSource
from pyruntime.running import MAX_CALLS, RunOptions, Scenario, Thrown, check_scenario, error_location, instance_options
from pyruntime.schema import IsGone, MissingScripts, Stubs, snapshot
from pyruntime.vars import Cell

# A recorded case is also a scenario, so its results are allowed, and ignored.
_SCENARIO_KEYS = ("set", "draws", "log", "calls", "values", "error")


class Plan:
    """An immutable, compiled graph. Later edits to the model do not reach it, and threads can share it."""

    @collector_paused()
    def __init__(
        self,
        graph: Graph,
        *,
        missing_scripts: MissingScripts = "error",
        stubs: Stubs | None = None,
        is_gone: IsGone | None = None,
        record_calls: bool = False,
    ) -> None:
        graph = snapshot(graph, stub_for, missing_scripts, stubs, is_gone)
        self.notes = graph.run_notes
        self._variables = tuple((value.type, value.value, value.name) for value in graph.values if value)
        self._failure: DotNetException | None = None
        binder = Binder()
        try:
            binder.set_up(graph)
        except DotNetException as thrown:
            self._failure = thrown
        self.set_up_log = tuple(binder.log)
        wirings = {} if self._failure else link(binder.members, record_calls=record_calls)
        self._task_count, self._entry = len(wirings), wirings.get(binder.entry) if binder.entry else None

    def create(
        self,
        variables: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        random: RandomSource | None = None,
        host: Host | None = None,
        blackboard: Blackboard | None = None,
        max_calls: int = MAX_CALLS,
        watcher: Watcher | None = None,
    ) -> GraphRun:
        """A run that has yet to start. Raises the `DotNetException` that set-up throws in the C#.

        A `watcher` hears of each call, if the plan records calls.
        """
        run = GraphRun(
            [Cell.typed(*variable) for variable in self._variables],
            self._task_count,
            self._entry,
            random=random or RandomSource(seed),
            host=Host() if host is None else host,
            blackboard=blackboard or Blackboard(),
            max_calls=max_calls,
            watcher=watcher,
        )
        for name, value in (variables or {}).items():
            run[name] = value
        if self._failure:
            raise type(self._failure)(*self._failure.args)
        return run

    def run(self, variables: Mapping[str, Any] | None = None, **options: Any) -> GraphTrace:
        """Creates a run with the options of `create`, starts it, and tells what happened."""
        try:
            run = self.create(variables, **options)
        except DotNetException as thrown:
            return GraphTrace(self.set_up_log, (), (), (), Thrown.of(thrown, "create"), notes=self.notes)
        error = None
        try:
            run.start()
        except DotNetException as thrown:
            error = Thrown.of(thrown, "start")
        return GraphTrace(
            self.set_up_log, run.log, run.calls, run.values, error, run.random.draws, self.notes, run.spawns
        )


def run(graph: Graph, scenario: Scenario, options: RunOptions, watcher: Watcher | None = None) -> GraphTrace:
    variables = settings_of(scenario)
    for name, value in variables.items():  # Tried out here, where a mistake can be given its line.
        with error_location(scenario, "set", name):
            Cell.typed(graph.variable(str(name)).type, None, name).value = value
    plan = Plan(
        graph, missing_scripts=options.missing_scripts, stubs=options.stubs, is_gone=options.is_gone, record_calls=True
    )
    return plan.run(variables, watcher=watcher, **instance_options(scenario, options))


def settings_of(scenario: Scenario) -> Mapping[str, Any]:
    """The variables that a scenario sets."""
    variables = check_scenario(scenario, _SCENARIO_KEYS, "a graph's scenario").get("set") or {}
    if not isinstance(variables, Mapping):
        with error_location(scenario, "set"):
            raise BridgeError(f"`set` must map variable names to values, but is {variables!r}")
    return variables
