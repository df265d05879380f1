"""Behaviour HFSM: the model, the builder and the runner."""

from pyruntime.hfsm.animator import Animator, Host
from pyruntime.hfsm.frames import HfsmFrame
from pyruntime.hfsm.layer import Layer
from pyruntime.hfsm.model import Node, Transition
from pyruntime.hfsm.nodes import StateRun
from pyruntime.hfsm.plan import Plan
from pyruntime.hfsm.states import (
    FINISHED,
    RUNNING,
    ColorState,
    IBaseState,
    IComposedState,
    IService,
    ITimedState,
    StateResponse,
    Timeout,
)
from pyruntime.hfsm.trace import HfsmTrace
from pyruntime.hfsm.why import Reason, Verdict
from pyruntime.vars.services import ServiceRun

__all__ = [
    "FINISHED", "RUNNING", "Animator", "ColorState", "HfsmFrame", "HfsmTrace", "Host", "IBaseState", "IComposedState",
    "IService", "ITimedState", "Layer", "Node", "Plan", "Reason", "ServiceRun", "StateResponse", "StateRun", "Timeout",
    "Transition", "Verdict",
]  # fmt: skip
