"""Behaviour Graph: the model, the built-in tasks, the builder and the runner."""

from pyruntime.graph import tasks, working
from pyruntime.graph.expressions import Expression, Variable
from pyruntime.graph.graph import Graph
from pyruntime.graph.handlers import computes, handles
from pyruntime.graph.model import In, Input, Node, Out, Output, Task
from pyruntime.graph.plan import Plan
from pyruntime.graph.state import GraphRun, Host, TaskRun
from pyruntime.graph.trace import Call, GraphTrace

__all__ = [
    "Call", "Expression", "Graph", "GraphRun", "GraphTrace", "Host", "In", "Input", "Node", "Out", "Output", "Plan",
    "Task", "TaskRun", "Variable", "computes", "handles", "tasks", "working",
]  # fmt: skip
