"""A scenario is read the same way for every system, and a mistake in it has its line."""

import json

import pytest

import unity_bridge as ub
from pyruntime.behavior3.scenario import TickReader

from support import FIXTURE, cli

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"
INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"
BEHAVIOR3 = FIXTURE / "Assets/Behavior3/Guard.b3"


def test_a_scenario_may_be_a_path_or_a_bare_list(tmp_path):
    guard, steps = GUARD, ["set seesPlayer to true", "run for 2 frames"]
    (tmp_path / "steps.json").write_text(json.dumps(steps), encoding="utf-8")
    for scenario in (steps, tmp_path / "steps.json"):
        assert ub.run(guard, scenario).active == ["Combat", "Aim"]
        assert ub.view(guard, scenario).json() == ub.view(guard, {"scenario": steps}).json()


@pytest.mark.parametrize("asset", [DAMAGE, GUARD, INNKEEPER, BEHAVIOR3])
@pytest.mark.parametrize(("text", "message"), [("sett: {a: 1}", "did you mean 'set'"), ("version: 2", "only 1 can")])
def test_a_mistake_in_a_scenario_has_its_line_for_every_system(tmp_path, asset, text, message):
    (tmp_path / "s.yaml").write_text(f"note: x\n{text}\n", encoding="utf-8")
    stderr = cli("run", asset, "--scenario", tmp_path / "s.yaml").stderr
    assert "s.yaml:2: " in stderr and message in stderr


@pytest.mark.parametrize(("asset", "text"), [(DAMAGE, "set:\n  hq: 1"), (BEHAVIOR3, "version: 1\ntree: Patrl")])
def test_a_wrong_name_in_a_scenario_has_its_line(tmp_path, asset, text):
    (tmp_path / "s.yaml").write_text(text, encoding="utf-8")
    assert "s.yaml:2: there is no " in cli("run", asset, "--scenario", tmp_path / "s.yaml").stderr


def test_an_empty_scenario_is_told_what_to_hold(tmp_path):
    (tmp_path / "s.yaml").touch()
    assert "a scenario must be a list of steps" in cli("run", GUARD, "--scenario", tmp_path / "s.yaml").stderr


def test_steps_under_a_result_key_are_refused():
    with pytest.raises(ub.BridgeError, match="unknown key"):
        ub.run(GUARD, {"log": True, "steps": ["run for 1 s"]})


def test_a_tab_in_a_scenario_is_named(tmp_path):
    (tmp_path / "s.yaml").write_text("set:\n\thp: 5\n", encoding="utf-8")
    assert "not with tabs" in cli("run", DAMAGE, "--scenario", tmp_path / "s.yaml").stderr


@pytest.mark.parametrize("time", [10**400, float("nan")])
def test_a_time_that_no_clock_shows_is_refused(time):
    with pytest.raises(ub.BridgeError, match="`time_ms` must be a number"):
        TickReader({"scenario": [{"time_ms": time}]})
