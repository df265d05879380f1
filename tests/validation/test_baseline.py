"""To write a baseline again drops an entry only if its rule has looked at its file and found nothing."""

import json
from pathlib import Path

import pytest

import unity_bridge as ub
from pyruntime.graph import Graph
from pyruntime.registry import scope
from unity_bridge.validation import Severity, rule

from repositories import commit, edit, git, needs_git
from support import cli

TRAP = Path("Assets/Old/Trap.asset")
BOTH = ["GRF101", "GRF304"]


def written(*arguments):
    assert cli("validate", "--write-baseline", "accepted.json", *arguments).exit_code == 0
    return sorted(entry["code"] for entry in json.loads(Path("accepted.json").read_bytes())["accepted"])


def accept(path, code):
    entry = {"path": path, "code": code, "object": ""}
    Path("accepted.json").write_text(json.dumps({"version": 1, "accepted": [entry]}))


@pytest.fixture(autouse=True)
def accepted(project, monkeypatch):
    monkeypatch.chdir(project)
    graph = ub.Graph("Trap")
    graph.start >> graph.add("Spawn") >> graph.add("If")
    ub.save(graph, TRAP)
    assert written() == BOTH


@pytest.mark.parametrize("arguments", [["--select", "GRF304"], ["--ignore", "GRF1"], ["--select", "UNI"]])
def test_a_rule_that_a_flag_leaves_out_keeps_its_entries(arguments):
    assert written(*arguments) == BOTH


@pytest.mark.parametrize("setting", ['select = ["UNI"]', 'ignore = ["GRF3"]', 'per-path-ignores = {Old = ["GRF"]}'])
def test_a_rule_that_the_config_leaves_out_keeps_its_entries(setting):
    Path("unity-bridge.toml").write_text(f"[validate]\n{setting}")
    assert written() == BOTH


def test_a_rule_that_ran_drops_what_was_mended():
    ub.save(ub.Graph("Trap"), TRAP, overwrite=True)
    assert written("--select", "GRF304") == ["GRF101"]
    assert written() == []


@pytest.mark.parametrize("damage", [b"<<<<<<< ours\n", b"version https://git-lfs.github.com/spec/v1\n", b"\0"])
def test_a_file_that_cannot_be_read_keeps_its_entries(damage):
    sound = TRAP.read_bytes()
    TRAP.write_bytes(damage)
    assert written("--select", "GRF") == BOTH
    assert written() == written() and written()[:2] == BOTH
    TRAP.write_bytes(sound)
    assert written() == BOTH


@scope()
def test_a_rule_that_fails_or_is_not_loaded_keeps_its_entries():
    accept(TRAP.as_posix(), "STU001")
    assert written() == [*BOTH, "STU001"]

    @rule("STU001", "fragile", Severity.WARNING)
    def fragile(graph: Graph):
        raise ValueError

    assert written(TRAP) == written(TRAP, "--ignore", "fragile") == [*BOTH, "STU001", "UNI000"]


def test_a_guid_that_cannot_be_checked_keeps_its_entry():
    guid = ub.Project().guid_of("Assets/Prefabs/Goblin.prefab")
    edit(Path("Assets/Graphs/Ambush.asset"), guid, "ab" * 16)
    Path("Library/PackageCache").mkdir(parents=True)
    with_packages = written()
    assert "UNI007" in with_packages
    Path("Library/PackageCache").rmdir()
    assert written() == with_packages


def test_a_file_that_is_checked_only_by_name_keeps_its_entries():
    ub.save(ub.load("Assets/Dialogs/Innkeeper.asset"), "Assets/Talk.json", format="dialog-json", lossy=True)
    accept("Assets/Talk.json", "DLG001")
    assert "DLG001" in written()
    assert "DLG001" not in written("Assets/Talk.json")


@needs_git
def test_a_submodule_that_is_not_checked_out_keeps_its_entries(project):
    commit(project)
    git(project, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},Assets/Shared")
    for folder, expected in (("Shared", [*BOTH, "GRF304"]), ("Emptied", BOTH)):
        Path("Assets", folder).mkdir()
        accept(f"Assets/{folder}/Graphs/Trap.asset", "GRF304")
        assert written() == expected


def test_a_file_that_cannot_be_read_is_accepted_with_a_warning():
    TRAP.write_bytes(b"")
    result = cli("validate", "--write-baseline", "accepted.json")
    assert f"warning: {TRAP}:1:1: UNI001" in result.stderr and "the rest of this file is unchecked" in result.stderr
    assert cli("validate", "--baseline", "accepted.json").exit_code == 0


def test_conflict_markers_are_accepted_only_by_an_entry_that_is_already_there():
    TRAP.write_bytes(b"<<<<<<< ours\n")
    assert "not accepted; finish the merge" in cli("validate", "--write-baseline", "accepted.json").stderr
    assert written() == BOTH
    accept(TRAP.as_posix(), "UNI002")
    assert ub.validate(TRAP, baseline="accepted.json") == []


def test_a_baseline_that_the_config_names_may_be_written_later():
    Path("unity-bridge.toml").write_text('[validate]\nbaseline = "later.json"')
    result = cli("validate", "Assets/Graphs")
    assert result.exit_code == 0 and "baseline later.json does not exist" in result.stderr
    assert cli("validate", "--write-baseline", "later.json").stderr == "later.json accepts 2 findings.\n"
    assert "later.json" not in cli("validate").stderr
