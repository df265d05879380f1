"""One side removes an object from a prefab instance, and the other works on something that goes with it."""

import pytest
from changes.merging import clean, disputed
from changes.test_merge_scenes import GUID, HEAD, scene

ARM, HAND, LEG = 2, 3, 4  # GameObjects of the prefab. The hand is under the arm, and n has the transform n + 100.


@pytest.fixture
def path(project):
    (project / "Assets/Orc.prefab").write_bytes(scene({0: [1], 1: [ARM, LEG], ARM: [HAND]}))
    (project / "Assets/Orc.prefab.meta").write_text(f"fileFormatVersion: 2\n{GUID}\n", encoding="utf-8")
    return project / "Assets/Cave.unity"


def cave(moved=(), removed=(), aim=0, speed=1, listing="m_RemovedGameObjects"):
    """A scene with an instance of the prefab, and a script that may aim at one of its transforms."""

    def source(id):
        return f"{{fileID: {id}, {GUID}, type: 3}}"

    def items(texts):
        return "".join(f"\n    - {text}" for text in texts) or " []"

    override = "target: {}\n      propertyPath: m_LocalScale.x\n      value: 2\n      objectReference: {{fileID: 0}}"
    stripped = (
        f"--- !u!4 &{aim + 500} stripped\nTransform:\n  m_CorrespondingSourceObject: {source(aim + 100)}\n"
        "  m_PrefabInstance: {fileID: 10}\n"
    )
    return (
        f"{HEAD}--- !u!1001 &10\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: 0}}\n"
        f"    m_Modifications:{items(override.format(source(id + 100)) for id in moved)}\n"
        f"    {listing}:{items(map(source, removed))}\n  m_SourcePrefab: {source(100100000)}\n"
        f"--- !u!114 &20\nMonoBehaviour:\n  m_Name: Turret\n  speed: {speed}\n  aim: {{fileID: {aim and aim + 500}}}\n"
        f"{stripped if aim else ''}"
    ).encode()


@pytest.mark.parametrize("inside", [ARM, HAND])
def test_an_override_inside_a_removed_game_object_conflicts(path, inside):
    _, *taken = disputed(cave(), cave([1], removed=[ARM]), cave([inside, LEG]), path=path)
    assert taken == [cave([1, LEG], removed=[ARM]), cave([1, inside, LEG])]


@pytest.mark.parametrize("inside", [ARM, HAND])
def test_a_new_link_into_a_removed_game_object_conflicts(path, inside):
    sides = cave(removed=[ARM]), cave(aim=inside)
    assert disputed(cave(), *sides, path=path)[1:] == sides
    assert disputed(cave(), *sides[::-1], path=path)[1:] == sides[::-1]


def test_a_new_link_to_a_removed_component_conflicts(path):
    base, *sides = (cave(listing="m_RemovedComponents", **edit) for edit in ({}, {"removed": [103]}, {"aim": HAND}))
    assert list(disputed(base, *sides, path=path)[1:]) == sides


def test_work_elsewhere_in_the_instance_merges(path):
    merged = clean(cave([HAND]), cave(removed=[ARM]), cave([1, HAND, LEG], aim=LEG), path=path)
    assert merged == cave([1, LEG], removed=[ARM], aim=LEG)


def test_without_the_prefab_any_override_may_be_inside():
    assert disputed(cave(), cave(removed=[ARM]), cave([LEG]))[1:] == (cave(removed=[ARM]), cave([LEG]))
    assert clean(cave(), cave(removed=[ARM]), cave(speed=2)) == cave(removed=[ARM], speed=2)
