"""What the five runners share: plans, agents, events, traces, scenarios and stubs."""

from pyruntime.running.agent import Agent, AgentOptions
from pyruntime.running.checkpoints import Checkpoint
from pyruntime.running.events import Event, Listener
from pyruntime.running.limits import MAX_CALLS, MAX_DEPTH, SHALLOW_DEPTH, allow_deep_recursion, too_many_calls
from pyruntime.running.plan import BasePlan, PlanOptions
from pyruntime.running.scenario import Scenario, ScenarioFile, check_keys
from pyruntime.running.trace import Frame, Level, LogLine, Thrown, Trace

__all__ = [
    "MAX_CALLS", "MAX_DEPTH", "SHALLOW_DEPTH", "Agent", "AgentOptions", "BasePlan", "Checkpoint", "Event", "Frame",
    "Level", "Listener", "LogLine", "PlanOptions", "Scenario", "ScenarioFile", "Thrown", "Trace",
    "allow_deep_recursion", "check_keys", "too_many_calls",
]  # fmt: skip
