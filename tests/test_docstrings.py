"""What the manual shows describes each of its parameters."""

import inspect
import re

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, graph, hfsm, tree
from pyruntime.behavior3.agent import TreeAgent
from pyruntime.running import AgentOptions
from unity_bridge.conformance.testing import Outcome, Unity
from unity_bridge.runner import RunOptions


def public_methods(cls):
    members = inspect.getmembers(cls, lambda each: inspect.isfunction(each) or inspect.ismethod(each))
    return " ".join(name for name, _ in members if not name.startswith("_"))


SHOWN = {
    ub: " ".join(["AssetRef", *(name for name in ub.__all__ if name.islower())]),
    **{cls: public_methods(cls) for cls in (ub.Project, Unity, Outcome)},
    graph.Plan: "__init__",
    hfsm.HfsmTrace: "why",
    ub.AssetRef: "at",
    ub.BridgeError: "__init__",
    ub.Blackboard: "get set memory",
    ub.Graph: "__init__ var rename_var remove_var set log spawn branch loop sequence random value chain insert "
    "add set_task link unlink remove nodes node arrange",
    graph.Node: "input output",
    graph.GraphRun: "update rewind",
    ub.Layer: "__init__ var node add add_group remove",
    hfsm.Node: "add add_group set_state add_service to",
    hfsm.Plan: "create record run play for_scenario",
    hfsm.Animator: "update play set_bool set_int set_float set_string set_trigger",
    ub.Tree: "__init__ node remove",
    tree.Node: "add set_task add_service",
    tree.Plan: "__init__",
    tree.Behaviour: "update",
    dialog: "choice",
    ub.Dialog: "__init__ option remove",
    dialog.Option: "add say say_lines set ask",
    dialog.Plan: "create",
    dialog.Speaker: "step restore",
    behavior3.BehaviorTree: "__init__ tick load",
    behavior3.Document: "tree build",
    behavior3.Plan: "__init__",
    TreeAgent: "tick update",
    **dict.fromkeys([behavior3.Action, behavior3.Sequence, behavior3.Repeater, behavior3.Wait], "__init__"),
}
KEYWORDS = {ub.run: RunOptions, hfsm.Plan.create: AgentOptions}


@pytest.mark.parametrize(
    "function",
    [getattr(owner, name) for owner, names in SHOWN.items() for name in names.split()],
    ids=lambda function: function.__qualname__,
)
def test_the_docstring_describes_each_parameter(function):
    names = inspect.signature(function).parameters.keys() - {"self"}
    if function in KEYWORDS:
        names = names - {"options"} | KEYWORDS[function].__annotations__.keys()
    assert [name for name in names if not re.search(rf"`{name}`|\b{name}: ", function.__doc__)] == []
