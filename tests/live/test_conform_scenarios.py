"""`conform` with several scenarios, and what it says of the files that gave a run its inputs."""

import json
from pathlib import Path

import pytest

import unity_bridge as ub

from support import cli

GUARD, SENTRY = "Assets/Machines/Guard.asset", "Assets/Trees/Sentry.asset"
FOLDERS = "Assets/Machines", "Assets/Trees", "Assets/Dialogs"


@pytest.fixture
def conform(project, player, monkeypatch):
    monkeypatch.chdir(project)
    Path("runs").mkdir()
    Path("runs/ambush.yaml").write_text("- set seesPlayer to true\n- run for 2 frames\n")
    Path("runs/Sentry.yaml").write_text("- run for 2 frames\n")
    Path("runs/Sentry.long.yaml").write_text("- run for 5 frames\n")
    return lambda *arguments: cli("conform", *arguments, "--assemblies", player)


def report(done):
    return json.loads(done.stdout)


def test_scenarios_go_to_the_assets_that_coverage_gives_them_to(conform):
    done = conform(*FOLDERS, "--scenario", "runs", "--format", "json")
    runs = [
        (Path(each["name"]).stem, each["status"], Path(each["inputs"] or "").name) for each in report(done)["results"]
    ]
    assert done.exit_code == 0 and runs == [
        ("Innkeeper", "skipped", ""),
        ("Guard", "agrees", "ambush.yaml"),
        ("Sentry", "agrees", "Sentry.long.yaml"),
        ("Sentry", "agrees", "Sentry.yaml"),
    ]
    assert "2 agree" in conform(SENTRY, "--scenario", "runs/Sentry.yaml", "--scenario", "runs/Sentry.long.yaml").stdout


@pytest.mark.parametrize("name", ["typo.yaml", "Guard.yaml"])
def test_a_scenario_that_suits_nothing_is_an_error(conform, name):
    Path("runs", name).write_text("- run for 1 frame\n- set seesPlayr to true\n")
    done = conform(*FOLDERS, "--scenario", "runs")
    assert done.exit_code == 2 and f"{name}:2" in done.stdout and "3 agree" in done.stdout


def test_each_scenario_gets_a_recording_of_its_own(conform):
    record = GUARD, SENTRY, "--scenario", "runs", "--record", "--recordings", "Kept", "--format", "json"
    for _ in range(2):
        names = [Path(path).name.removesuffix(".expected.json") for path in report(conform(*record))["written"]]
        assert names == ["Guard.ambush", "Sentry.long", "Sentry"]
    assert "3 agree" in cli("conform", GUARD, SENTRY, "--recorded", "--recordings", "Kept").stdout
    Path("Sentry.yaml").write_text("- run for 9 frames\n")
    assert "would also be the recording of" in conform(*record, "--scenario", "Sentry.yaml").stdout
    assert len(json.loads(Path("Kept/Assets/Trees/Sentry.expected.json").read_text())["frames"]) == 2


def test_set_overrides_each_scenario(conform):
    conform(GUARD, "--scenario", "runs/ambush.yaml", "--set", "ammo=9", "--record")
    assert json.loads(Path("Assets/Machines/Guard.expected.json").read_text())["set"] == {"ammo": 9}


def test_an_error_in_the_steps_of_a_recording_names_the_recording(conform):
    conform(GUARD, "--scenario", "runs/ambush.yaml", "--record")
    ub.rename("seesPlayer", "alerted", GUARD)
    lines = Path("Assets/Machines/Guard.expected.json").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "set seesPlayer" in text)
    for done in (conform(GUARD, "--record"), cli("conform", GUARD, "--recorded")):
        assert done.exit_code == 2 and f"Guard.expected.json:{line}: there is no variable 'seesPlayer'" in done.stdout


def test_a_stale_file_from_explore_is_told(conform):
    (first, *_) = ub.explore(GUARD, write="Suite").written
    assert "no longer gives" not in conform("Suite").stdout
    guard = ub.load(GUARD)
    guard.variable("ammo").value = 77
    ub.save(guard, GUARD)
    told = conform(first, "-v").stdout
    assert "the C# no longer gives" in told and f"on the inputs of {Path(first)}" in told
