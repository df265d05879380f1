"""Compiles a state machine once, for any number of instances."""

from collections.abc import Collection, Container, Mapping, Sequence
from typing import Any, Unpack

from pyruntime.errors import BridgeError, not_found
from pyruntime.hfsm.animator import Animator, Host
from pyruntime.hfsm.compiled import CompiledNode, compile_nodes
from pyruntime.hfsm.layer import Layer
from pyruntime.hfsm.states import ColorState
from pyruntime.hfsm.stubs import stub_for
from pyruntime.hfsm.trace import HfsmTrace
from pyruntime.running import SHALLOW_DEPTH, AgentOptions, PlanOptions, Scenario, allow_deep_recursion
from pyruntime.running.cues import InputName
from pyruntime.running.trace import RoutineLine
from pyruntime.vars.model import ValueType
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.scenario import FrameReader
from pyruntime.vars.variables import VariableTable


class _Reader(FrameReader):
    keys = (*FrameReader.keys, "host")
    verbs = (*FrameReader.verbs, "play")

    def __init__(
        self, scenario: Scenario, foreign: Container[InputName], types: Mapping[str, ValueType], titles: Collection[str]
    ) -> None:
        self._titles = titles
        super().__init__(scenario, foreign, types)

    def _parse_verb(self, verb: str, rest: str) -> dict[str, Any]:
        """The C# only logs a title that it cannot find. A mapping's `call` can test that, so it is not checked."""
        if verb == "play" and rest and self._titles and not self.is_unchecked:
            for title in rest.split("/"):
                if title not in self._titles and ("node", title) not in self._foreign:
                    raise not_found("state", title, self._titles)
        return super()._parse_verb(verb, rest)


class Plan(LayerPlan[Layer, Animator, HfsmTrace]):
    _reader, _stub_for = _Reader, staticmethod(stub_for)
    _pickled = (*LayerPlan._pickled, "_has_color")

    _table = VariableTable(())
    _nodes: Sequence[CompiledNode] = ()

    def __init__(self, model: Layer, **options: Unpack[PlanOptions]) -> None:
        super().__init__(model, **options)
        self._find_color(model)

    def input_names(self) -> set[InputName]:
        return super().input_names() | {("node", node.label) for node in self._nodes}

    def _read(self, scenario: Scenario, foreign: Container[InputName]) -> _Reader:
        return _Reader(scenario, foreign, self._types, [node.label for node in self._nodes])

    def _compile(self, model: Layer) -> None:
        self._table = VariableTable(model.values)
        self._nodes = compile_nodes(model.root, self._table)
        if any(node.depth > SHALLOW_DEPTH for node in self._nodes):
            allow_deep_recursion()

    def _find_color(self, model: Layer) -> None:
        states = (*model.stored, *(node.state for node in self._nodes))
        self._has_color = any(isinstance(state, ColorState) for state in states)

    def _new_trace(self, options: AgentOptions) -> HfsmTrace:
        trace = HfsmTrace(self._variable_ids, self.notes)
        trace.table, trace.places, trace.has_color = self._table, self._nodes, self._has_color
        trace.set_up_log = [
            RoutineLine("log", f"Initializing layer: {getattr(options.get('host'), 'name', 'Host')}", -1)
        ]
        return trace

    def _new_agent(self, trace: HfsmTrace | None, options: AgentOptions) -> Animator:
        return Animator(self._table, self._nodes, trace, options)

    def _options_from(self, reader: _Reader, options: AgentOptions) -> AgentOptions:
        given = reader.checked(reader.scenario.get("host") or {}, ["renderer"], "`host`", "host")
        with reader.at("host", "renderer"):
            if not isinstance(renderer := given.get("renderer", True), bool):
                raise BridgeError(f"`renderer` must be true or false, not {renderer!r}")
        return {**options, "host": Host(renderer=renderer)} if options.get("host") is None else options

    def _begin(self, agent: Animator, reader: _Reader) -> None:
        super()._begin(agent, reader)
        agent.start()
