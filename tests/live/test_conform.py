"""State machines, trees and dialogs in the C#, beside their runs in Python."""

import json
import shutil
from pathlib import Path

import pytest
from hfsm import probes  # noqa: F401
from live.studio import calling, guid

import unity_bridge as ub
from pyruntime import dialog, hfsm, tree
from pyruntime.registry import scope

from support import DATA, FIXTURE, cli, expected

SYSTEMS = ("hfsm", "tree", "dialog")
CASES = [path for system in SYSTEMS for path in sorted((DATA / "conformance" / system).glob("*.asset"))]
SENTENCES = {
    "Machines/Guard.asset": ["run for 2 frames", "set seesPlayer to true", "run for 1 second"],
    "Trees/Sentry.asset": ["run for 1 second"],
    "Dialogs/Innkeeper.asset": ["play", "choose Yes"],
}


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_the_csharp_gives_the_recorded_result_and_the_twins_events(player, case):
    recorded = expected(case)
    live, twin = (ub.run(case, recorded, "null", **how) for how in ({"csharp": True, "assemblies": player}, {}))
    result = live.to_dict()
    assert json.dumps(result, indent=0) == json.dumps({key: recorded[key] for key in result}, indent=0)
    assert live.events == twin.events and list(live.draws) == list(twin.draws)


@pytest.mark.parametrize("build", ["player", "editor"])
def test_every_recorded_case_conforms(request, build):
    report = ub.conform(CASES, assemblies=request.getfixturevalue(build), missing_scripts="null")
    assert {result[1:3] for result in report.results} == {("agrees", "live")}
    assert len(report.results) == len(CASES) > 50
    assert [note for result in report.results for note in result.notes if "no longer gives" in note] == []


def test_a_run_of_an_editor_build_shows_its_assertion(editor):
    case = DATA / "conformance/hfsm/error_condition_without_value.asset"
    assert ub.run(case, csharp=True, assemblies=editor).error.type == "AssertionException"


@pytest.mark.parametrize("name", SENTENCES)
def test_a_recording_made_from_sentences_replays_and_is_made_again_unchanged(player, tmp_path, name):
    asset, scenario = shutil.copy(FIXTURE / "Assets" / name, tmp_path / "Asset.asset"), tmp_path / "scenario.json"
    scenario.write_text(json.dumps(SENTENCES[name]))
    record = ("conform", asset, "--assemblies", player, "--record")
    assert cli(*record, "--scenario", scenario).stdout.endswith(
        ".expected.json\nCompared 1 case with the live C# under Mono: 1 agree.\n"
    )
    written = asset.with_suffix(".expected.json").read_bytes()
    assert ub.run(asset, SENTENCES[name], seed=0).to_dict().items() <= json.loads(written).items()
    assert cli("conform", asset).stdout == "Compared 1 case with recordings: 1 agree.\n"
    assert cli(*record, "--seed", 9).exit_code == 0
    assert asset.with_suffix(".expected.json").read_bytes() == written


@pytest.fixture
def own_classes():
    with scope(inherit=False):
        yield


def wrong_twins():
    """Each forgets that the C# looks at `amount`."""

    class Rest(hfsm.IBaseState, guid=guid("Rest"), csharp="Studio.Rest"):
        amount: int

    class Count(tree.Task, guid=guid("Count"), csharp="Studio.Count"):
        amount: int

        def update(self, run, dt):
            return tree.SUCCESS

    class Pay(dialog.Action, guid=guid("Pay"), csharp="Studio.Pay"):
        amount: int

        def execute(self, run):
            run.call("TriggerAction", "coin")

    return {"hfsm": Rest, "tree": Count, "dialog": Pay}


def test_generated_assets_of_every_system_agree(player, own_classes, tmp_path):
    report = ub.conform(generate=10, seed=1, assemblies=player, out=tmp_path)
    assert report.counts["agrees"] == len(report.results) == 40


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_wrong_twin_is_found_and_shrunk(player, own_classes, tmp_path, system):
    wrong = wrong_twins()[system]
    done = cli("conform", "--generate", 200, "--system", system, "--assemblies", player, "--out", tmp_path)
    assert done.exit_code == 1 and "shrunk from generated" in done.stdout
    (found,) = tmp_path.glob("difference-*.asset")
    (culprit,) = (entry for entry in ub.load(found).owned_objects() if isinstance(entry, wrong))
    assert culprit.amount > 1 and len(ub.describe(ub.load(found)).elements) <= 6
    assert cli("conform", found, "--recorded").exit_code == 1


