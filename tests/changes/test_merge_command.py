"""`merge` on the command line, and as Git's driver."""

import json

import pytest
from changes.merging import saved
from click.testing import CliRunner

import unity_bridge as ub
from unity_bridge.cli import main

from repositories import commit, git, needs_git

GUARD = "Assets/Machines/Guard.asset"


def bridge(*arguments):
    return CliRunner().invoke(main, ["merge", *map(str, arguments)])


def test_the_result_goes_to_standard_output_and_conflicts_to_standard_error(tmp_path):
    paths = [tmp_path / name for name in "abc"]
    for path in paths:
        path.write_text(f"guid: {path.name}\n")
    done = bridge(*paths, "--marker-size", 3)
    assert (done.exit_code, done.stdout) == (1, "<<< ours\nguid: b\n===\nguid: c\n>>> theirs\n")
    assert done.stderr == "conflict: the file: the GUID is `b` on ours and `c` on theirs\n"
    done = bridge(*paths, "--theirs", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["result"], report["settled"][0]["theirs"]) == (0, "guid: c\n", "c")
    assert bridge(*paths, "--ours", "--theirs").exit_code == bridge(*paths[:2]).exit_code == 2


@pytest.fixture
def branches(project, monkeypatch):
    """Commits one change of the guard on `theirs`, and another on `ours`, which stays checked out."""
    monkeypatch.chdir(project / "Assets")
    git(project, "init", "-q")
    (project / ".gitattributes").write_bytes(b"*.png binary")
    assert bridge("--install").exit_code == 0
    commit(project)
    git(project, "tag", "base")

    def make(ours, theirs):
        for name, change in (("theirs", theirs), ("ours", ours)):
            git(project, "checkout", "-qb", name, "base")
            if isinstance(change, bytes):
                (project / GUARD).write_bytes(change)
            else:
                change(layer := ub.load(project / GUARD))
                ub.save(layer, project / GUARD)
            commit(project)

    return make


@needs_git
def test_installing_twice_changes_nothing(branches, project):
    assert json.loads(bridge("--install", "--format", "json").stdout) == {"written": []}
    assert (project / ".gitattributes").read_text().startswith("*.png binary\n*.unity merge=unity-bridge\n")


@needs_git
@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_git_merges_through_the_driver(branches, project, command):
    branches(lambda layer: layer.root.add("Flee"), lambda layer: layer.root.add("Sleep"))
    git(project, command, "theirs")
    assert {"Flee", "Sleep"} < {node.title for node in ub.load(project / GUARD).root.children}
    assert git(project, "status", "--porcelain").stdout == ""


@needs_git
def test_git_shows_a_conflict_in_a_designers_terms(branches, project):
    def start_in(title):
        return lambda layer: setattr(layer.root, "default", layer.root.add(title))

    branches(start_in("Flee"), start_in("Sleep"))
    done = git(project, "merge", "theirs", check=False)
    assert f"conflict: {GUARD}: Guard: the default state is Flee on ours and Sleep on theirs" in done.stderr
    assert git(project, "status", "--porcelain").stdout == f"UU {GUARD}\n"
    assert (project / GUARD).read_text().count("<<<<<<< ours") == 1


@needs_git
def test_a_refusal_leaves_gits_file_as_it_was(branches, project):
    branches(lambda layer: layer.root.add("Flee"), b"\0\0\0\x16" * 20)
    before = (project / GUARD).read_bytes()
    done = git(project, "merge", "theirs", check=False)
    assert f"{GUARD} (theirs): this is a binary asset" in done.stderr
    assert (done.returncode, (project / GUARD).read_bytes()) == (1, before)


@needs_git
def test_a_file_whose_driver_failed_is_merged_again(branches, project):
    branches(lambda layer: layer.root.add("Flee"), lambda layer: layer.root.add("Sleep"))
    before = (project / GUARD).read_bytes()
    git(project, "-c", "merge.unity-bridge.driver=exit 2", "merge", "theirs", check=False)
    assert (git(project, "status", "--porcelain").stdout, (project / GUARD).read_bytes()) == (f"UU {GUARD}\n", before)
    git(project, "checkout", "-m", GUARD)
    assert {"Flee", "Sleep"} < {node.title for node in ub.load(project / GUARD).root.children}


def test_new_ids_get_one_note(project):
    base = project / "Assets/Dialogs/Innkeeper.asset"
    for line in "ab":
        (dialog := ub.load(base)).option().say(line)
        (project / line).write_bytes(saved(dialog))
    assert len(ub.merge(base, project / "a", project / "b").new_ids) > 1
    done = bridge(base, project / "a", project / "b")
    assert done.stderr == "note: the sides added different objects under the same ids, so some have new ids\n"
