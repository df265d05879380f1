"""Assets, prefabs and scenes load into the C# as they do in Unity."""

import os
import shutil

import pytest
from live.studio import HERE, entry, game_object, guid, reference, runs_tree, script, tree_of, unity_file, with_meta

import unity_bridge as ub
from unity_bridge.live.engines import stand_in

from dotnet import compiled
from support import cli

SWORD = f"weapon: {reference('Sword')}"
BURN = "type: {class: Burn, ns: Studio, asm: Assembly-CSharp}"
REFERENCES_BY_RID = f"""
    effects:
    - rid: 5000000000
    - rid: 5000000000
    - rid: -2
    references:
      version: 2
      RefIds:
      - rid: -2
        type: {{class: , ns: , asm: }}
      - rid: 5000000000
        {BURN}
        data:
          turns: 3
"""
REFERENCES_BY_POSITION = f"""
    effects:
    - id: 10
    - id: 10
    - id: 0
    references:
      version: 1
      00000000:
        type: {{class: , ns: , asm: }}
      0000000A:
        {BURN}
        data:
          turns: 3
"""
CURVE = """
    curve:
      m_Curve:
      - {serializedVersion: 3, time: 0, value: 0, inSlope: 0, outSlope: 4}
      - {serializedVersion: 3, time: 2, value: 4, inSlope: 0, outSlope: 0}
"""
EVENT = f"""
    {SWORD}
    onHit:
      m_PersistentCalls:
        m_Calls:
        - m_Target: {reference("Sword")}
          m_MethodName: Sharpen
          m_Mode: 3
          m_Arguments: {{m_IntArgument: 5}}
          m_CallState: 2
"""
# What the task `Fields` is to show, its saved fields, and what it then logs.
FIELDS = {
    "assets that refer to each other": ("weapon", SWORD, "Sword 25 True"),
    "callbacks": ("history", SWORD, "read25,enabled"),
    "references by rid": ("effects", REFERENCES_BY_RID, "burn3 True True"),
    "references by position": ("effects", REFERENCES_BY_POSITION, "burn3 True True"),
    "property": ("numbers", "<Level>k__BackingField: 4", "4 0 0"),
    "former name": ("numbers", "hp: 9", "0 9 0"),
    "present name first": ("numbers", "hp: 9\nhealth: 8", "0 8 0"),
    "mask": ("numbers", "mask: {serializedVersion: 2, m_Bits: 4294967294}", "0 0 -2"),
    "curve": ("curve", CURVE, "3 2"),
    "event": ("weapon", EVENT, "Sword 30 True"),
    "prefab": ("prefab", f"prefab: {reference('Orc', 12)}", "Orc(Clone) 30 [1,2] 3"),
}


@pytest.fixture
def assets(tmp_path):
    for name, damage, upgrade in (("Sword", 25, "Axe"), ("Axe", 40, "Sword")):
        fields = f"m_Name: {name}", f"damage: {damage}", f"upgrade: {reference(upgrade)}"
        unity_file(tmp_path / f"{name}.asset", script(11400000, "Weapon", *fields))
    tree_of(tmp_path, "Survey")
    unity_file(
        tmp_path / "Orc.prefab",
        game_object(10, "Orc", x=1),
        script(12, "Health", "points: 30", "scars: 0100000002000000", "weakSpot: {fileID: 21}", on=10),
        runs_tree(13, "SurveyTree", on=10),
        game_object(20, "Heel", parent=10, x=2),
    )
    return tmp_path


@pytest.mark.parametrize(("show", "fields", "message"), FIELDS.values(), ids=FIELDS)
def test_a_field(logged, assets, show, fields, message):
    assert logged(tree_of(assets, "Fields", f"show: {show}", fields)) == [message]


def test_a_referenced_asset_without_its_class_is_never_blank(logged, assets):
    unity_file(assets / "Sword.asset", script(11400000, "Gone"))
    with pytest.raises(ub.BridgeError, match=r"no class Studio\.Gone"):
        logged(tree_of(assets, "Fields", SWORD))


