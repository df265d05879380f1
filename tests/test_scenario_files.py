"""A scenario is read the same way for every system, and a mistake in it has its line."""

import json
from random import Random

import pytest
import yaml

import unity_bridge as ub
from pyruntime.behavior3.scenario import TickReader

from support import FIXTURE, cli

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"
INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"
CHEST = FIXTURE / "Assets/Graphs/Chest.asset"
SENTRY = FIXTURE / "Assets/Trees/Sentry.asset"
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
    stderr = cli("run", asset, "--scenario", tmp_path / "s.yaml", "--missing-scripts", "null").stderr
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


@pytest.mark.parametrize(("name", "text"), [("s.yaml", "- pause\n- run\0"), ("s.json", '["pause",\n"run"\0]')])
def test_a_nul_in_a_scenario_is_named(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(ub.BridgeError, match=f"{name}:2: a scenario must be text, but this file has a NUL"):
        ub.load_scenario(tmp_path / name)


def test_set_overrides_the_scenario_and_leaves_it_as_it_was(tmp_path):
    (path := tmp_path / "s.yaml").write_text("set: {hp: 10, power: 1}", encoding="utf-8")
    scenario = ub.load_scenario(path)
    assert ub.run(DAMAGE, scenario, set={"hp": 50}).variables == {"hp": 37.5, "power": 1}
    assert scenario == {"set": {"hp": 10, "power": 1}}
    with pytest.raises(ub.BridgeError, match=r"Damage\.asset: there is no variable 'hq'"):
        ub.run(DAMAGE, path, set={"hq": 50})
    with pytest.raises(ub.BridgeError, match="`set` must map"):
        ub.run(DAMAGE, set=["hp"])
    path.write_text("note: x\nset: {powr: 1}", encoding="utf-8")
    with pytest.raises(ub.BridgeError, match=r"s\.yaml:2: there is no variable 'powr'"):
        ub.run(DAMAGE, path, set={"hp": 50})


def test_a_tab_in_a_scenario_is_named(tmp_path):
    (tmp_path / "s.yaml").write_text("set:\n\thp: 5\n", encoding="utf-8")
    assert "not with tabs" in cli("run", DAMAGE, "--scenario", tmp_path / "s.yaml").stderr


@pytest.mark.parametrize("time", [10**400, float("nan")])
def test_a_time_that_no_clock_shows_is_refused(time):
    with pytest.raises(ub.BridgeError, match="`time_ms` must be a number"):
        TickReader({"scenario": [{"time_ms": time}]})


@pytest.mark.parametrize(
    ("asset", "text", "cause"),
    [
        (GUARD, "stubs:\n  Search: finished\n  Aim: finishd\n  Patrol: finishd", "not a result"),
        (GUARD, "stubs:\n  Search: finished\n  Aimm: finished", "matches nothing"),
        (CHEST, "stubs:\n  Compare: true\n  Add: much", "not of the type Float"),
        (BEHAVIOR3, "stubs:\n  '*': success\n  Attack: -1", "cannot last"),
        (CHEST, "note: x\nset: {}\ndraws: [1]", "not a draw"),
        (CHEST, "note: x\nset: {}\ndraws: []", "random draw 1"),
        (INNKEEPER, "- set met to false\n- play\n- play option 9", "not eligible"),
        (BEHAVIOR3, "stubs: {'*': success}\nscenario: []\nticks: 1", "not both"),
        (BEHAVIOR3, "stubs: {'*': success}\nnote: x\nticks: -1", "from 0"),
    ],
)
def test_a_mistake_that_shows_only_with_the_asset_has_its_line(tmp_path, asset, text, cause):
    (path := tmp_path / "s.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(ub.BridgeError, match=cause) as raised:
        ub.run(asset, path)
    assert (raised.value.path, raised.value.line) == (path, 3)


def test_a_wrong_stub_of_the_callers_is_not_blamed_on_the_scenario(tmp_path):
    (path := tmp_path / "s.yaml").write_text("stubs: {Search: finished, Aim: finished}", encoding="utf-8")
    with pytest.raises(ub.BridgeError, match="not a result") as raised:
        ub.run(GUARD, path, stubs={"Aim": "finishd"})
    assert raised.value.path == GUARD


def test_behavior3_reads_its_steps_once(monkeypatch):
    reads, read = [], TickReader.read_cues
    monkeypatch.setattr(TickReader, "read_cues", lambda *given: reads.append(given) or read(*given))
    ub.run(BEHAVIOR3, {"tree": "Patrol", "ticks": 2}, stubs={"*": None})
    assert len(reads) == 1


ODD = [None, True, 0, -1, 0.5, 1e39, 10**400, float("nan"), "", "all", "²", "1 s", "success", "\0", [], [[]], [1], {}]
KEYS = "set stubs dt draws externals choose play tree ticks step_ms trigger call run cancelAtWait agent time_ms"
VERBS = "set trigger run pause restart start play choose set_int"


def random_scenario(random, names):
    keys, verbs = KEYS.split(), VERBS.split()

    def value(depth=0):
        if depth > 1 or random.random() < 0.5:
            return random.choice(random.choice([ODD, ODD, names, verbs]))
        return random.choice([[value(depth + 1), value(depth + 1)], {random.choice(names): value(depth + 1)}])

    def step():
        sentences = [f"{random.choice(verbs)} {value()}", f"set {random.choice(names)} to {value()}"]
        return random.choice([*sentences, {random.choice(keys): value()}])

    return random.choice([{random.choice(keys): value()}, {"stubs": {random.choice(names): value()}}, [step(), step()]])


@pytest.mark.parametrize("asset", [CHEST, GUARD, SENTRY, INNKEEPER, BEHAVIOR3])
def test_any_scenario_runs_or_is_refused_with_its_file_and_line(tmp_path, asset):
    model, runs = ub.load(asset), 0
    names = [element.label for element in ub.describe(model).elements]
    for seed in range(120):
        scenario, path = random_scenario(Random(seed), names), tmp_path / ("s.json" if seed % 2 else "s.yaml")
        path.write_text((json.dumps if seed % 2 else yaml.safe_dump)(scenario), encoding="utf-8")
        try:
            runs += bool(ub.run(model, path, "null").to_dict())
        except ub.BridgeError as error:
            place = error.path, bool(error.line)
            # What a stub gives as the run goes on is refused by the asset, as a script's result would be.
            assert place == (path, True) or ("stubs" in scenario and place == (asset, False)), scenario
    assert runs
