"""A user's own class is declared as the built-in ones are, and needs nothing else to be read and written."""

import math

import pytest

import unity_bridge as ub
from pyruntime.dotnet import CSharpEnum
from pyruntime.schema import Asset, AssetRef, Color, Double, Long, Serialized, Struct, field, snapshot

from support import changed_lines


class Rarity(CSharpEnum):
    COMMON = 0
    VERY_RARE = 5


class Item(Serialized, guid="5e1f00000000000000000000000000a1", hidden=True):
    weight: float = 1.5


class Drop(Struct):
    item: Item | None
    chance: float


class LootTable(Asset, guid="5e1f00000000000000000000000000a2"):
    max_count: int = 3
    folded: bool = field(True, key="_editorFoldout")
    rarity: Rarity
    rarities: list[Rarity]
    flags: list[bool]
    weights: list[float]
    seed: Long
    precise: Double
    tint: Color
    icon: AssetRef | None
    drops: list[Drop]


def table():
    return LootTable(
        name="Loot",
        rarity=7,
        rarities=[Rarity.VERY_RARE],
        flags=[True, False],
        weights=[0.1, 2],
        seed=2**40,
        precise=1 / 3,
        icon=AssetRef("ab" * 16, 2800000),
        drops=[Drop(Item(name="Sword"), 0.25)],
    )


def saved(asset, path):
    ub.save(asset, path)
    return path.read_bytes()


def test_every_kind_of_field_is_written_as_unity_writes_it_and_read_back(tmp_path):
    text = saved(table(), tmp_path / "Loot.asset").decode()
    loaded = ub.load(tmp_path / "Loot.asset")
    assert f"""
  maxCount: 3
  _editorFoldout: 1
  rarity: 7
  rarities: 05000000
  flags: 0100
  weights:
  - 0.1
  - 2
  seed: 1099511627776
  precise: 0.3333333333333333
  tint: {{r: 0, g: 0, b: 0, a: 0}}
  icon: {{fileID: 2800000, guid: {"ab" * 16}, type: 3}}
  drops:
  - item: {{fileID: {loaded.drops[0].item.file_id}}}
    chance: 0.25
""" in text  # fmt: skip
    assert (loaded.rarity.label, loaded.rarities[0].label, loaded.flags) == ("7", "VeryRare", [True, False])
    assert (loaded.precise, loaded.drops[0].item.name, loaded.drops[0].item.weight) == (1 / 3, "Sword", 1.5)


def test_the_same_model_gives_the_same_bytes(tmp_path):
    assert saved(table(), tmp_path / "a.asset") == saved(table(), tmp_path / "b.asset")


@pytest.fixture
def resaved(tmp_path):
    """Loads the table with its text changed, applies an edit, and gives the lines that the save changed."""

    def resave(old, new, edit):
        path = tmp_path / "Loot.asset"
        before = saved(table(), path).replace(old.encode(), new.encode())
        path.write_bytes(before)
        edit(loaded := ub.load(path))
        return changed_lines(before, saved(loaded, path))

    return resave


def test_other_items_keep_their_spelling(resaved):
    assert resaved("- 0.1", "- .100000001", lambda loot: loot.weights.insert(0, math.inf)) == ([], ["  - Infinity"])


def test_an_unknown_key_stays_with_its_struct(resaved):
    edit = lambda loot: loot.drops.insert(0, Drop())  # noqa: E731
    assert resaved("chance: 0.25", "chance: 0.25\n    extra: 1", edit) == (
        [],
        ["  - item: {fileID: 0}", "    chance: 0"],
    )


def test_an_absent_field_is_written_in_its_place_once_it_is_set(resaved):
    assert resaved("  maxCount: 3\n", "", lambda loot: setattr(loot, "max_count", 4)) == ([], ["  maxCount: 4"])


def test_an_object_stays_until_it_is_destroyed(tmp_path):
    saved(loot := table(), path := tmp_path / "Loot.asset")
    sword = loot.drops[0].item
    loot.drops[0].item = None
    assert b"Sword" in saved(loot, path)
    loot.drops[0].item = sword
    loot.destroy(sword)
    assert b"Sword" not in saved(loot, path)
    assert b"- item: {fileID: 0}" in saved(loot, path)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("max_count", 2**31, "32-bit integer"),
        ("max_count", 1.5, "32-bit integer"),
        ("weights", ["x"], "a number"),
        ("drops", [Item()], "a Drop"),
        ("maxcount", 1, "did you mean 'max_count'"),
    ],
)
def test_a_wrong_assignment_fails_where_it_is_made(name, value, message):
    with pytest.raises(ub.BridgeError, match=message):
        setattr(table(), name, value)


def test_floats_are_rounded_as_the_field_rounds_them_even_when_appended():
    loot = table()
    loot.weights.append(0.1)
    assert snapshot(loot, lambda *_: None, "error", None, None).weights[2] == loot.weights[0] != 0.1


def test_a_bad_value_in_a_file_is_an_error_at_its_line(tmp_path):
    text = saved(table(), path := tmp_path / "Loot.asset").decode()
    path.write_text(text.replace("maxCount: 3", "maxCount: many"))
    with pytest.raises(ub.BridgeError, match="maxCount: expected a whole number") as raised:
        ub.load(path)
    assert text.split("\n")[raised.value.line - 1] == "  maxCount: 3"


def test_two_classes_cannot_share_a_guid():
    with pytest.raises(ub.BridgeError, match="has the GUID of"):

        class Other(Serialized, guid=Item.script.guid):
            pass


def test_a_class_in_a_message_has_the_right_article():
    with pytest.raises(ub.BridgeError, match="expected an Item or None"):
        Drop(item=3)
