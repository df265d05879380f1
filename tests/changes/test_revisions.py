"""`diff --rev` with submodules, filters, and edits that Git is told to overlook."""

import hashlib
import json
import shutil

import pytest

import unity_bridge as ub
from pyruntime.graph.tasks import Float

from repositories import commit, edit, git, needs_git
from support import FIXTURE, cli

pytestmark = needs_git

SHARED, DEEP = "Assets/Shared", "Assets/Shared/Deep"
EDITED = "/Hit.asset\n  variable hp: `Float = 100` is now `Float = 1`\n"
SAME = (0, "No difference.\n", "")


def told(*paths, revision="HEAD"):
    done = cli("diff", "--rev", revision, *paths)
    return done.exit_code, done.stdout, done.stderr


def weaken(path):
    graph = ub.load(path)
    graph.variable("hp").value = 1
    ub.save(graph, path)


@pytest.fixture
def game(project, monkeypatch):
    monkeypatch.chdir(project)
    commit(project)
    return project


@pytest.fixture
def nested(game, tmp_path):
    """The game has a submodule, which has another. Each holds a Hit.asset."""
    for name, digit in (("deep", "a"), ("shared", "b")):
        (tmp_path / name).mkdir()
        shutil.copy(FIXTURE / "Assets/Graphs/Damage.asset", tmp_path / name / "Hit.asset")
        (tmp_path / name / "Hit.asset.meta").write_bytes(f"fileFormatVersion: 2\nguid: {digit * 32}\n".encode())
        commit(tmp_path / name)
    for parent, name, place in ((tmp_path / "shared", "deep", "Deep"), (game, "shared", SHARED)):
        git(parent, "submodule", "add", "--name", f"the.{name}", tmp_path / name, place)
        commit(parent)
    git(game, "submodule", "update", "--init", "--recursive")
    return game


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("folder", [SHARED, DEEP])
def test_an_edit_in_a_submodule_is_told(nested, folder, committed):
    git(nested, "config", "diff.ignoreSubmodules", "all")
    assert told() == SAME
    weaken(f"{folder}/Hit.asset")
    if committed:
        commit(nested / folder)
    for path in (".", "Assets", folder, f"{folder}/Hit.asset"):
        assert told(path) == (1, folder + EDITED, "")
    assert told("Assets/Graphs") == told(f"{folder}/Hit.asset.meta") == SAME


def test_inside_a_submodule_the_revision_is_its_own(nested, monkeypatch):
    weaken(f"{SHARED}/Hit.asset")
    commit(nested / SHARED)
    monkeypatch.chdir(SHARED)
    assert told() == SAME


