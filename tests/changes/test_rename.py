import json
from pathlib import Path

import pytest

import unity_bridge as ub
from unity_bridge import files

from support import cli, contents

DAMAGE, ATTACK, SCRIPT = "Assets/Graphs/Damage.asset", "Assets/Graphs/Attack.asset", "Assets/GraphTasks/RollDice.cs"
VOLLEY = "Assets/Graphs/Volley.asset"  # It has `hp` too, and is written after Damage.


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), encoding="utf-8", newline="")


@pytest.mark.parametrize("new", ["renamed", "true", "007", "größe: #1", "体力"])
@pytest.mark.parametrize(
    "path", [DAMAGE, "Assets/Machines/Guard.asset", "Assets/Trees/Sentry.asset", "Assets/Dialogs/Innkeeper.asset"]
)
def test_it_agrees_with_the_builder_and_can_be_undone(path, new, project):
    before = contents(project)
    for old in [value.name for value in ub.load(path).values]:
        model = ub.load(path)
        model.rename_var(old, new)
        ub.rename(old, new, path)
        assert ub.show(path) == ub.show(model)
        ub.rename(new, old, path)
        assert contents(project) == before


def test_a_run_gives_the_same_under_the_new_name():
    before = ub.run(DAMAGE)
    result = cli("rename", "hp", "health", "Assets", "--format", "json")
    after = ub.run(DAMAGE)
    assert (result.exit_code, after.log, after.variables["health"]) == (0, before.log, before.variables["hp"])
    assert {DAMAGE, VOLLEY} == set(json.loads(result.stdout)["written"])
    assert ub.refs("health") and not any(b" hp\n" in data for data in contents(Path("Assets/Graphs")).values())


def test_a_bom_and_crlf_are_kept():
    before = b"\xef\xbb\xbf" + Path(DAMAGE).read_bytes().replace(b"\n", b"\r\n")
    Path(DAMAGE).write_bytes(before)
    ub.rename("hp", "health", DAMAGE)
    assert Path(DAMAGE).read_bytes() == before.replace(b": hp\r", b": health\r")


def test_diff_writes_nothing(project):
    before = contents(project)
    result = cli("rename", "hp", "health", DAMAGE, "--diff")
    assert (result.exit_code, contents(project)) == (1, before)
    assert "-  m_Name: hp\n+  m_Name: health\n" in result.stdout


def test_other_strings_are_listed_and_left():
    Path("Assets/Hud.cs").write_text('class Hud {\n  float Read() => graph.GetFloat("hp") + hp + Get("hp2");\n}')
    edit("Assets/Scenes/Arena.unity", "m_Name: Trap", "m_Name: hp")
    left = ub.rename("hp", "health", DAMAGE).left
    assert [(use.path, use.kind) for use in left] == [
        ("Assets/Hud.cs", "code"),
        ("Assets/Scenes/Arena.unity", "string"),
    ]
    assert left[0].line == 2 and "m_Name: hp" in Path(left[1].path).read_text()


