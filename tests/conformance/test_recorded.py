"""Replaying recordings, which needs no .NET."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conformance import twins

import unity_bridge as ub
from unity_bridge.conformance.equality import details, same, with_mono_text
from unity_bridge.conformance.report import report_lines
from unity_bridge.systems import SYSTEMS

from support import case_folder, cli, recorded_cases


@pytest.fixture
def case(tmp_path):
    """A graph, and a function that writes its recording with some keys changed."""
    path = twins.damage_graph(tmp_path / "Damage.asset")
    result = ub.run(ub.load(path)).to_dict()

    def record(**changes):
        path.with_suffix(".expected.json").write_text(json.dumps(result | changes))
        return path

    record.result = result
    return record


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_replays(system):
    recordings = [
        path for path in case_folder(system).glob("*.expected.json") if "requires" not in json.loads(path.read_bytes())
    ]
    report = ub.conform(recordings, missing_scripts="null")
    assert report.counts["agrees"] == len(recordings) > 0, report_lines(report)


def test_it_says_that_it_compared_with_recordings(case):
    done = cli("conform", case().parent)
    assert (done.exit_code, done.stdout) == (0, "Compared 1 case with recordings: 1 agree.\n")


def test_a_wrong_log_line_is_placed_at_its_node(case):
    log = [line | {"message": line["message"].replace("87.5", "88")} for line in case.result["log"]]
    done = cli("conform", case(log=log))
    assert done.exit_code == 1
    assert "first difference: node LogValue" in done.stdout and "after pulling Value from Var.value" in done.stdout
    assert 'recorded: "Value : Float = 88"\n    Python:   "Value : Float = 87.5"' in done.stdout


@pytest.mark.parametrize(
    ("change", "what"),
    [
        (lambda result: {"calls": result["calls"][:-1]}, "call 6"),
        (lambda result: {"calls": result["calls"] * 2}, "call 7"),
        (lambda result: {"log": result["log"][1:]}, "log line 1, during set-up"),
        (lambda result: {"log": [*result["log"], 5]}, "log line"),
        (lambda result: {"values": result["values"][:1]}, "values[1]"),
        (lambda result: {"values": [value | {"float": 87.5} for value in result["values"]]}, "the final float of"),
        (lambda result: {"error": {"type": "NullReferenceException", "phase": "start"}}, "how the run ends"),
        (lambda result: {"draws": [["value", 0.5]]}, "random draw 1"),
        (lambda result: {"calls": None}, "calls"),
    ],
)
def test_each_part_of_a_trace_is_compared(case, change, what):
    (result,) = ub.conform(case(**change(case.result))).results
    assert result.status == "differs" and result.parting.what.startswith(what) and result.details


def test_a_difference_in_another_system_names_its_frame(tmp_path):
    source = next(case.values[0] for case in recorded_cases("tree") if b'"Running"' in recording_of(case.values[0]))
    path = shutil.copyfile(source, tmp_path / source.name)
    path.with_suffix(".expected.json").write_bytes(recording_of(source).replace(b'"Running"', b'"Failed"', 1))
    (result,) = ub.conform(path, missing_scripts="null").results
    assert result.parting.what.endswith("].status") and result.parting[1:3] == ('"Failed"', '"Running"')


def recording_of(asset):
    return asset.with_suffix(".expected.json").read_bytes()


def test_a_tree_is_not_taken_to_run_live_without_its_assemblies(tmp_path):
    source = recorded_cases("tree")[0].values[0]
    assert "with Behaviour.Tree.dll" in cli("conform", source, "--assemblies", tmp_path).stderr
    done = cli("conform", shutil.copyfile(source, tmp_path / source.name), "--assemblies", tmp_path, "--record")
    assert done.exit_code == 2 and "with Behaviour.Tree.dll" in done.stderr


def test_floats_compare_by_their_bits():
    assert same([0.1, 1, "NaN"], [0.10000000149011612, 1.0, "NaN"])
    assert not any(same(*pair) for pair in [(0.0, -0.0), ([0.0], [-0.0]), (0.1, 0.10000001), (1, True), (10**400, 1.0)])
    assert not same(2**62, 2**62 + 1)
    assert details({"x": [0.0]}, {"x": [-0.0]}, "C#") == ["values_changed root['x'][0]: C# 0.0, Python -0.0"]


@pytest.mark.parametrize(
    ("core", "mono", "equal"),
    [
        ("Value : Float = 0.33333334", "Value : Float = 0.3333333", True),
        ("at (12345678, -0)", "at (1.234568E+07, 0)", True),
        ("Value : Float = 0.33333334", "Value : Float = 0.3333334", False),
        ("Value : Float = 1", "Value : Integer = 1", False),
        ("1 2", "1", False),
    ],
)
def test_the_float_text_of_coreclr_is_no_mismatch(core, mono, equal):
    assert same(with_mono_text({"log": [core]}, {"log": [mono]}), {"log": [mono]}) == equal


def test_only_a_recording_from_coreclr_gets_that_leave(case):
    log = [line | {"message": line["message"].replace("87.5", "87.500001")} for line in case.result["log"]]
    assert ub.conform(case(log=log, recorded={"runtime": "coreclr"}))
    assert not ub.conform(case(log=log, recorded={"runtime": "mono"}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{}", "no result"),
        ('{"set": {"hp": 1}, "draws": []}', "no result"),
        ("[]", "not a recording"),
        ('{"log": [', "not valid JSON"),
        ('{"recorded": {"version": 2}, "error": null}', "version 2"),
        ('{"set": {"hpp": 1}, "error": null}', "did you mean 'hp'"),
    ],
)
def test_a_recording_that_cannot_be_compared_is_never_a_pass(case, text, cause):
    path = case()
    path.with_suffix(".expected.json").write_text(text)
    done = cli("conform", path.parent)
    assert done.exit_code == 2 and cause in done.stdout


def test_having_nothing_to_compare_is_never_a_pass(case, tmp_path):
    path = tmp_path / "Damage.asset"
    assert "nothing to compare" in cli("conform", path).stdout
    case()
    twins.damage_graph(tmp_path / "New.asset")
    done = cli("conform", tmp_path, "--format", "junit")
    assert done.exit_code == 2 and ElementTree.fromstring(done.stdout_bytes).get("errors") == "1"
    path.unlink()
    assert "does not exist" in cli("conform", tmp_path / "Damage.expected.json").stdout
    (tmp_path / "empty").mkdir()
    for arguments in ([tmp_path / "Damage.expected.json"], [tmp_path / "empty"], [tmp_path / "nowhere"], []):
        assert cli("conform", *arguments).exit_code == 2


@pytest.mark.parametrize("option", [["--record"], ["--set", "hp=1"]])
def test_options_for_a_live_run_are_not_ignored(case, option):
    done = cli("conform", case(), *option)
    assert done.exit_code == 2 and "no assemblies" in done.stderr


def test_replaying_needs_neither_extra(case):
    code = "import sys; sys.modules.update(deepdiff=None, pythonnet=None); from unity_bridge.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "conform", case(calls=[])], capture_output=True, text=True)
    assert done.returncode == 1 and "first difference" in done.stdout and ".[conform]" in done.stdout


THROWS = {"error": {"type": "NullReferenceException", "phase": "start"}}


@pytest.mark.parametrize("folder", ["", "Recordings", "../Elsewhere"])
@pytest.mark.parametrize("failing", ["Damage", "Damage.low"])
def test_no_recording_of_a_named_asset_is_passed_over(project, folder, failing):
    place = project / folder / "Assets/Graphs"
    place.mkdir(parents=True, exist_ok=True)
    for name in ("Damage", "Damage.low"):
        (place / f"{name}.expected.json").write_text(json.dumps(THROWS if name == failing else {"error": None}))
    report = ub.conform(project / "Assets/Graphs/Damage.asset", recordings=project / folder if folder else None)
    assert sorted(result.status for result in report.results) == ["agrees", "differs"]


def test_a_recording_in_a_mirror_of_the_project_finds_its_asset(project):
    (project / "Recordings/Assets/Graphs").mkdir(parents=True)
    (project / "Recordings/Assets/Graphs/Damage.expected.json").write_text('{"error": null}')
    assert ub.conform(project / "Recordings").passed


@pytest.mark.parametrize("name", ["Machines/Guard", "Trees/Sentry", "Dialogs/Innkeeper"])
def test_what_run_prints_is_a_recording(project, name):
    asset = project / f"Assets/{name}.asset"
    asset.with_suffix(".expected.json").write_text(cli("run", asset, "--format", "json").stdout)
    assert cli("conform", asset).stdout == "Compared 1 case with recordings: 1 agree.\n"


def test_a_recording_that_lacks_its_draws_is_told_so(project):
    asset = project / "Assets/Graphs/Chest.asset"
    asset.with_suffix(".expected.json").write_text(json.dumps(THROWS))
    assert "has no `draws`" in cli("conform", asset).stdout


def test_the_recording_of_a_deleted_asset_is_not_given_to_another(project):
    gone = THROWS | {"recorded": {"asset": "Damage.old.asset"}}
    (project / "Assets/Graphs/Damage.old.expected.json").write_text(json.dumps(gone))
    (project / "Assets/Graphs/Damage.expected.json").write_text('{"error": null}')
    assert [result.status for result in ub.conform(project / "Assets/Graphs/Damage.asset").results] == ["agrees"]


def record_by_hand(asset, scenario):
    """Adds the results of a run to its scenario, as the manual describes a recording."""
    asset.with_suffix(".expected.json").write_text(json.dumps(scenario | ub.run(asset, scenario).to_dict()))


def test_the_clock_step_of_a_behavior3_recording_is_no_result(project):
    record_by_hand(asset := project / "Assets/Behavior3/Patrol.json", {"step_ms": 80})
    assert ub.conform(asset).passed


@pytest.mark.parametrize("word", ["true", "yes"])
def test_a_sentence_in_a_recording_sets_a_bool(project, word):
    steps = [f"set seesPlayer to {word}", "run for 2 frames"]
    record_by_hand(asset := project / "Assets/Machines/Guard.asset", {"scenario": steps})
    assert ub.conform(asset).passed
