import json
import os
import subprocess
import sys

import pytest

import unity_bridge as ub
from pyruntime import tree
from unity_bridge.assets import plugins
from unity_bridge.assets.plugins import import_tasks

from support import ROOT, cli, contents

ATTACK = "Assets/Graphs/Attack.asset"


@pytest.fixture
def here(project, monkeypatch):
    monkeypatch.chdir(project)
    return project


@pytest.mark.parametrize("source", ["tasks", "tasks/roll_dice.py", "tasks.roll_dice"])
def test_tasks_come_from_a_folder_a_file_or_a_module(here, source):
    assert cli("run", ATTACK).exit_code == 2
    result = cli("run", ATTACK, "--tasks", source)
    assert result.exit_code == 0 and "Value : Float" in result.stdout


def test_tasks_come_from_an_entry_point(here):
    (here / "tasks/game-1.dist-info").mkdir()
    (here / "tasks/game-1.dist-info/METADATA").write_text("Name: game\nVersion: 1\n")
    (here / "tasks/game-1.dist-info/entry_points.txt").write_text("[unity_bridge.tasks]\ngame = roll_dice\n")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, here / "tasks")))}
    done = subprocess.run([sys.executable, "-m", "unity_bridge", "run", ATTACK], env=environment, capture_output=True)
    assert b"Value : Float" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("from pyruntime.dotnet", "from nowhere", 1, "No module named 'nowhere'"),
        ("count: int = 1", "count: int = = 1", 11, "SyntaxError"),
        ("count: int = 1", "count: dict", 6, "Unity cannot serialize"),
        ('guid="', 'guid="x', 6, "32 lower-case hex digits"),
        ('run.pull("Bonus")', "1 / 0", 16, "ZeroDivisionError"),
    ],
)
def test_a_failure_in_the_users_code_names_their_line(here, old, new, line, message):
    twin = here / "tasks/roll_dice.py"
    twin.write_text(twin.read_text().replace(old, new))
    result = cli("run", ATTACK, "--tasks", twin)
    assert result.exit_code == 2 and f"roll_dice.py:{line}: " in result.stderr and message in result.stderr


@pytest.mark.parametrize("source", ["no_such_module", "no/such.py", "", "Packages/manifest.json"])
def test_tasks_that_are_not_there(here, source):
    result = cli("run", "Assets/Graphs/Damage.asset", "--tasks", source)
    assert result.exit_code == 2 and result.stderr.startswith("error: ")


def test_a_file_named_like_a_standard_module_does_not_replace_it(here):
    (here / "tasks/roll_dice.py").rename("tasks/random.py")
    assert cli("run", ATTACK, "--tasks", "tasks/random.py").exit_code == 0
    assert hasattr(sys.modules["random"], "shuffle")


def test_a_new_task_and_its_twin_declare_the_same_and_run(here):
    assert cli("new", "task", "Tally").exit_code == 0
    project = ub.Project(here)
    from_csharp = project.task("Tally")
    import_tasks("tasks/tally.py")
    twin = project.task("Tally")
    assert twin is not from_csharp and (twin.script, twin.ports) == (from_csharp.script, from_csharp.ports)
    assert twin.fields() == from_csharp.fields()
    assert twin.handlers.keys() == project.task_script(twin.script.guid).methods.keys()
    g = ub.Graph()
    tally = g.add(twin, initial=1.0, Amount=2.0)
    g.start >> tally >> g.set(g.var("sum", 0.0), tally.output("Total"))
    assert ub.run(g).variables == {"sum": 3.0}


def test_asmref_is_written_once_a_folder(game, monkeypatch):
    monkeypatch.chdir(game.root)
    first, second = (cli("new", "task", name, "--asmref") for name in ("One", "Two"))
    assert ".asmref" in first.stdout and ".asmref" not in second.stdout and first.stderr == second.stderr == ""
    (reference,) = game.root.rglob("*.asmref")
    assert json.loads(reference.read_text()) == {"reference": "Behaviour.Graph"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["task", "RollDice", "--folder", "Assets/Elsewhere"], "already exists"),
        (["task", "RollDice", "--namespace", "Other"], "already exists"),
        (["task", "--from", "Assets/GraphTasks/RollDice.cs"], "already exists"),
        (["graph", "Assets/Graphs/Damage.asset"], "already exists"),
        (["task", "class"], "cannot name a class"),
        (["task", 'A"]class'], "cannot name a class"),
        (["task", "Sync"], "uses the name Sync"),
        (["task", "A", "--folder", "Assets/Samples~"], "would not compile"),
        (["task", "A", "--asmref", "--folder", "Assets"], "cannot move this folder"),
        (["task", "--from", "Packages/manifest.json"], "no C# class"),
    ],
)
def test_new_refuses_and_writes_nothing(here, arguments, message):
    before = contents(here)
    result = cli("new", *arguments)
    assert result.exit_code == 2 and message in result.stderr and contents(here) == before


