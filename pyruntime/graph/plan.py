"""Compiles a graph once, and runs it any number of times."""

from collections.abc import Mapping
from typing import Any, Unpack

from pyruntime.graph.binding import Binder
from pyruntime.graph.graph import Graph
from pyruntime.graph.program import LinkedGraph, Program
from pyruntime.graph.state import GraphRun
from pyruntime.graph.trace import GraphTrace
from pyruntime.running import AgentOptions, PlanOptions, Scenario
from pyruntime.schema import Serialized
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.scenario import FrameReader


class _Reader(FrameReader):
    verbs = ("set", "run", "start")
    has_setters, default_duration = False, "1 frame"

    def _result_keys(self, scenario: Scenario) -> list[str]:
        return ["log", "calls", "values", "error"]


class Plan(LayerPlan[Graph, GraphRun, GraphTrace]):
    _reader = _Reader
    _pickled = (*LayerPlan._pickled, "_record_calls")

    def __init__(self, model: Graph, *, record_calls: bool = False, **options: Unpack[PlanOptions]) -> None:
        """Prepares `model`, with the `options` of any plan. With `record_calls`, `create` does as `record`."""
        self._record_calls = record_calls
        super().__init__(model, **options)

    def create(self, variables: Mapping[str, Any] | None = None, **options: Unpack[AgentOptions]) -> GraphRun:
        return self._create(self._new_trace(options) if self._record_calls else None, variables, options)

    def compile(self) -> None:
        """Compiles the graph to Python now. A plan does that by itself once its agents have done enough work."""
        if not self._failure:
            for program in self._programs.values():
                program.compile()

    @property
    def source(self) -> str:
        """The Python that agents without a trace or a listener run, once the graph is compiled."""
        return "# Setting the graph up fails, so nothing runs.\n" if self._failure else self._programs[False].source

    @staticmethod
    def _stub_for(original: Serialized, behaviour: Any) -> Serialized | None:
        from pyruntime.graph.stubs import stub_for  # Most runs have no stubs.

        return stub_for(original, behaviour)

    def _compile(self, model: Graph) -> None:
        self._binder = Binder()
        self._binder.set_up(model)
        linked = LinkedGraph(model, self._binder)
        self._programs = {emits: Program(linked, emits=emits) for emits in (False, True)}

    def _new_trace(self, options: AgentOptions) -> GraphTrace:
        trace = GraphTrace(self._variable_ids, self.notes)
        trace.set_up_log = self._binder.log.copy()
        return trace

    def _new_agent(self, trace: GraphTrace | None, options: AgentOptions) -> GraphRun:
        return GraphRun(self._programs[bool(trace or options.get("listener"))], trace, options)