@pytest.mark.parametrize(
    ("field", "body", "is_renamed"),
    [
        ("stat", 'data.runtimeGraph.findRuntimeValue(stat); Debug.Log($"{stat}");', True),
        ("stat", "var graph = data.runtimeGraph; graph.findRuntimeValue(this.stat);", True),
        ("stat", "other.runtimeGraph.findRuntimeValue(stat);", False),
        ("stat", "var graph = data.runtimeGraph; graph = other; graph.findRuntimeValue(stat);", False),
        ("stat", "data.runtimeGraph.findRuntimeValue(stat); animator.SetFloat(stat, 1);", False),
        ("stat", 'data.runtimeGraph.findRuntimeValue(stat + "Max");', False),
        ("stat", 'var stat = "armour"; data.runtimeGraph.findRuntimeValue(stat);', False),
        ("stat", "} class Data : RuntimeTaskData {} void B(Data d) { d.runtimeGraph.findRuntimeValue(stat);", True),
        ("stat", "} void B(Enemy d) { d.runtimeGraph.findRuntimeValue(stat);", False),
        ("stat", "", False),
        ("valueId", "Helper.Read(data, valueId);", True),
        ("valueId", "PlayerPrefs.GetFloat(valueId);", False),
    ],
)
def test_a_custom_field_is_renamed_only_where_it_is_certain(field, body, is_renamed):
    Path(SCRIPT).write_text(
        f"class RollDice : Task {{ public string {field}; void Go(RuntimeTaskData data) {{ {body} }} }}"
    )
    edit(ATTACK, "  sides:", f"  {field}: strength\n  sides:")
    result = ub.rename("strength", "might", ATTACK)
    (roll,) = (entry.fields for entry in ub.UnityFile.load(ATTACK) if "sides" in entry.fields)
    assert roll[field] == ("might" if is_renamed else "strength")
    assert f"RollDice.{field}" in [use.detail for use in (result.renamed if is_renamed else result.left)]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: edit(DAMAGE, "m_Name: power", "m_Name: health"), "already a variable 'health'"),
        (lambda: edit(DAMAGE, "  valueId: hp\n", "<<<<<<< a\n  valueId: hp\n=======\n>>>>>>> b\n"), "conflict"),
        (lambda: edit(DAMAGE, "  values:\n", f"  values:\n  - {{fileID: 5, guid: {'a' * 32}, type: 2}}\n"), "another"),
        (lambda: Path(DAMAGE).write_text("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"),
        (lambda: Path(VOLLEY).chmod(0o444), f"{VOLLEY}: the file is read-only"),
    ],
)
def test_one_file_that_cannot_be_renamed_stops_all(spoil, message, project):
    spoil()
    before = contents(project)
    result = cli("rename", "hp", "health", "Assets")
    assert (result.exit_code, contents(project)) == (2, before)
    assert "Assets/Graphs/" in result.stderr and message in result.stderr


def test_an_edit_made_meanwhile_is_not_lost(monkeypatch):
    def edit_then_lock(*paths, locked=files.locked):
        edit(DAMAGE, "m_Name: power", "m_Name: force")
        return locked(*paths)

    monkeypatch.setattr(files, "locked", edit_then_lock)
    with pytest.raises(ub.BridgeError, match="changed during the rename"):
        ub.rename("hp", "health", "Assets")
    assert ub.load(DAMAGE).find_variable("force") and ub.load(VOLLEY).find_variable("hp")


@pytest.mark.parametrize(
    "arguments",
    [
        ("hp", "hp", "Assets"),
        ("hp", "", "Assets"),
        ("hp", "a\nb", "Assets"),
        ("HP", "x", "Assets"),
        ("hp", "x"),
        ("hp", "x", "No"),
    ],
)
def test_bad_arguments_change_nothing(arguments, project):
    before = contents(project)
    assert (cli("rename", *arguments).exit_code, contents(project)) == (2, before)


def test_scenarios_recordings_and_python_with_the_old_name_are_listed():
    texts = {
        "scenarios/low.yaml": "- run for 1 s\n- set hp to 5\n- set hpMax to 5\n",
        "Recordings/Damage.expected.json": '{"set": {"hp": 1},\n"values": {"hp": 1}}',
        "tests/test_hit.py": "outcome.assert_variables(hp=25)\n",
        "venv/pyvenv.cfg": "",
        "venv/lib/other.py": "hp = 1\n",
        "Library/cached.yaml": "hp: 1\n",
    }
    for path, text in texts.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    left = [use[:3] for use in ub.rename("hp", "health", DAMAGE).left if use.path in texts]
    assert left == [
        ("Recordings/Damage.expected.json", 1, "string"),
        ("scenarios/low.yaml", 2, "string"),
        ("tests/test_hit.py", 1, "code"),
    ]


def test_the_summary_counts_uses_and_not_lines():
    said = cli("rename", "seesPlayer", "sees", "Assets/Machines/Guard.asset").stdout
    uses = sum(use.kind == "use" for use in ub.refs("sees"))
    assert f"Renamed 'seesPlayer' to 'sees' in 1 file, where it has {uses} uses." in said


def test_a_misspelt_name_gets_a_suggestion():
    assert "help: did you mean 'seesPlayer'?" in cli("rename", "seesPlayr", "sees", "Assets").stderr
