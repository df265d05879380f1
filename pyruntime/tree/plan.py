"""Compiles a tree once, for any number of instances."""

from pyruntime.running import SHALLOW_DEPTH, AgentOptions, allow_deep_recursion
from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.shape import measure
from pyruntime.tree.stubs import stub_for
from pyruntime.tree.trace import TreeTrace
from pyruntime.tree.tree import Tree
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.scenario import FrameReader
from pyruntime.vars.variables import VariableTable


class _Reader(FrameReader):
    numbers_by_variable = False


class Plan(LayerPlan[Tree, Behaviour, TreeTrace]):
    _reader, _stub_for = _Reader, staticmethod(stub_for)

    def _compile(self, model: Tree) -> None:
        self._table, self._shapes = VariableTable(model.values), measure(model.root)
        if model.root and self._shapes[model.root].height > SHALLOW_DEPTH:
            allow_deep_recursion()

    def _new_trace(self, options: AgentOptions) -> TreeTrace:
        return TreeTrace(self._variable_ids, self.notes)

    def _new_agent(self, trace: TreeTrace | None, options: AgentOptions) -> Behaviour:
        assert self._model.root
        return Behaviour(self._table, self._model.root, self._shapes, trace, options)
