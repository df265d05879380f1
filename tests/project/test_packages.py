"""What the manifest, the lock file and the cache prove, and what they do not."""

import json
import shutil
import subprocess
import sys

import pytest

import unity_bridge as ub
from pyruntime import hfsm
from pyruntime.graph import Task
from unity_bridge.validation.check import check

from support import FIXTURE, cli

OLD, NEW = "a" * 32, "b" * 32
GIT = "https://example.com/x.git"
BEHAVIOUR = "com.deathbygravitystudio.behaviour."
DAMAGE, GUARD = "Assets/Graphs/Damage.asset", "Assets/Machines/Guard.asset"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def depend(root, manifest, lock=None):
    write(root / "Packages/manifest.json", {"dependencies": manifest})
    if lock is not None:
        write(root / "Packages/packages-lock.json", {"dependencies": lock})


def cache(game, suffix, **description):
    folder = f"Library/PackageCache/com.x{suffix}"
    write(game / folder / "package.json", {"name": "com.x", "version": "1.0.0", **description})
    game.add(f"{folder}/Old.cs", guid=OLD)


def verdict(game, guid=NEW):
    text = f"--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n"
    game.add("Assets/A.asset", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + text)
    report = check(game / "Assets/A.asset")
    return [finding.name for finding in report.findings] + ["unchecked" for why in report.unchecked if "com." in why]


@pytest.mark.parametrize(
    ("asked", "locked", "suffix", "is_current"),
    [
        ("1.0.0", {"version": "1.0.0"}, "@1.0.0", True),
        ("1.0.0", {"version": "1.0.0"}, "@0123456789ab", True),
        ("1.0.0", None, "@1.0.0", True),
        (GIT, {"version": GIT, "hash": "1" * 40}, "@1111111111", True),
        (f"{GIT}#{'1' * 40}", None, "@1111111111", True),
        ("file:x-1.0.0.tgz", {"version": "file:x-1.0.0.tgz"}, "@0123456789", True),
        ("2.0.0", {"version": "2.0.0"}, "@1.0.0", False),
        ("2.0.0", {"version": "2.0.0"}, "", False),
        ("2.0.0", {"version": "1.0.0"}, "@1.0.0", False),
        ("0.9.0", {"version": "1.0.0"}, "@1.0.0", False),
        ("2.0.0", None, "@1.0.0", False),
        (GIT, {"version": GIT, "hash": "2" * 40}, "@1111111111", False),
        (GIT, {"version": GIT, "hash": "1" * 40}, "", False),
        (f"{GIT}#v2", {"version": f"{GIT}#v1", "hash": "1" * 40}, "@1111111111", False),
        (GIT, None, "@1111111111", False),
        ("file:x-2.0.0.tgz", {"version": "file:x-2.0.0.tgz"}, "@0123456789", False),
    ],
)
def test_only_a_current_copy_proves_anything(game, asked, locked, suffix, is_current):
    cache(game, suffix)
    depend(game.root, {"com.x": asked}, locked and {"com.x": locked})
    assert verdict(game) == ["missing-script" if is_current else "unchecked"]
    assert verdict(game, OLD) == ([] if is_current else ["unchecked"])


def test_a_version_that_another_package_raised_is_current(game):
    cache(game, "@1.0.0")
    write(game / "Packages/mine/package.json", {"name": "com.mine", "dependencies": {"com.x": "1.0.0"}})
    depend(game.root, {"com.x": "0.9.0"}, {"com.x": {"version": "1.0.0"}})
    assert verdict(game) == ["missing-script"]


@pytest.mark.parametrize("needs", [{"com.x": "1.10.0"}, {"com.y": "1.0.0"}])
def test_a_package_of_your_own_can_be_newer_than_the_lock_file(game, needs):
    cache(game, "@1.9.0", version="1.9.0")
    write(game / "Packages/mine/package.json", {"name": "com.mine", "dependencies": needs})
    depend(game.root, {}, {"com.x": {"version": "1.9.0", "depth": 1}})
    assert verdict(game) == ["unchecked"]


@pytest.mark.parametrize("junk", [None, 5, [], {"version": [], "dependencies": 3, "hash": 1}, "9" * 5000])
def test_a_damaged_entry_stops_nothing(game, junk):
    cache(game, "", version=junk, dependencies={"com.x": junk})
    depend(game.root, {"com.x": junk}, {"com.x": junk})
    assert verdict(game) in (["unchecked"], ["missing-script"])


def messages(path):
    return [finding.message for finding in ub.validate(path) if finding.name == "missing-script"]


