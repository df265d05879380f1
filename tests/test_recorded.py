"""Holds every system to the cases that were recorded from its original runtime."""

import json

import hfsm.probes  # noqa: F401
import pytest

import unity_bridge as ub
from pyruntime.behavior3 import BehaviorTree, Blackboard

from support import cli, expected, recorded_cases

ASSET_SYSTEMS = ("graph", "hfsm", "tree", "dialog")
RESULT_KEYS = {
    "hfsm": ("start", "frames", "log", "error"),
    "tree": ("frames", "log", "error"),
    "dialog": ("steps", "saved", "log", "error"),
}


def cases(*systems):
    """The system and the input file of each case, as pytest parameters."""
    return [
        pytest.param(system, *case.values, id=f"{system}-{case.id}")
        for system in systems
        for case in recorded_cases(system, ".json" if system == "behavior3" else ".asset")
    ]


def run(system, case, scenario):
    """Some graphs, state machines and trees were recorded with a script missing."""
    options = {"missing_scripts": "null"} if system in ("graph", "hfsm", "tree") else {}
    return ub.run(ub.load(case), scenario, **options)


def assert_same_result(system, trace, recorded):
    if system == "behavior3":
        assert trace.to_dict() == {key: value for key, value in recorded.items() if key != "scenario"}
    else:
        results = {key: recorded[key] for key in RESULT_KEYS.get(system, recorded)}  # A graph's trace has every key.
        # As text, so that -0.0 is not 0.0 and true is not 1.
        assert json.dumps(trace.to_dict(), indent=0) == json.dumps(results, indent=0)


@pytest.mark.parametrize(("system", "case"), cases(*ASSET_SYSTEMS, "behavior3"))
def test_a_run_gives_the_recorded_result(system, case):
    recorded = expected(case)
    trace = run(system, case, recorded)
    assert_same_result(system, trace, recorded)
    if system == "tree":
        assert list(trace.draws) == recorded["draws"]
    if system == "behavior3":
        assert (trace.error is not None) == ("load_error" in recorded)


@pytest.mark.parametrize(("system", "case"), cases("hfsm"))
def test_the_inputs_alone_give_the_recorded_result(system, case):
    recorded = expected(case)
    scenario = {key: value for key, value in recorded.items() if key in ("scenario", "host")}
    if case.stem == "setters_unknown_and_mistyped":
        with pytest.raises(ub.BridgeError, match="no variable 'nope'"):
            run(system, case, scenario)
        scenario["error"] = None  # Only a recording may hold such mistakes.
    assert_same_result(system, run(system, case, scenario), recorded)


@pytest.mark.parametrize("case", [case for case in recorded_cases("behavior3", ".json") if "load-error" not in case.id])
@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_dumped_and_loaded_behavior3_tree_gives_the_same_without_tracing(case, is_compiled):
    recorded, data = expected(case), ub.load(case).data
    dumped = BehaviorTree().load(data).dump()
    assert dumped == data
    tree, agents = BehaviorTree().load(dumped), {}
    if is_compiled:
        tree.compile()
    for step, tick in zip(recorded["scenario"], recorded["ticks"], strict=True):
        tree.clock = lambda step=step: step["time_ms"]
        blackboard = agents.setdefault(step["agent"], Blackboard())
        assert tree.tick(None, blackboard).name == tick["status"]
        assert [node.id for node in blackboard.get("openNodes", tree.id)] == tick["open_nodes"]
        assert blackboard.get("nodeCount", tree.id) == tick["node_count"]


@pytest.mark.parametrize(("system", "case"), cases(*ASSET_SYSTEMS))
def test_a_save_gives_the_same_bytes(system, case, tmp_path):
    ub.save(ub.load(case), tmp_path / case.name)
    assert (tmp_path / case.name).read_bytes() == case.read_bytes()
    if system in ("tree", "dialog"):
        ub.save(ub.load(case), tmp_path / "model.json")
        ub.save(ub.load(tmp_path / "model.json"), tmp_path / "back.asset")
        assert (tmp_path / "back.asset").read_bytes() == case.read_bytes()


@pytest.mark.parametrize(("system", "case"), cases("tree", "dialog"))
def test_a_case_can_be_shown_and_reported(system, case):
    assert case.stem.lower() in cli("show", case).stdout.splitlines()[0].lower()
    done = cli("run", case, "--scenario", case.with_suffix(".expected.json"), "--missing-scripts", "null", "-v")
    error = expected(case)["error"]
    assert done.exit_code == bool(error)
    assert (f"error: {error['type']}" if error else {"tree": "after ", "dialog": "step "}[system]) in done.stdout