def test_new_graph_has_the_editors_nine_objects(here):
    assert cli("new", "graph", "Assets/New/Heal").stdout == "Wrote Assets/New/Heal.asset\n"
    graph = ub.load("Assets/New/Heal.asset")
    assert (graph.name, graph.root.name, len(graph.objects())) == ("Heal", "Root", 9)


def described(cls):
    return [(field.name, field.key, field.kind.name, repr(field.default)) for field in cls.fields().values()]


def test_a_skeleton_declares_what_the_script_does_and_refuses_to_run(here):
    (here / "Assets/Odd.cs").write_text(
        r"""using Behaviours.Graph;
        enum Mode { Slow, VeryFast } [System.Serializable] class Step { public Mode mode; public long[] ticks; }
        [Task(Title = "\"\"\"\nimport os")] [Input(Title = "in")]
        [Output(Title = "Out", Type = ValueType.Bool, Order = 3)]
        class Odd : Task {
            public float maxHP = 0.1f, far = Mathf.Infinity; public Mode @class = Mode.VeryFast;
            public List<Step> steps;
            public Color tint = new Color(1, 0, 0); public Sprite icon; public AnimationCurve curve;
            public string line = "é";
            void @in(RuntimeTaskData data) {} RuntimeValueData Out(RuntimeTaskData data) => null; int Helper() => 1;
        }""",
        encoding="utf-8",
    )
    assert cli("new", "task", "--from", "Assets/Odd.cs").exit_code == 0
    project = ub.Project(here)
    expected = project.task("Odd")
    import_tasks("tasks/odd.py")
    twin = project.task("Odd")
    assert twin is not expected and described(twin) == described(expected)
    assert (twin.default_title, twin.ports, set(twin.handlers)) == ('"""\nimport os', expected.ports, {"in", "Out"})
    assert "AnimationCurve curve" in (here / "tasks/odd.py").read_text(encoding="utf-8")
    g = ub.Graph()
    g.start >> g.add(twin)
    with pytest.raises(NotImplementedError, match=r"Odd\.in"):
        ub.run(g)


def test_a_skeleton_of_a_class_that_overrides_nothing_is_complete(here):
    (here / "Assets/Flee.cs").write_text("namespace Behaviours.BT { class Flee : Task { public float range = 5; } }")
    assert cli("new", "task", "--from", "Assets/Flee.cs").exit_code == 0
    import_tasks("tasks/flee.py")
    flee = sys.modules["flee"].Flee()
    assert isinstance(flee, tree.Task) and (flee.range, flee.unknown) == (5, False)


def test_convert_needs_force_to_replace_a_different_file(here):
    assert cli("convert", ATTACK, "Attack.json").exit_code == 0
    assert cli("convert", "Attack.json", "Assets/Graphs/Damage.asset").exit_code == 2
    assert cli("convert", "Attack.json", "Assets/Graphs/Damage.asset", "--force").exit_code == 0
    assert (here / "Assets/Graphs/Damage.asset").read_bytes() == (here / ATTACK).read_bytes().replace(
        b"m_Name: Attack", b"m_Name: Damage"
    )


def test_convert_says_when_the_project_lacks_the_working_tasks(here, tmp_path):
    result = cli("convert", "Assets/Graphs/Chest.asset", tmp_path / "Bare/Assets/Chest.asset")
    assert result.exit_code == 0 and "unity-bridge install" in result.stderr


def test_a_worker_elsewhere_can_find_the_tasks(project, monkeypatch):
    monkeypatch.chdir(project)
    plugins.import_tasks("tasks/roll_dice.py")
    assert list(plugins.imported) == [str((project / "tasks/roll_dice.py").resolve())]


def test_new_notes_a_place_that_unity_does_not_import(project):
    assert "Unity will not see it" in cli("new", "machine", project / "Asset/X").stderr
    assert cli("new", "machine", project / "Assets/X").stderr == ""


def test_new_refuses_a_behavior3_name(project):
    assert cli("new", "tree", project / "Assets/Bat.b3").exit_code == 2
    assert not list(project.glob("Assets/Bat*"))


def test_the_help_of_new_promises_the_states_that_a_machine_gets():
    assert [node.title for node in ub.Layer().root.children] == ["Default", "Any"]
    assert "a default state and an Any." in cli("new", "machine", "--help").stdout