def copy_of_graph(folder, assembly="Behaviour.Graph"):
    """Enough of the Graph package to be known by."""
    write(folder / "Task.cs", "")
    (folder / "Task.cs.meta").write_text(f"guid: {Task.script.guid}\n")
    if assembly:
        write(folder / "Graph.asmdef", {"name": assembly})


@pytest.mark.parametrize("asset", [DAMAGE, GUARD, "Assets/Trees/Sentry.asset", "Assets/Dialogs/Innkeeper.asset"])
def test_an_asset_whose_package_is_absent(project, asset):
    depend(project, {f"{BEHAVIOUR}vars": GIT, "com.unity.timeline": "1.8.7"})
    (message,) = messages(project / asset)
    assert BEHAVIOUR + ub.load(project / asset).system in message


def test_a_component_whose_package_is_absent(project):
    depend(project, {})
    assert len(messages(project / "Assets/Prefabs/Goblin.prefab")) == 1


def test_a_package_that_left_the_manifest_is_gone_though_it_is_locked_and_cached(project):
    write(project / f"Library/PackageCache/{BEHAVIOUR}graph@1111111111/package.json", {"name": f"{BEHAVIOUR}graph"})
    depend(project, {f"{BEHAVIOUR}vars": GIT}, {f"{BEHAVIOUR}graph": {"version": GIT, "hash": "1" * 40, "depth": 0}})
    assert len(messages(project / DAMAGE)) == 1


def provide(project, way):
    needs = {f"{BEHAVIOUR}graph": "0.1.0"}
    depend(project, {})
    if way == "manifest":
        depend(project, needs)
    elif way == "lock":
        depend(project, {"com.kit": "1.0.0"}, {"com.kit": {"version": "1.0.0"}, f"{BEHAVIOUR}graph": {"depth": 1}})
    elif way == "dependency":
        write(project / "Packages/kit/package.json", {"name": "com.kit", "dependencies": needs})
    elif way == "unseen":
        depend(project, {"com.fork": GIT})
    elif way == "damaged manifest":
        (project / "Packages/manifest.json").write_text("<<<<<<<")
    else:
        folder = project / {"embedded": "Packages/fork", "file": "../fork", "copied": "Assets/Plugins/Graph"}[way]
        write(folder / "package.json", {"name": "com.fork"})
        copy_of_graph(folder)
        graph = ub.load(FIXTURE / DAMAGE)
        for guid in {entry.script.guid for entry in graph.stored if "UnityBridge" not in entry.script.name}:
            if guid != Task.script.guid:
                (folder / f"{guid}.cs").touch()
                (folder / f"{guid}.cs.meta").write_text(f"guid: {guid}\n")
        depend(project, {"com.fork": "file:../../fork"} if way == "file" else {})


WAYS = ["manifest", "lock", "dependency", "unseen", "damaged manifest", "embedded", "file", "copied"]


@pytest.mark.parametrize("way", WAYS)
def test_the_ways_in_which_a_package_can_come(project, way, monkeypatch):
    provide(project, way)
    monkeypatch.chdir(project)
    assert messages(DAMAGE) == []
    shutil.rmtree("Packages/com.unity-bridge.tasks")
    for command in (["install"], ["new", "task", "One"], ["new", "task", "Two", "--asmref"]):
        assert cli(*command).exit_code == 0


def test_dialog_brings_hfsm_and_vars(project):
    depend(project, {f"{BEHAVIOUR}dialog": GIT})
    assert messages(project / GUARD) == []


def test_a_sample_class_exists_only_once_the_sample_is_imported(project):
    layer, guid = project / GUARD, hfsm.ColorState.script.guid
    layer.write_bytes(layer.read_bytes().replace(hfsm.ITimedState.script.guid.encode(), guid.encode()))
    package = project / "Packages/hfsm"
    write(package / "package.json", {"name": f"{BEHAVIOUR}hfsm"})
    write(package / "Samples~/ColorState.cs", "")
    (package / "Samples~/ColorState.cs.meta").write_text(f"guid: {guid}\n")
    (finding,) = ub.validate(layer, select=["missing-script"])
    assert "sample" in finding.help
    assert messages(shutil.copy(layer, package / "Samples~")) == []
    shutil.copytree(package / "Samples~", project / "Assets/Samples")
    assert messages(layer) == []


@pytest.mark.parametrize("command", [["install"], ["new", "task", "A"], ["new", "task", "A", "--asmref"]])
def test_no_csharp_is_written_without_the_graph_package(game, command, monkeypatch):
    depend(game.root, {f"{BEHAVIOUR}hfsm": GIT, "com.unity.timeline": "1.8.7"})
    monkeypatch.chdir(game.root)
    before, result = game.contents(), cli(*command)
    assert result.exit_code == 2 and f"{BEHAVIOUR}graph" in result.stderr and game.contents() == before


