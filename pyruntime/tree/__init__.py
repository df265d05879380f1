"""Behaviour Tree: the model, the built-in tasks, the builder and the runner."""

from pyruntime.tree.behaviour import Behaviour
from pyruntime.tree.model import FAILED, RUNNING, SUCCESS, Composite, IService, Node, State, Task
from pyruntime.tree.plan import Plan, run
from pyruntime.tree.state import ServiceRun, TaskRun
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
from pyruntime.tree.trace import Frame, TreeTrace
from pyruntime.tree.tree import Tree

__all__ = [
    "FAILED",
    "RUNNING",
    "SUCCESS",
    "Behaviour",
    "CheckBool",
    "CheckProbability",
    "Composite",
    "Convert",
    "Fail",
    "Frame",
    "ICondition",
    "IService",
    "Invert",
    "Node",
    "Plan",
    "Random",
    "Repeat",
    "Selector",
    "Sequence",
    "ServiceRun",
    "State",
    "StopCondition",
    "Task",
    "TaskRun",
    "Timeout",
    "Tree",
    "TreeTrace",
    "Wait",
    "run",
]
