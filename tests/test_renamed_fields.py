"""A user's class whose fields are no longer those that the file was saved with."""

import pytest

import unity_bridge as ub
from pyruntime import tree
from pyruntime.schema import Struct
from unity_bridge.project.meta import meta_bytes

from support import changed_lines

GUID = "5f0e3c1d9a7b4c2e8d6f1a3b5c7e9d12"
CSHARP = "using UnityEngine;\npublic class Dig : Behaviours.BT.Task { %s public float digDepth = 1; }"


class Dig(tree.Task, guid=GUID):
    dig_depth: float = 1.0

    def update(self, run, dt):
        run.log(f"{self.dig_depth:g}")
        return tree.SUCCESS


def saved_as(key, path):
    ub.save(ub.Tree("Miner", Dig(dig_depth=2)), path)
    path.write_bytes(path.read_bytes().replace(b"digDepth", key.encode()))
    return path


def add_csharp(project, attribute=""):
    (project / "Assets/Dig.cs").write_text(CSHARP % attribute, encoding="utf-8")
    (project / "Assets/Dig.cs.meta").write_bytes(meta_bytes("Dig.cs", GUID))


def first_logged(path):
    return ub.run(path, ["run for 2 frames"]).log[0].message


def test_a_near_miss_does_not_run_on_its_default(tmp_path):
    with pytest.raises(ub.BridgeError, match=r"Dig has the field 'digDepth', but the file has 'm_DigDepth'"):
        ub.run(saved_as("m_DigDepth", tmp_path / "Miner.asset"))


def test_a_field_that_was_renamed_in_the_csharp_too_gets_its_default(project):
    path = saved_as("digDepths", project / "Assets/Miner.asset")
    add_csharp(project)
    assert first_logged(path) == "1"


def test_a_former_name_is_read_and_edited_in_place(project):
    path = saved_as("metres", project / "Assets/Miner.asset")
    add_csharp(project, '[FormerlySerializedAs("feet"), Serialization.FormerlySerializedAs("metres")]')
    before, model = path.read_bytes(), ub.load(path)
    assert first_logged(path) == "2"
    ub.save(model, project / "Miner.json")
    ub.save(ub.load(project / "Miner.json"), project / "Assets/Copy/Miner.asset")
    assert (project / "Assets/Copy/Miner.asset").read_bytes() == before
    model.root.task.dig_depth = 3
    ub.save(model, path)
    assert changed_lines(before, path.read_bytes()) == (["  metres: 2"], ["  metres: 3"])


def test_a_numbered_sibling_is_no_near_miss(tmp_path):
    assert first_logged(saved_as("digDepth2", tmp_path / "Miner.asset")) == "1"


class Drop(Struct):
    item_count: int = 1


class Loot(tree.Task, guid=GUID[::-1]):
    drops: list[Drop]

    def update(self, run, dt):
        run.log(str([drop.item_count for drop in self.drops]))
        return tree.SUCCESS


def loot_saved_as(key, path):
    ub.save(ub.Tree("Miner", Loot(drops=[Drop(2), Drop(5)])), path)
    path.write_bytes(path.read_bytes().replace(b"itemCount", key.encode()))
    return path


def test_a_former_name_is_followed_inside_a_struct(project):
    path = loot_saved_as("amount", project / "Assets/Miner.asset")
    (project / "Assets/Loot.cs").write_text(
        "public class Loot : Behaviours.BT.Task { public List<Drop> drops; }\n"
        '[Serializable] public struct Drop { [FormerlySerializedAs("amount")] public int itemCount; }',
        encoding="utf-8",
    )
    (project / "Assets/Loot.cs.meta").write_bytes(meta_bytes("Loot.cs", GUID[::-1]))
    before, model = path.read_bytes(), ub.load(path)
    assert first_logged(path) == "[2, 5]"
    model.root.task.drops[1].item_count = 6
    ub.save(model, path)
    assert changed_lines(before, path.read_bytes()) == (["  - amount: 5"], ["  - amount: 6"])


def test_a_near_miss_inside_a_struct_does_not_run_on_its_default(tmp_path):
    with pytest.raises(ub.BridgeError, match=r"Drop has the field 'itemCount', but the file has 'm_ItemCount'"):
        ub.run(loot_saved_as("m_ItemCount", tmp_path / "Miner.asset"))