def instance(file_id, prefab, overrides):
    """`overrides` maps the fileID of a target, and a property path, to a value."""
    changes = [
        f"  - target: {reference(prefab, target)}\n    propertyPath: {path}\n    value: {value}\n"
        "    objectReference: {fileID: 0}\n"
        for (target, path), value in overrides.items()
    ]
    modification = "m_Modification:\n  m_TransformParent: {fileID: 0}\n  m_Modifications:\n" + "".join(changes)
    return entry("PrefabInstance", file_id, modification, f"m_SourcePrefab: {reference(prefab, 100100000)}")


def test_a_prefab_runs_with_its_other_components(logged, assets):
    assert logged(assets / "Orc.prefab") == ["Orc 30 [1,2] 3"]


def test_overrides_reach_through_nested_prefabs(logged, assets):
    chief = {(10, "m_Name"): "Chief", (12, "points"): 50, (12, "scars.Array.size"): 3, (12, "scars.Array.data[2]"): 7}
    unity_file(assets / "Chief.prefab", instance(64, "Orc", chief))
    placed = {(12 ^ 64, "points"): 60, (12 ^ 64, "scars.Array.data[0]"): 9, (11 ^ 64, "m_LocalPosition.x"): 5}
    assert logged(unity_file(assets / "Camp.unity", instance(128, "Chief", placed))) == ["Chief 60 [9,2,7] 7"]


def scene(folder, *scripts):
    """A tree that logs an empty line as it starts, beside a GameObject with these scripts."""
    tree_of(folder, "Survey")
    others = [script(30 + number, name, on=20) for number, name in enumerate(scripts)]
    objects = game_object(10, "Host"), runs_tree(12, "SurveyTree", on=10), game_object(20, "Other"), *others
    return unity_file(folder / "Level.unity", *objects)


def test_scripts_wake_in_their_execution_order_before_the_tree_starts(logged, tmp_path):
    assert logged(scene(tmp_path, "Plain", "Talker", "Early")) == [
        *("Early", "Plain", "Other Awake", "Other OnEnable", "Other Start"),
        "",
    ]


def test_the_order_in_a_scripts_meta_counts(logged, root):
    (source := root / "Assets/Plain.cs").write_text("namespace Studio { class Plain : UnityEngine.MonoBehaviour { } }")
    os.utime(with_meta(source, "MonoImporter:\n  executionOrder: -50\n"), (0, 0))
    assert logged(scene(root / "Assets", "Early", "Plain")) == ["Plain", "Early", ""]


def test_a_scenes_script_that_cannot_run_can_be_stubbed(player, tmp_path):
    run = ("run", scene(tmp_path, "Falling", "Plain"), "--csharp", "--assemblies", player)
    refused, stubbed, mistyped = (
        cli(*run),
        cli(*run, "--stub", "Falling"),
        cli(*run, "--stub", "Falling", "--stub", "X"),
    )
    assert refused.exit_code == 2 and "Studio.Falling needs" in refused.stderr
    assert stubbed.exit_code == 0 and "Plain" in stubbed.stdout
    assert "gives no result" in cli(*run, "--stub", "Falling=success").stderr
    assert mistyped.exit_code == 2 and "the stub 'X' matches nothing" in mistyped.stderr


def test_a_script_in_a_plug_in_is_found_by_its_file_id(logged, player, root):
    plug_in = compiled("Vendor", [HERE / "extra/Plugin.cs"], [stand_in(), player / "Behaviour.Tree.dll"])
    with_meta(shutil.copy(plug_in, root / "Assets/Vendor.dll"))
    path = tree_of(root / "Assets", "Vendor", "whom: you")
    # The first four bytes, little-endian, of the MD4 of "s\0\0\0VendorGreet", as OpenSSL gives it.
    text = path.read_text().replace(f"11500000, guid: {guid('Vendor')}", f"-1794252322, guid: {guid('Vendor')}")
    path.write_text(text.replace("Assembly-CSharp::Studio.Vendor", ""))
    assert logged(path) == ["hello you"]
