"""Which files the commands over a folder take, and that none of them passes over a damaged one."""

import shutil
from pathlib import Path

import pytest

import unity_bridge as ub
from unity_bridge.validation.behaviour_files import model_in

from support import FIXTURE, cli, contents

GUARD = "Assets/Machines/Guard.asset"
WHOLE = (FIXTURE / GUARD).read_bytes().replace(b"\r\n", b"\n")
MAIN = WHOLE.index(b"--- !u!114 &11400000")
DAMAGED = {
    "empty": b"",
    "wiped": bytes(len(WHOLE)),
    "cut in a line": WHOLE[:900],
    "cut before the main object": WHOLE[:MAIN],
    "cut before the last object": WHOLE[: WHOLE.rindex(b"--- !u!")],
    "conflict": WHOLE[:MAIN] + b"<<<<<<< HEAD\n",
    "LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
}
COMMANDS = {
    "coverage": ["coverage", "Assets/Machines", "--fail-under", "1"],
    "explore": ["explore", "Assets/Machines", "-j", "1"],
    "conform": ["conform", "Assets/Machines"],
    "refs": ["refs", "--unused", "Assets/Machines"],
    "rename": ["rename", "ammo", "shots", "Assets/Machines"],
}
SETTINGS = b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {fileID: 0}\n"


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project)
    Path("Assets/Machines/Guard.expected.json").write_text('{"error": null}')


@pytest.mark.parametrize("damage", DAMAGED)
@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_passes_over_a_damaged_asset(project, command, damage):
    Path("Assets/Machines/Wolf.asset").write_bytes(DAMAGED[damage])
    before = contents(project)
    done = cli(*COMMANDS[command])
    told = done.stdout if command == "conform" else done.stderr
    assert done.exit_code == 2 and any("error: " in line and "Wolf.asset" in line for line in told.splitlines())
    assert contents(project) == before


@pytest.mark.parametrize("command", ["coverage", "explore", "conform"])
def test_an_asset_that_is_named_is_refused_as_well(command):
    Path(GUARD).write_bytes(DAMAGED["cut before the last object"])
    done = cli(command, GUARD)
    assert done.exit_code == 2 and "seems to be truncated" in done.output


@pytest.mark.parametrize("command", COMMANDS)
def test_what_is_certain_to_be_something_else_is_passed_over(command):
    Path("Assets/Machines/Settings.asset").write_bytes(SETTINGS + b"<<<<<<< HEAD\n")
    Path("Assets/Machines/Lighting.asset").write_bytes(bytes(11) + b"\x16" + bytes(99))
    done = cli(*COMMANDS[command])
    assert done.exit_code != 2 and "Settings" not in done.output and "Lighting" not in done.output


@pytest.mark.parametrize("name", [GUARD, "Assets/Dialogs/Innkeeper.asset", "Assets/Graphs/Damage.asset"])
def test_no_cut_makes_an_asset_look_like_another_kind_of_file(name):
    data = Path(name).read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(data) if byte == ord("\n")]
    for length in {*range(0, len(data), 37), *line_ends}:
        try:
            assert model_in(data[:length], name) is not None, length
        except ub.BridgeError as error:
            assert error.message


@pytest.mark.parametrize("command", ["coverage", "explore", "conform"])
def test_a_meta_stands_for_its_asset_or_folder(command):
    for path in (GUARD, "Assets/Machines"):
        done = cli(command, f"{path}.meta")
        assert (done.exit_code, done.stdout) == (0, cli(command, path).stdout)


def test_refs_searches_the_asset_of_a_meta():
    assert ub.refs("ammo", f"{GUARD}.meta") == ub.refs("ammo", GUARD) != []


def test_a_project_stands_for_what_unity_imports(project):
    Path("out").mkdir()
    shutil.copy(GUARD, "out/Left.asset")
    for top in (".", project.parent):
        names = [asset.name for asset in ub.coverage(top, missing_scripts="null").assets]
        assert GUARD in names and "out/Left.asset" not in names
    assert [asset.name for asset in ub.coverage("out").assets] == ["out/Left.asset"]
