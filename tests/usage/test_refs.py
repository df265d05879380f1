import json
import shutil
from pathlib import Path

import pytest

import unity_bridge as ub

from support import cli

GOBLIN, ARENA, SPARE = "Assets/Prefabs/Goblin.prefab", "Assets/Scenes/Arena.unity", "Assets/Extra/Spare.asset"
HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    """The fixture, with a graph that nothing uses. Nor does anything use its variable `slot1`."""
    monkeypatch.chdir(project)
    g = ub.Graph()
    g.var("slot1", 1)
    g.start >> g.log(g.var("shown", 2))
    ub.save(g, SPARE)


def write(path, content):
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())


def component(fields):
    return f"{HEAD}--- !u!114 &1\nMonoBehaviour:\n  m_Name: Holder\n  {fields}\n"


def override(value="", reference="{fileID: 0}"):
    return f"""{HEAD}--- !u!1001 &1
PrefabInstance:
  m_Modification:
    m_Modifications:
    - target: {{fileID: 5, guid: {guid_of(GOBLIN)}, type: 3}}
      propertyPath: graph
      value: {value}
      objectReference: {reference}
  m_SourcePrefab: {{fileID: 100100000, guid: {guid_of(GOBLIN)}, type: 3}}
"""


def guid_of(path):
    return ub.Project().guid_of(path)


def line_of(use):
    return Path(use.path).read_text(encoding="utf-8").split("\n")[use.line - 1]


def brief(uses):
    return [(use.path, use.kind, use.object, use.detail) for use in uses]


def unused():
    return {(use.kind, use.object) for use in ub.refs(paths="Assets/Extra", unused=True)}


@pytest.mark.parametrize("spell", [str, lambda path: f"{path}.meta", guid_of, lambda path: Path(path).name])
def test_a_prefab_has_one_line_for_each_user(spell):
    uses = ub.refs(spell(GOBLIN))
    assert brief(uses) == [
        ("Assets/Graphs/Ambush.asset", "reference", "Spawn", "Spawn.prefab"),
        (ARENA, "reference", "Goblin Chief", "prefab instance"),
    ]
    assert all(guid_of(GOBLIN) in line_of(use) for use in uses)


def test_a_deleted_file_is_found_by_its_guid():
    guid, before = guid_of(GOBLIN), ub.refs(GOBLIN)
    Path(GOBLIN).unlink()
    Path(f"{GOBLIN}.meta").unlink()
    assert ub.refs(guid.upper()) == before != []


def test_a_bom_and_crlf_change_nothing():
    before = ub.refs(GOBLIN), ub.refs("hp"), ub.refs(unused=True)
    for path in filter(Path.is_file, Path("Assets").rglob("*")):
        write(path, b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert (ub.refs(GOBLIN), ub.refs("hp"), ub.refs(unused=True)) == before


def test_a_script_is_found_in_assets_and_in_code():
    write("Assets/Game.cs", "// RollDice\nclass Loaded : RollDice {}\nclass RollDiceTwice {}\n")
    assert [(use.path, use.kind) for use in ub.refs("RollDice")] == [
        ("Assets/Graphs/Attack.asset", "reference"),
        ("Assets/Game.cs", "code"),
    ]
    assert [use.object for use in ub.refs("Flowgraph", "Assets/Scenes")] == ["Trap", "Chest"]


def test_an_override_is_named_by_its_instance_and_property():
    write("Assets/Variant.prefab", override(reference=f"{{fileID: 11400000, guid: {guid_of(SPARE)}, type: 2}}"))
    assert brief(ub.refs(SPARE)) == [("Assets/Variant.prefab", "reference", "Goblin", "override of graph")]


def test_a_variable_is_found_in_conditions_and_actions():
    result = cli("refs", "met", "--format", "json")
    uses = json.loads(result.stdout)["uses"]
    assert [(use["kind"], use["detail"], use["certain"]) for use in uses] == [
        ("use", "Condition.value", True),
        ("variable", "Bool", True),
        ("use", "DialogActionSet.varName", True),
    ]
    assert result.exit_code == 0


def test_a_file_with_a_merge_conflict_still_gives_its_lines():
    write(
        "Assets/A.prefab", component(f"a: 1\n<<<<<<< a\n  b: {{fileID: 1, guid: {guid_of(SPARE)}}}\n=======\n>>>>>>> b")
    )
    (use,) = ub.refs(SPARE)
    assert guid_of(SPARE) in line_of(use)


def test_a_repository_that_is_only_a_package(tmp_path, monkeypatch):
    shutil.copytree("Assets", tmp_path / "package/Runtime")
    write(tmp_path / "package/package.json", "{}")
    monkeypatch.chdir(tmp_path / "package")
    assert [use.path for use in ub.refs("RollDice")] == ["Runtime/Graphs/Attack.asset"]
    assert cli("refs", "--unused").exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nothing"], "no file, script or variable"), (["Assets/Prefabs/Goblin"], "'Goblin.prefab'?"), ([], "--unused")],
)
def test_what_is_not_there_is_an_error(arguments, message):
    result = cli("refs", *arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_what_nothing_uses_is_listed():
    write("Assets/A.prefab", component("slot1: 3"))
    write("Assets/A.cs", "class A { int slot1; }")
    assert unused() == {("asset", "Spare"), ("variable", "slot1")}
    assert cli("refs", "--unused").exit_code == 1
    assert cli("refs", "--unused", "Assets/Graphs/Damage.asset").exit_code == 0


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("Assets/A.unity", lambda guid: component(f"graph: {{fileID: 11400000, guid: {guid},\n    type: 2}}")),
        ("Assets/A.prefab", lambda guid: override(reference=f"{{fileID: 11400000, guid: {guid}, type: 2}}")),
        ("Assets/A.prefab", lambda guid: component(f"graph:\n    m_AssetGUID: {guid}")),
        ("Assets/Group.asset", lambda guid: component(f"m_SerializeEntries:\n  - m_GUID: {guid}")),
        ("Assets/Group.asset", lambda _: component(f"m_SerializeEntries:\n  - m_GUID: {guid_of('Assets/Extra')}")),
        ("ProjectSettings/A.asset", lambda guid: component(f"preloadedAssets:\n  - {{fileID: 1, guid: {guid}}}")),
        ("Assets/A.cs.meta", lambda guid: f"guid: {'a' * 32}\ndefaultReferences:\n- a: {{fileID: 1, guid: {guid}}}\n"),
        ("Assets/Extra.meta", lambda _: f"guid: {'a' * 32}\nDefaultImporter:\n  assetBundleName: extra\n"),
        ("Assets/A.cs", lambda _: f'class A {{ object a = LoadAssetAtPath("{SPARE}"); }}'),
        ("Assets/A.cs", lambda _: 'class A { object a = bundle.LoadAsset("Spare"); }'.encode("utf-16")),
        ("Assets/A.json", lambda _: json.dumps({"graph": SPARE})),
        ("Assets/A.unity", lambda guid: bytes(20) + bytes.fromhex(guid[::-1])[::-1]),
    ],
)
def test_an_asset_that_may_be_loaded_is_not_unused_and_refs_says_why(path, content):
    write(path, content(guid_of(SPARE)))
    assert unused() == {("variable", "slot1")}
    assert len(ub.refs(SPARE)) == 1