def test_a_copy_without_its_assembly_definition_cannot_be_joined(game, monkeypatch):
    depend(game.root, {})
    copy_of_graph(game / "Assets/Graph", assembly=None)
    write(game / "Assets/Mine/Mine.asmdef", {"name": "Mine"})
    monkeypatch.chdir(game.root)
    for command in (["install"], ["new", "task", "A", "--asmref"], ["new", "task", "A", "--folder", "Assets/Mine"]):
        assert cli(*command).exit_code == 2
    assert cli("new", "task", "A").exit_code == 0


BOTH = ["Behaviour.Graph", "Behaviour.Vars"]
BY_GUID = ["GUID:dc0c77aae415e4b05abdce0fb7043d7c", "GUID:cf8582daf038147c78175c90e9d8ad1a"]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("Assets/Mine/A.asmdef", {"name": "A", "references": BOTH}, ""),
        ("Assets/A.asmdef", {"versionDefines": [{"name": "x"}], "name": "A", "references": BY_GUID}, ""),
        ("Assets/Mine/A.asmref", {"reference": "Sees"}, ""),
        ("Assets/Mine/A.asmref", {"reference": f"GUID:{OLD}"}, ""),
        ("Assets/Mine/A.asmref", {"reference": BY_GUID[0]}, ""),
        ("Assets/Mine/._A.asmdef", "", ""),
        ("Assets/Mine/A.asmdef", {"name": "A"}, "Behaviour.Graph"),
        ("Assets/A.asmdef", {"name": "A", "references": ["Sees"]}, "Behaviour.Graph"),
        ("Assets/Mine/A.asmdef", {"name": "A", "references": BOTH[:1]}, "Behaviour.Vars"),
        ("Assets/Mine/A.asmref", {"reference": "Blind"}, "Behaviour.Graph"),
        ("Assets/Mine/A.asmref", {"reference": "Behaviour.HFSM"}, "Behaviour.HFSM"),
        ("Assets/Mine/A.asmdef", [], "not a valid assembly"),
    ],
)
def test_a_new_task_needs_an_assembly_that_sees_the_package(game, name, content, problem):
    game.add("Assets/Sees/S.asmdef", json.dumps({"name": "Sees", "references": BOTH}), guid=OLD)
    game.add("Assets/Blind/B.asmdef", json.dumps({"name": "Blind"}))
    write(game / name, content)
    before, result = game.contents(), cli("new", "task", "A", "--folder", game / "Assets/Mine/Tasks")
    assert result.exit_code == (2 if problem else 0) and problem in result.stderr
    assert (game.contents() == before) == bool(problem)
    assert cli("new", "task", "B", "--asmref", "--folder", game / "Assets/Mine/Listed").exit_code == (
        2 if content == [] else 0
    )


@pytest.mark.parametrize("folder", ["Packages/mine/Runtime", "Assets/StreamingAssets/Tasks"])
def test_a_folder_whose_scripts_unity_does_not_compile(game, folder):
    write(game / "Packages/mine/package.json", {"name": "com.mine"})
    result = cli("new", "task", "A", "--folder", game / folder)
    assert result.exit_code == 2 and "would not compile" in result.stderr


def test_the_fixture_has_the_json_library_that_the_packages_use_but_do_not_declare():
    assert "com.unity.nuget.newtonsoft-json" in ub.Project(FIXTURE).packages.missing


def test_the_csharp_of_a_stale_copy_is_not_held_against_a_graph(project):
    folder = shutil.move(project / "Assets/GraphTasks", project / "Library/PackageCache/com.x@1.0.0")
    write(folder / "package.json", {"name": "com.x", "version": "1.0.0"})
    (folder / "RollDice.cs").write_bytes((folder / "RollDice.cs").read_bytes().replace(b"void Sync", b"void Old"))
    for version, is_reported in (("1.0.0", True), ("2.0.0", False)):
        depend(project, {"com.x": version, f"{BEHAVIOUR}graph": GIT})
        assert bool(ub.validate(project / "Assets/Graphs/Attack.asset")) == is_reported


def test_a_deeply_nested_manifest_crashes_nothing_after_a_run_has_raised_the_recursion_limit(project):
    (project / "Packages/manifest.json").write_text("[" * 1_000_000)
    script = "import sys, unity_bridge as ub; sys.setrecursionlimit(10**6); print(*ub.Project().packages.missing)"
    done = subprocess.run([sys.executable, "-c", script], cwd=project, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Packages/manifest.json\n")
