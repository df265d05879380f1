"""Compiles a state machine once, for any number of instances."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError
from pyruntime.hfsm.animator import Animator, Host, initializing
from pyruntime.hfsm.compiled import CompiledNode, compile_nodes
from pyruntime.hfsm.layer import Layer
from pyruntime.hfsm.recorder import Recorder
from pyruntime.hfsm.states import ColorState
from pyruntime.hfsm.stubs import stub_for
from pyruntime.hfsm.trace import HfsmTrace
from pyruntime.running import SHALLOW_DEPTH, RunOptions, Scenario, Thrown, allow_deep_recursion, instance_options
from pyruntime.schema import IsGone, MissingScripts, Stubs, snapshot
from pyruntime.vars.scenario import FrameInputs
from pyruntime.vars.variables import VariableTable

AnimatorT = TypeVar("AnimatorT", bound=Animator)

_METHODS = {"pause": 0, "resume": 0, "restart": 0, "play": 1}


class Plan:
    """An immutable, compiled state machine. Later edits to the model do not reach it, and threads can share it."""

    def __init__(
        self,
        layer: Layer,
        *,
        missing_scripts: MissingScripts = "error",
        stubs: Stubs | None = None,
        is_gone: IsGone | None = None,
    ) -> None:
        compiled = snapshot(layer, stub_for, missing_scripts, stubs, is_gone)
        self.notes = compiled.run_notes
        self._table = VariableTable(())
        self._places: list[CompiledNode] = []
        self._failure: DotNetException | None = None
        try:
            self._table = VariableTable(compiled.values)
            self._places = compile_nodes(compiled.root, self._table)
        except DotNetException as thrown:
            self._failure = thrown
        if any(place.depth > SHALLOW_DEPTH for place in self._places):
            allow_deep_recursion()
        states = (*layer.stored, *(place.state for place in self._places))
        self._has_color = any(isinstance(state, ColorState) for state in states)

    def create(self, variables: Mapping[str, Any] | None = None, **options: Any) -> Animator:
        """An instance that has yet to start. Raises the `DotNetException` that building throws in the C#.

        The options are `seed`, `random`, `host`, `blackboard`, `max_calls` and `listener`.
        """
        return self._instance(Animator, variables, **options)

    def record(self, variables: Mapping[str, Any] | None = None, **options: Any) -> Recorder:
        """As `create`, but the instance keeps a `trace` of every frame."""
        return self._instance(Recorder, variables, has_color=self._has_color, **options)

    def _instance(self, kind: type[AnimatorT], variables: Mapping[str, Any] | None, **options: Any) -> AnimatorT:
        if self._failure:
            raise type(self._failure)(*self._failure.args)
        animator = kind(self._table, self._places, **options)
        for name, value in (variables or {}).items():
            animator[name] = value
        return animator


def run(layer: Layer, scenario: Scenario, options: RunOptions) -> HfsmTrace:
    inputs = FrameInputs(layer, scenario, _METHODS, ("host", "draws"))
    host = _host(inputs) if options.host is None else options.host
    plan = Plan(layer, missing_scripts=options.missing_scripts, stubs=options.stubs, is_gone=options.is_gone)
    try:
        recorder = plan.record(**instance_options(scenario, options._replace(host=host)))
    except DotNetException as thrown:
        trace = HfsmTrace(VariableTable(()), (), [initializing(host)])
        trace.error = Thrown.of(thrown, "build", -1)
        return trace
    recorder.trace.notes += [*plan.notes, *inputs.notes]
    try:
        recorder.perform(tuple(inputs.before_start))
        recorder.start()
        for calls, dt in inputs.frames():
            recorder.perform(calls)
            recorder.update(dt)
    except DotNetException as thrown:
        phase = "update" if recorder.started else "start"
        recorder.trace.error = Thrown.of(thrown, phase, recorder.frame)
    return recorder.trace


def _host(inputs: FrameInputs) -> Host:
    renderer = inputs.checked(inputs.scenario.get("host") or {}, ["renderer"], "`host`", "host").get("renderer", True)
    with inputs.at("host", "renderer"):
        if not isinstance(renderer, bool):
            raise BridgeError(f"`renderer` must be true or false, not {renderer!r}")
    return Host(renderer=renderer)