def test_a_seed_gives_the_twins_draws(player, own_classes):
    class Roll(tree.Task, guid=guid("Roll"), csharp="Studio.Roll"):
        def start(self, run):
            random = run.random
            run.log(f"{random.range_int(0, 1000)} {random.value() < 0.5} {random.range_float(-1.0, 1.0) < 0}")

    model, frame = tree.Tree("Dice", Roll()), ["run for 1 frame"]
    first, second = (ub.run(model, frame, seed=seed, csharp=True, assemblies=player) for seed in (1, 2))
    twin = ub.run(model, frame, seed=1)
    assert first.log == twin.log and first.draws == twin.draws != second.draws


def test_one_system_to_generate_needs_no_list(player, tmp_path):
    report = ub.conform(generate=1, systems="tree", assemblies=player, out=tmp_path)
    assert [result.name for result in report.results if "generated" in result.name] == ["generated tree 1"]


def test_a_variable_that_a_generated_asset_lacks_is_no_difference(player, own_classes, tmp_path):
    class Tip(dialog.Action, guid=guid("Tip"), csharp="Studio.Tip"):
        def execute(self, run):
            run["gold"] -= 1

    report = ub.conform(generate=15, systems="dialog", assemblies=player, out=tmp_path)
    assert report.passed and report.counts["skipped"] and report.counts["agrees"] + report.counts["skipped"] == 15


def test_a_twin_that_no_run_gets_to_is_named(player, own_classes, root):
    class Tip(dialog.Action, guid=guid("Tip"), csharp="Studio.Tip"):
        def execute(self, run):
            run["gold"] -= 1

    model = ub.Dialog("Jar")
    model.var("gold", 3)
    model.option(model.var("generous", False)).add(Tip())
    model.option().say("Bye")
    ub.save(model, tip_jar := root / "Assets/Jar.asset")
    generous = {"set": {"generous": True}}
    for scenario, is_named in (({}, True), (generous, False), (generous | {"stubs": {"Tip": None}}, True)):
        live = ub.conform(tip_jar, assemblies=player, scenario=scenario, record=True)
        for report in (live, ub.conform(tip_jar, recorded=True)):
            assert report.passed and any("not compared: Tip" in note for note in report.notes) == is_named


def test_a_class_that_a_scenario_stubs_needs_no_twin(player, root):
    path = calling(root / "Assets", "Half")
    assert "no Python class" in ub.conform(path, assemblies=player).results[0].problem.message
    (result,) = ub.conform(path, assemblies=player, scenario={"stubs": {"*": None}}).results
    assert (result.status, result.notes) == ("agrees", [])


def test_assets_can_be_excluded(player):
    report = ub.conform(FIXTURE / "Assets", assemblies=player, exclude=["Graphs", "Sentry*"])
    assert report.passed and {Path(result.name).stem for result in report.results} == {"Guard", "Innkeeper"}


def test_generated_assets_have_the_variables_that_the_projects_twins_use(player, own_classes, root):
    class Spend(dialog.Action, guid=guid("Spend"), csharp="Studio.Spend"):
        purse: str = ""
        price: int = 5

        def execute(self, run):
            seen.append(run[self.purse])
            run[self.purse] -= self.price

    seen, shop = [], ub.Dialog("Shop")
    shop.var("silver", 12)
    shop.option().add(Spend(purse="silver"))
    ub.save(shop, root / "Assets/Shop.asset")
    report = ub.conform(root, generate=30, systems="dialog", assemblies=player, out=root / "out")
    assert report.counts["agrees"] == 31 and seen.count(12) > 5


def test_a_python_error_is_named_with_its_phase(player, own_classes, tmp_path):
    class Rest(hfsm.IBaseState, guid=guid("Rest"), csharp="Studio.Rest"):
        amount: int

        def update(self, run, dt):
            return 1 // 0 if dt else hfsm.RUNNING if self.amount > 1 else hfsm.FINISHED

    report = ub.conform(generate=20, systems="hfsm", assemblies=player, out=tmp_path)
    note = report.results[-1].notes[1]
    assert note.startswith("a twin failed in the update phase: ") and "ZeroDivisionError" in note
