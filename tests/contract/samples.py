"""One asset of each system that has a variable, takes time or turns, and draws random numbers where it can."""

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, graph, hfsm, tree
from unity_bridge.systems import SYSTEMS

from support import FIXTURE, recorded_cases

PACKAGES = {"graph": graph, "hfsm": hfsm, "tree": tree, "dialog": dialog, "behavior3": behavior3}
FILES = {
    "graph": "Graphs/Volley.asset",
    "hfsm": "Machines/Guard.asset",
    "tree": "Trees/Sentry.asset",
    "dialog": "Dialogs/Innkeeper.asset",
    "behavior3": "Behavior3/Guard.b3",
}
VARIABLES = {
    "graph": ("hp", 500.0),
    "hfsm": ("seesPlayer", True),
    "tree": ("alarm", True),
    "dialog": ("met", True),
    "behavior3": ("distance", 2),
}

every_system = pytest.mark.parametrize("system", SYSTEMS)
unity_systems = pytest.mark.parametrize("system", [system for system in SYSTEMS if system != "behavior3"])
every_case = pytest.mark.parametrize(
    "case",
    [
        pytest.param(*case.values, id=f"{system}-{case.id}")
        for system in SYSTEMS
        for case in recorded_cases(system, ".json" if system == "behavior3" else ".asset")
    ],
)


def sample(system):
    return ub.load(FIXTURE / "Assets" / FILES[system])


def stubs_for(system):
    return {"SeesPlayer": "failure", "Attack": "success"} if system == "behavior3" else None


def plan_of(system):
    return PACKAGES[system].Plan(sample(system), stubs=stubs_for(system))


def advance(agent):
    if isinstance(agent, dialog.Speaker):
        agent.step("Yes")
    elif isinstance(agent, graph.GraphRun):
        agent.start()
    else:
        agent.update(0.25)