def test_an_asset_in_resources_is_not_unused():
    Path("Assets/Extra/Resources/Deep").mkdir(parents=True)
    for path in (SPARE, f"{SPARE}.meta"):
        shutil.move(path, "Assets/Extra/Resources/Deep")
    assert unused() == {("variable", "slot1")}
    assert [use.detail for use in ub.refs("Spare.asset")] == ["it is in a Resources folder"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("Assets/A.cs", 'class A { void B() { c.SetInt("slot1", 1); } }'),
        ("Assets/A.cs", 'class A { string b = $"got {c.GetInt("slot1")}"; }'),
        ("Assets/A.cs", 'class A { int B(int i) => c.GetInt("slot" + i); }'),
        ("Assets/A.cs", 'class A { int B(int i) => c.GetInt($"slot{i}"); }'),
        ("Assets/A.cs", "class A { int B() => c.GetInt(nameof(slot1)); }"),
        ("Assets/A.cs", "enum Slots {\n slot0,\n slot1\n}"),
        ("Assets/A.unity", component("m_StringArgument: slot1")),
        ("Assets/A.unity", component('text: "You have\\n{slot1} left"')),
        ("Assets/A.unity", component("command: 'slot1: 3'")),
        ("Assets/A.prefab", lambda: override(value="slot1")),
        ("Assets/A.csv", "name;value\nslot1;3"),
        ("Assets/A.dll", b"MZ\0\0\x0b" + "slot1".encode("utf-16-le")),
        ("Assets/A.unity", bytes(20) + b"\5\0\0\0slot1"),
    ],
)
def test_a_variable_that_may_be_named_is_not_unused(path, content):
    write(path, content() if callable(content) else content)
    assert unused() == {("asset", "Spare")}


def test_a_variable_that_another_file_refers_to_is_not_unused():
    file_id = ub.load(SPARE).variable("slot1").file_id
    write("Assets/A.prefab", component(f"value: {{fileID: {file_id}, guid: {guid_of(SPARE)}, type: 2}}"))
    assert unused() == set()


def test_a_use_of_a_namesake_in_another_asset_does_not_count():
    g = ub.Graph()
    g.start >> g.log(g.var("slot1", 2))
    ub.save(g, "Assets/Other.asset")
    assert ("variable", "slot1") in unused()


def test_nothing_is_called_unused_while_a_scene_cannot_be_read():
    write(ARENA, "version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(ub.BridgeError, match="git lfs pull"):
        unused()
    assert [(use.path, use.kind) for use in ub.refs(SPARE)] == [(ARENA, "unread")]


@pytest.mark.parametrize(("typed", "meant"), [("seesPlayr", "seesPlayer"), ("rolldice", "RollDice")])
def test_a_misspelt_name_gets_a_suggestion(typed, meant):
    assert f"help: did you mean {meant!r}?" in cli("refs", typed).stderr


def test_a_use_in_no_object_has_null_there():
    write("Assets/A.cs", 'class A { string name = "slot1"; }')
    uses = json.loads(cli("refs", "slot1", "--format", "json").stdout)["uses"]
    assert [use["object"] for use in uses] == ["slot1", None]
