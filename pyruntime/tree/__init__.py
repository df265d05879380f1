"""Behaviour Tree: the model, the built-in tasks, the builder and the runner."""

from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.model import FAILED, RUNNING, SUCCESS, Composite, IService, Node, State, Task
from pyruntime.tree.plan import Plan
from pyruntime.tree.state import TaskRun
from pyruntime.tree.tasks import (
    CheckBool,
    CheckProbability,
    Convert,
    Fail,
    ICondition,
    Invert,
    Random,
    Repeat,
    Selector,
    Sequence,
    StopCondition,
    Timeout,
    Wait,
)
from pyruntime.tree.trace import TreeTrace
from pyruntime.tree.tree import Tree
from pyruntime.vars.services import ServiceRun

__all__ = [
    "FAILED", "RUNNING", "SUCCESS", "Behaviour", "CheckBool", "CheckProbability", "Composite", "Convert", "Fail",
    "ICondition", "IService", "Invert", "Node", "Plan", "Random", "Repeat", "Selector", "Sequence", "ServiceRun",
    "State", "StopCondition", "Task", "TaskRun", "Timeout", "Tree", "TreeTrace", "Wait",
]  # fmt: skip
