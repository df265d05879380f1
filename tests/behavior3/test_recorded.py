import pytest

import unity_bridge as ub
from pyruntime.behavior3 import BehaviorTree, Blackboard

from support import expected, recorded_cases

CASES = recorded_cases("behavior3", ".json")


@pytest.mark.parametrize("case", CASES)
def test_a_run_gives_what_behavior3js_gave(case):
    recorded = expected(case)
    trace = ub.run(ub.load(case), recorded)
    assert trace.to_dict() == {key: value for key, value in recorded.items() if key != "scenario"}
    assert (trace.error is not None) == ("load_error" in recorded)


@pytest.mark.parametrize("case", [case for case in CASES if "load-error" not in case.id])
def test_a_dumped_and_loaded_tree_gives_the_same_without_tracing(case):
    recorded, data = expected(case), ub.load(case).data
    dumped = BehaviorTree().load(data).dump()
    assert dumped == data
    tree, agents = BehaviorTree().load(dumped), {}
    for step, tick in zip(recorded["scenario"], recorded["ticks"], strict=True):
        tree.clock = lambda step=step: step["time_ms"]
        blackboard = agents.setdefault(step["agent"], Blackboard())
        assert tree.tick(None, blackboard).name == tick["status"]
        assert [node.id for node in blackboard.get("openNodes", tree.id)] == tick["open_nodes"]
