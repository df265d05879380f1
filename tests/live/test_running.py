"""The ways to ask for a run of the C#, and the assemblies that it trusts."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from live.studio import calling, tree_of, with_meta

import unity_bridge as ub

from support import FIXTURE, cli

SOURCE = b"namespace Studio\n{\n    class Call { }\n}\n"


@pytest.fixture
def compiled_project(root, player):
    shutil.copytree(player, root / "Library/ScriptAssemblies")
    return root


def test_a_missing_twin_suggests_the_csharp_only_if_there_are_assemblies(compiled_project):
    path = calling(compiled_project / "Assets", "Half")
    done = cli("run", path)
    assert done.exit_code == 2 and "try --csharp" in done.stderr
    assert "0.5" in cli("run", path, "--csharp").stdout
    shutil.rmtree(compiled_project / "Library")
    assert "--csharp" not in cli("run", path).stderr
    assert "no compiled assemblies with Behaviour.Tree.dll" in cli("run", path, "--csharp").stderr


@pytest.mark.parametrize(
    ("seconds_newer", "symbols_of", "is_stale"),
    [
        (-60, None, False),
        (60, None, True),
        (60, b"other", True),
        (-60, b"other", True),
        (60, SOURCE, False),
        (60, SOURCE.replace(b"\n", b"\r\n"), False),
    ],
    ids=["older", "newer", "edited", "edited before the copy", "checked out again", "other line endings"],
)
def test_assemblies_of_another_version_of_a_script_are_refused(compiled_project, seconds_newer, symbols_of, is_stale):
    assembly, source = (
        compiled_project / "Library/ScriptAssemblies/Assembly-CSharp.dll",
        compiled_project / "Assets/Call.cs",
    )
    source.write_bytes(SOURCE)
    os.utime(with_meta(source), (0, assembly.stat().st_mtime + seconds_newer))
    if symbols_of:
        assembly.with_suffix(".pdb").write_bytes(b"BSJB\x07Call.cs" + hashlib.sha256(symbols_of).digest())
    done = cli("run", calling(compiled_project / "Assets", "Half"), "--csharp")
    assert (done.exit_code, "Call.cs: this script has changed since" in done.stderr) == (2 * is_stale, is_stale)


def test_an_editor_script_of_a_plug_in_is_not_taken_for_one_of_the_games(compiled_project):
    compiled, source = compiled_project / "Library/ScriptAssemblies", compiled_project / "Assets/Plugins/Editor/Tool.cs"
    source.parent.mkdir(parents=True)
    source.write_bytes(SOURCE)
    for name in ("Assembly-CSharp-Editor", "Assembly-CSharp-Editor-firstpass"):
        (compiled / f"{name}.dll").write_bytes(b"")
    (compiled / "Assembly-CSharp-Editor-firstpass.pdb").write_bytes(b"BSJB" + hashlib.sha256(SOURCE).digest())
    os.utime(with_meta(source), (0, source.stat().st_mtime + 60))  # As a checkout leaves it.
    done = cli("run", calling(compiled_project / "Assets", "Half"), "--csharp")
    assert done.exit_code == 0, done.stderr


def test_an_option_for_the_csharp_is_refused_without_it(tmp_path):
    done = cli("run", FIXTURE / "Assets/Trees/Sentry.asset", "--assemblies", tmp_path)
    assert done.exit_code == 2 and "add --csharp" in done.stderr


def test_a_view_replays_the_csharps_run(player, tmp_path):
    page = tmp_path / "page.html"
    assert cli("view", calling(tmp_path, "Cloned"), "--csharp", "--assemblies", player, "-o", page).exit_code == 0
    assert "orc(Clone) 2 1 0" in page.read_text(encoding="utf-8")


def test_a_dialog_plays_in_the_terminal_as_its_twin_does(player, tmp_path):
    path = shutil.copy(FIXTURE / "Assets/Dialogs/Innkeeper.asset", tmp_path)
    live = cli("run", path, "--csharp", "--assemblies", player, input="2\nyes\n")
    assert live.stdout == cli("run", path, input="2\nyes\n").stdout
    assert [line for line in live.stdout.splitlines() if line[0] == ">"] == ["> No", "> Yes"]


def test_the_fixture_runs_the_csharp_on_request(unity, player, tmp_path):
    assert unity.run(calling(tmp_path, "Half"), csharp=True, assemblies=player).messages() == ["0.5"]


def test_a_users_suite_has_one_process_for_all_its_tests(pytester, player):
    calling(pytester.path, "ProcessId")
    pytester.makepyfile("""
        import pytest

        processes = set()

        @pytest.mark.parametrize("turn", range(3))
        def test_one_process(unity, turn):
            processes.update(unity.run("CallTree.asset").messages())
            assert len(processes) == 1
    """)
    pytester.runpytest_subprocess("--unity-csharp", f"--unity-assemblies={player}").assert_outcomes(passed=3)


def test_threads_do_not_mix_their_runs(player, tmp_path):
    """A dialog is many requests to the process, between which another thread's run must not come."""
    dialog, tree = shutil.copy(FIXTURE / "Assets/Dialogs/Innkeeper.asset", tmp_path), tree_of(tmp_path, "Roll")

    def run(job):
        return ub.run(*job, seed=1, csharp=True, assemblies=player).to_dict()

    jobs = [(dialog, ["play", "choose Yes"]), (tree, ["run for 2 frames"])]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, jobs * 15)) == list(map(run, jobs)) * 15