def test_the_variables_that_git_gives_a_hook_do_not_reach_a_submodule(nested, monkeypatch):
    weaken(f"{SHARED}/Hit.asset")
    monkeypatch.setenv("GIT_DIR", str(nested / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(nested / ".git/index"))
    assert told("Assets") == (1, SHARED + EDITED, "")


def test_the_files_of_a_new_or_a_removed_submodule_are_listed(nested):
    listed = f"{DEEP}/Hit.asset\n  added the file\n\n{SHARED}/Hit.asset\n  added the file\n"
    assert told(revision="HEAD~") == (1, listed, "")
    git(nested, "rm", "-q", SHARED)
    assert told() == told(SHARED) == (1, listed.replace("added", "removed"), "")
    assert told(f"{DEEP}/Hit.asset")[0] == 1
    assert "no such file" in told(f"{DEEP}/Typo.asset")[2]
    (nested / ".git/modules").rename(nested / ".git/gone")
    code, printed, error = told()
    assert (code, printed) == (2, "") and f"{SHARED}: " in error


def test_a_move_into_a_submodule_goes_by_guid(nested):
    for name in ("Volley.asset", "Volley.asset.meta"):
        (nested / "Assets/Graphs" / name).rename(nested / DEEP / name)
    moved = f"the file: the path `Assets/Graphs/Volley.asset` is now `{DEEP}/Volley.asset`"
    assert told() == (1, f"{DEEP}/Volley.asset\n  {moved}\n", "")


def test_a_submodule_that_became_a_folder_is_compared_file_by_file(nested, tmp_path):
    shutil.copytree(nested / SHARED, tmp_path / "copy", ignore=shutil.ignore_patterns(".git*"))
    git(nested, "rm", "-q", SHARED)
    shutil.copytree(tmp_path / "copy", nested / SHARED)
    weaken(f"{DEEP}/Hit.asset")
    commit(nested)
    assert told(revision="HEAD~") == (1, DEEP + EDITED, "")


def test_a_submodule_that_is_not_checked_out_is_the_same_only_at_the_same_commit(nested):
    weaken(f"{SHARED}/Hit.asset")
    commit(nested / SHARED)
    commit(nested)
    git(nested, "submodule", "deinit", "-f", SHARED)
    assert told() == SAME
    code, printed, error = told(revision="HEAD~")
    assert (code, printed) == (2, "") and "not checked out" in error
    shutil.copy("Assets/Graphs/Volley.asset", SHARED)
    assert told()[:2] == (2, "")


def test_a_commit_that_the_submodule_lacks_is_an_error_and_the_rest_is_compared(nested):
    git(nested, "update-index", "--cacheinfo", f"160000,{'1' * 40},{SHARED}")
    git(nested, "commit", "-qm", "Never pushed")
    weaken("Assets/Graphs/Damage.asset")
    code, printed, error = told()
    assert code == 2 and printed.startswith("Assets/Graphs/Damage.asset") and "1111111" in error


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_overlooks_is_told(game, flag):
    git(game, "update-index", flag, "Assets/Graphs/Damage.asset", "Assets/Graphs/Volley.asset")
    assert told() == SAME
    weaken("Assets/Graphs/Damage.asset")
    assert told() == (1, "Assets/Graphs" + EDITED.replace("Hit", "Damage"), "")


def pointer(data):
    oid = hashlib.sha256(data).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n".encode()


@pytest.fixture
def offline(game):
    """Big files are pointers, and to download one fails."""
    (game / ".gitattributes").write_text("Big.* filter=big\n")
    for ending in ("png", "anim", "unity"):
        (game / f"Assets/Big.{ending}").write_bytes(pointer((game / "Assets/Scenes/Arena.unity").read_bytes()))
    commit(game)
    for key, value in {"clean": "cat", "smudge": "false", "required": "true"}.items():
        git(game, "config", f"filter.big.{key}", value)
    return game


def test_no_filter_runs_on_a_deleted_file(offline):
    for path in offline.glob("Assets/Big.*"):
        path.unlink()
    assert told() == (1, "Assets/Big.anim\n  removed the file\n\nAssets/Big.unity\n  removed the file\n", "")


def test_no_filter_runs_on_a_changed_texture_or_for_the_content_that_is_here(offline):
    (offline / "Assets/Big.png").write_bytes(pointer(b"other"))
    shutil.copy("Assets/Scenes/Arena.unity", "Assets/Big.unity")
    assert told() == SAME


def test_a_changed_pointer_to_a_unity_file_is_an_error(offline):
    (offline / "Assets/Big.anim").write_bytes(pointer(b"other"))
    assert told()[:2] == (2, "")


def test_a_unity_file_that_lost_its_head_is_an_error(game):
    shutil.copy("Assets/Prefabs/Goblin.prefab", "Assets/Skin.mat")
    commit(game)
    (game / "Assets/Skin.mat").write_bytes(b"<<<<<<< ours\n")
    assert told()[:2] == (2, "")


def test_other_tools_json_that_gains_a_comment_is_passed_over(game):
    edit(game / "Packages/manifest.json", "{", "// A comment.\n{")
    assert told() == SAME


def test_the_old_side_of_a_changed_asset_goes_through_its_filter(game):
    (game / ".gitattributes").write_text("Damage.asset filter=rot\n")
    for key in ("clean", "smudge"):
        git(game, "config", f"filter.rot.{key}", "tr a-z n-za-m")
    git(game, "add", "--renormalize", ".")
    commit(game)
    edit(game / "Assets/Graphs/Damage.asset", "12.5", "20")
    assert "was `hp - 12.5 * power`" in told()[1]


def test_a_range_looks_into_submodules(nested):
    weaken(f"{DEEP}/Hit.asset")
    for folder in (DEEP, SHARED, "."):
        commit(nested / folder)
    assert told(revision="HEAD~..HEAD") == (1, DEEP + EDITED, "")
    assert told(f"{SHARED}/Hit.asset", revision="HEAD~..HEAD") == SAME
    shutil.rmtree(nested / SHARED)
    shutil.rmtree(nested / ".git/modules", ignore_errors=True)
    code, _, error = told(revision="HEAD~..HEAD")
    assert code == 2 and "this submodule has changed, but is not in this clone" in error


def retune(path):
    graph = ub.load(path)
    graph.nodes(Float)[0].task.value += 1
    ub.save(graph, path)


@pytest.fixture
def branch(game):
    """`feature` retitles a state and retunes a graph, and `main` has moved on since."""
    git(game, "checkout", "-qB", "main")
    git(game, "checkout", "-qb", "feature")
    retune("Assets/Graphs/Damage.asset")
    guard = ub.load("Assets/Machines/Guard.asset")
    guard.node("Patrol").title = "Walk"
    ub.save(guard, "Assets/Machines/Guard.asset")
    ub.save(ub.Layer("New"), "Assets/Machines/New.asset")
    commit(game)
    git(game, "checkout", "-q", "main")
    retune("Assets/Graphs/Volley.asset")
    commit(game)


def test_the_behaviour_of_each_asset_that_a_branch_edits_is_compared(branch):
    code, out, _ = told("--behaviour", revision="main...feature")
    assert (code, out.startswith("Assets/Graphs/Damage.asset\n  They act differently.")) == (1, True)
    assert "Assets/Machines/Guard.asset\n  No difference in behaviour." in out
    assert "Assets/Machines/New.asset\n  The asset was added." in out and "Volley" not in out
    assert told("--behaviour", "Assets/Machines/Guard.asset", revision="main...feature")[0] == 0
    assert told("--behaviour", "Assets/Machines", revision="feature..main")[0] == 1
    assert told("--behaviour") == (0, "No behaviour asset has changed.\n", "")
    report = json.loads(told("--behaviour", "--format", "json", revision="main...feature")[1])
    assert [each["verdict"] for each in report["assets"]] == ["different", "same", "added"]


def test_a_fixed_variable_must_be_in_one_of_the_changed_assets(branch):
    assert told("--behaviour", "--fixed", "ammo", revision="main...feature")[::2] == (1, "")
    code, _, error = told("--behaviour", "--fixed", "amo", revision="main...feature")
    assert (code, "did you mean 'ammo'" in error) == (2, True)


def test_a_damaged_asset_does_not_stop_the_others_behaviour_being_compared(game):
    retune("Assets/Graphs/Volley.asset")
    damaged = game / "Assets/Graphs/Damage.asset"
    damaged.write_bytes(damaged.read_bytes()[:900])
    code, out, error = told("--behaviour")
    assert (code, "They act differently" in out, "Damage.asset" in error) == (2, True, True)
