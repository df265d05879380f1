"""The files that version 0.1.0 wrote still open, and mean what they meant. README.md tells how each was made."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import unity_bridge as ub
from unity_bridge.project import install as installing

from support import cli, contents

GAME = Path(__file__).with_name("game")
TASKS = Path("Packages/com.unity-bridge.tasks")


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    """Works in a copy of the project, with the twin that `new task` wrote."""
    monkeypatch.chdir(shutil.copytree(GAME, tmp_path / "game"))
    with ub.scope():
        runpy.run_path("tasks/tally.py")
        yield


def asset_named(name):
    [path] = [path for path in Path("Assets").rglob(f"{name}.*") if path.suffix != ".meta"]
    return path


def read_json(path):
    return json.loads(Path(path).read_bytes())


def found(**options):
    return sorted(
        (Path(each.path).as_posix(), each.code, str(each.object or "")) for each in ub.validate(".", **options)
    )


@pytest.mark.parametrize("name", ["Loot", "Count", "Guard", "Sentry", "Smith", "Door"])
def test_model_json_gives_the_same_asset(name):
    asset = asset_named(name)
    asset.unlink()  # Otherwise the save could take from the file what the JSON reader lost.
    ub.save(ub.load(f"Converted/{name}.json"), asset)
    assert asset.read_bytes() == (GAME / asset).read_bytes()


def test_dialog_json_gives_the_same_dialog():
    assert ub.show("Converted/Smith.dialog.json") == ub.show("Assets/Smith.asset")


def test_a_behavior3_export_runs_as_its_project_did():
    assert ub.run("Converted/Patrol.json", "Scenarios/Patrol.yaml").to_dict() == read_json(
        "Scenarios/Patrol.trace.json"
    )


@pytest.mark.parametrize("name", ["Loot", "Count"])
def test_a_converted_script_builds_the_same_asset(name):
    runpy.run_path(f"Converted/{name}.py", run_name="__main__")
    assert Path(f"Converted/{name}.asset").read_bytes() == asset_named(name).read_bytes()


@pytest.mark.parametrize("name", ["Loot", "Guard", "Sentry", "Smith", "Patrol"])
def test_a_scenario_gives_the_same_trace(name):
    done = cli("run", asset_named(name), "--scenario", f"Scenarios/{name}.yaml", "--seed", 0, "--format", "json")
    assert json.loads(done.stdout) == read_json(f"Scenarios/{name}.trace.json")


def test_the_recordings_agree():
    assert cli("conform", "Recordings").stdout == "Compared 8 cases with recordings: 8 agree.\n"


def test_a_baseline_accepts_the_same_findings():
    Path("unity-bridge.toml").unlink()
    accepted = sorted(
        (entry["path"], entry["code"], entry["object"]) for entry in read_json("baseline.json")["accepted"]
    )
    rules = [code for _, code, _ in accepted]
    assert found(select=rules) == accepted
    assert found(select=rules, baseline="baseline.json") == []


def test_the_config_picks_the_same_findings():
    """Without any one of its keys, the list would be another."""
    assert found() == [
        ("Assets/Faults/Door.asset", "UNI005", "42"),
        ("Assets/Faults/Mute.asset", "DLG010", "11400000"),
        ("Assets/Faults/Mute.asset", "DLG013", "11400000"),
        ("Assets/Faults/Mute.asset", "DLG014", "7514664397152658436"),
        ("Assets/Faults/Summon.asset", "GRF304", "5836482753254106162"),
    ]


def test_install_upgrades_untouched_scripts_and_keeps_an_edited_one(tmp_path, monkeypatch):
    newer = shutil.copytree(installing.SOURCE, tmp_path / "newer")
    for name in contents(newer):
        (newer / name).write_bytes((newer / name).read_bytes() + b"\n")
    monkeypatch.setattr(installing, "SOURCE", newer)
    edited = Path("Runtime/Loop.cs")
    (TASKS / edited).write_bytes(b"// mine")

    assert ub.install().kept == [(TASKS / edited).absolute()]
    metas = {name: data for name, data in contents(GAME / TASKS).items() if name.suffix == ".meta"}
    assert contents(TASKS).items() >= (metas | contents(newer) | {edited: b"// mine"}).items()
