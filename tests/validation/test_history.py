"""Git's history tells a deleted file from one in an absent package."""

import json
import shutil

import pytest

import unity_bridge as ub
from unity_bridge.project.git import Repository
from unity_bridge.validation.check import check

from repositories import commit, edit, git, needs_git
from support import cli

pytestmark = needs_git

GOBLIN = "Assets/Prefabs/Goblin.prefab"
DICE = "Assets/GraphTasks/RollDice.cs"
MISSING = ["missing-asset", "missing-script"]


@pytest.fixture
def game(project):
    """The project is a folder of its repository."""
    commit(project.parent)
    return project


def delete(game, *names):
    for name in names:
        (game / name).unlink()
        (game / f"{name}.meta").unlink()


def head(game):
    return git(game, "rev-parse", "HEAD").stdout[:10]


def losses(folder):
    findings = ub.validate(folder, select=MISSING)
    assert all(finding.severity == "error" for finding in findings)
    return {finding.message.rpartition("(")[2].removesuffix(")") for finding in findings}


def depend_on(game, package):
    edit(game / "Packages/manifest.json", '"dependencies": {', f'"dependencies": {{"{package}": "1.0.0",\n')


def test_deleted_files_are_named_with_their_commit(game):
    deleted = DICE, GOBLIN, "Assets/Graphs/Chest.asset"
    delete(game, *deleted)
    assert losses(game) == {f"{name} was deleted since the last commit" for name in deleted}
    commit(game.parent)
    assert losses(game) == {f"{name} was deleted in commit {head(game)}" for name in deleted}
    assert cli("validate", game / "Assets", "--format", "github").exit_code == 1


def test_a_meta_that_was_deleted_alone_is_named(game):
    (game / f"{DICE}.meta").unlink()
    assert losses(game) == {f"{DICE}.meta was deleted since the last commit"}
    assert ub.validate(game, select=MISSING)[0].help.startswith("restore the .meta, ")


def test_a_guid_that_was_replaced_is_lost(game):
    edit(game / f"{DICE}.meta", ub.Project(game).guid_of(DICE), "ab" * 16)
    commit(game.parent)
    assert losses(game) == {f"{DICE} got another GUID in commit {head(game)}"}


def test_the_commit_that_deleted_it_is_named_and_not_the_merge(game):
    git(game, "checkout", "-qb", "topic")
    delete(game, GOBLIN)
    commit(game.parent)
    culprit = head(game)
    git(game, "checkout", "-q", "-")
    git(game, "merge", "-q", "--no-ff", "-m", "Merge", "topic")
    assert losses(game) == {f"{GOBLIN} was deleted in commit {culprit}"}


def test_git_is_not_run_when_all_resolves(game, monkeypatch):
    for ending in ("", ".meta"):
        (game / f"{GOBLIN}{ending}").rename(game / f"Assets/Goblin.prefab{ending}")
    commit(game.parent)
    monkeypatch.setattr(Repository, "_process", None)
    assert ub.validate(game) == []


def test_a_shallow_clone_uses_its_history_and_lists_the_rest(game, tmp_path_factory):
    goblin = ub.Project(game).guid_of(GOBLIN)
    for name in (GOBLIN, DICE):
        delete(game, name)
        commit(game.parent)
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--depth=2", game.parent.as_uri(), ".")
    assert losses(clone) == {f"{DICE} was deleted in commit {head(game)}"}
    assert "shallow" in cli("validate", clone).stderr
    (entry,) = json.loads(cli("validate", clone, "--list-unchecked", "--format", "json").stdout)
    assert entry["guid"] == goblin and any(path.endswith("Ambush.asset") for path in entry["paths"])
    assert f"{goblin}  {entry['paths'][0]}" in cli("validate", clone, "--list-unchecked").stdout


def test_a_file_that_was_only_taken_out_of_git_is_not_lost(game):
    delete(game, GOBLIN)
    (game / ".gitignore").write_text("Goblin.*\n")
    commit(game.parent)
    assert losses(game) == set() and check(game).unchecked_guids


@pytest.mark.parametrize(("package", "at_once"), [("com.studio.graph-tasks", False), ("com.studio.dice", True)])
def test_a_folder_that_became_a_package_is_not_lost(game, package, at_once):
    shutil.rmtree(game / "Assets/GraphTasks")
    if not at_once:
        commit(game.parent)
        assert losses(game)
    depend_on(game, package)
    commit(game.parent)
    assert losses(game) == set()


def test_a_library_that_was_committed_by_mistake_loses_nothing(game):
    (game / "Library").mkdir()
    for ending in ("", ".meta"):
        (game / f"{GOBLIN}{ending}").rename(game / f"Library/Goblin.prefab{ending}")
    git(game, "checkout", "-q", "--orphan", "fresh")
    commit(game.parent)
    shutil.rmtree(game / "Library")
    commit(game.parent)
    assert losses(game) == set()


def test_a_file_that_moved_out_of_a_sparse_checkout_is_not_lost(game):
    for ending in ("", ".meta"):
        git(game, "mv", GOBLIN + ending, f"Assets/Goblin.prefab{ending}")
    commit(game.parent)
    git(game, "update-index", "--skip-worktree", "Assets/Goblin.prefab", "Assets/Goblin.prefab.meta")
    delete(game, "Assets/Goblin.prefab")
    assert losses(game) == set()
    assert "is not checked out" in cli("validate", game).stderr


def test_without_git_the_guids_stay_unchecked(game, monkeypatch):
    delete(game, GOBLIN)
    monkeypatch.setenv("PATH", "")
    report = check(game)
    assert not report.findings and "the Git history cannot be read" in report.unchecked_guids[0].reason


@pytest.mark.parametrize(("version", "is_certain"), [("5.6.1f1", True), ("2017.2.0f3", False)])
def test_a_project_from_before_packages_needs_no_history(project, version, is_certain):
    delete(project, GOBLIN)
    shutil.rmtree(project / "Packages")
    (project / "ProjectSettings/ProjectVersion.txt").write_text(f"m_EditorVersion: {version}\n")
    assert bool(ub.validate(project, select=["missing-asset"])) == is_certain
