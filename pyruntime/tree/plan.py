"""Compiles a tree once, for any number of instances."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pyruntime.dotnet import DotNetException
from pyruntime.running import SHALLOW_DEPTH, RunOptions, Scenario, Thrown, allow_deep_recursion, instance_options
from pyruntime.schema import IsGone, MissingScripts, Stubs, snapshot
from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.shape import measure
from pyruntime.tree.stubs import stub_for
from pyruntime.tree.trace import Recorder, TreeTrace
from pyruntime.tree.tree import Tree
from pyruntime.vars.scenario import FrameInputs
from pyruntime.vars.variables import VariableTable

BehaviourT = TypeVar("BehaviourT", bound=Behaviour)

_METHODS = {"pause": 0, "resume": 0, "restart": 0}


class Plan:
    """An immutable, compiled tree. Later edits to the model do not reach it, and threads can share it."""

    def __init__(
        self,
        tree: Tree,
        *,
        missing_scripts: MissingScripts = "error",
        stubs: Stubs | None = None,
        is_gone: IsGone | None = None,
    ) -> None:
        compiled = snapshot(tree, stub_for, missing_scripts, stubs, is_gone)
        self.notes = compiled.run_notes
        self._root = compiled.root
        self._failure: DotNetException | None = None
        try:
            self._table = VariableTable(compiled.values)
            self._shapes = measure(compiled.root)
        except DotNetException as thrown:
            self._failure = thrown

    def create(self, variables: Mapping[str, Any] | None = None, **options: Any) -> Behaviour:
        """An instance that has yet to start. Raises the `DotNetException` that `Awake` throws in the C#.

        The options are `seed`, `random`, `host`, `blackboard`, `max_calls` and `listener`.
        """
        return self._instance(Behaviour, variables, options)

    def record(self, variables: Mapping[str, Any] | None = None, **options: Any) -> Recorder:
        """As `create`, but the instance keeps a `trace` of every frame."""
        return self._instance(Recorder, variables, options)

    def _instance(
        self, kind: type[BehaviourT], variables: Mapping[str, Any] | None, options: dict[str, Any]
    ) -> BehaviourT:
        if self._failure:
            raise type(self._failure)(*self._failure.args)
        assert self._root
        if self._shapes[self._root].height > SHALLOW_DEPTH:
            allow_deep_recursion()
        instance = kind(self._table, self._root, self._shapes, **options)
        for name, value in (variables or {}).items():
            instance[name] = value
        return instance


def run(tree: Tree, scenario: Scenario, options: RunOptions) -> TreeTrace:
    inputs = FrameInputs(tree, scenario, _METHODS, ["draws"], numbers_by_variable=False)
    plan = Plan(tree, missing_scripts=options.missing_scripts, stubs=options.stubs, is_gone=options.is_gone)
    trace, recorder = TreeTrace(), None
    try:
        recorder = plan.record(**instance_options(scenario, options))
        trace = recorder.trace
        recorder.perform(tuple(inputs.before_start))
        for calls, dt in inputs.frames():
            if calls:
                recorder.perform(calls)
            recorder.update(dt)
    except DotNetException as thrown:
        trace.error = Thrown.of(thrown, frame=recorder.frame if recorder else -1)
    trace.notes += [*plan.notes, *inputs.notes]
    return trace
