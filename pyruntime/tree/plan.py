"""Compiles a tree once, for any number of instances."""

from collections.abc import Iterator

from pyruntime.dotnet import NullReferenceException
from pyruntime.running import MAX_DEPTH, SHALLOW_DEPTH, AgentOptions, allow_deep_recursion
from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.model import Node
from pyruntime.tree.stubs import stub_for
from pyruntime.tree.trace import TreeTrace
from pyruntime.tree.tree import Tree
from pyruntime.vars.nodes import shapes_under
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.scenario import FrameReader
from pyruntime.vars.variables import VariableTable


class _Reader(FrameReader):
    numbers_by_variable = False


class Plan(LayerPlan[Tree, Behaviour, TreeTrace]):
    _reader, _stub_for = _Reader, staticmethod(stub_for)

    def _compile(self, model: Tree) -> None:
        self._table = VariableTable(model.values)
        if model.root is None:
            raise NullReferenceException("the tree has no root")
        self._root, self._shapes = model.root, shapes_under(model.root, _checked_children, MAX_DEPTH)
        if self._shapes[model.root].height > SHALLOW_DEPTH:
            allow_deep_recursion()

    def _new_trace(self, options: AgentOptions) -> TreeTrace:
        return TreeTrace(self._variable_ids, self.notes)

    def _new_agent(self, trace: TreeTrace | None, options: AgentOptions) -> Behaviour:
        return Behaviour(self._table, self._root, self._shapes, trace, options)


def _checked_children(node: Node) -> Iterator[Node]:
    """Raises what the C# throws first: it goes depth first, through a node's children and then its services."""
    for child in node.children:
        if child is None:
            raise NullReferenceException(f"the children of {node.label!r} have a null entry")
        yield child
    if None in node.services:
        raise NullReferenceException(f"the services of {node.label!r} have a null entry")
