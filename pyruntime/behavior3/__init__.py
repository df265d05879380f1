"""Behavior3 trees, as behavior3js 0.2.2 runs them, and the files of the Behavior3 editor."""

from pyruntime.behavior3.builtin import (
    Error,
    Failer,
    Inverter,
    Limiter,
    MaxTime,
    MemPriority,
    MemSequence,
    Priority,
    Repeater,
    RepeatUntilFailure,
    RepeatUntilSuccess,
    Runner,
    Sequence,
    Succeeder,
    Wait,
)
from pyruntime.behavior3.document import Behavior3Model, Document, NodeSpec, TreeSpec
from pyruntime.behavior3.errors import BrokenLinkError, LoadError
from pyruntime.behavior3.nodes import Action, BaseNode, Composite, Condition, Decorator
from pyruntime.behavior3.plan import Plan
from pyruntime.behavior3.status import ACTION, COMPOSITE, CONDITION, DECORATOR, ERROR, FAILURE, RUNNING, SUCCESS, Status
from pyruntime.behavior3.tick import Tick
from pyruntime.behavior3.trace import Behavior3Trace, TickRecord
from pyruntime.behavior3.tree import BehaviorTree
from pyruntime.blackboard import Blackboard

__all__ = [
    "ACTION", "COMPOSITE", "CONDITION", "DECORATOR", "ERROR", "FAILURE", "RUNNING", "SUCCESS", "Action", "BaseNode",
    "Behavior3Model", "Behavior3Trace", "BehaviorTree", "Blackboard", "BrokenLinkError", "Composite", "Condition",
    "Decorator", "Document", "Error", "Failer", "Inverter", "Limiter", "LoadError", "MaxTime", "MemPriority",
    "MemSequence", "NodeSpec", "Plan", "Priority", "RepeatUntilFailure", "RepeatUntilSuccess", "Repeater", "Runner",
    "Sequence", "Status", "Succeeder", "Tick", "TickRecord", "TreeSpec", "Wait",
]  # fmt: skip
