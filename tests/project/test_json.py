import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.graph import Task
from pyruntime.schema import Double, Long
from unity_bridge.assets.writer import write_asset
from unity_bridge.storage import model_json
from unity_bridge.storage.io import from_bytes

from support import FIXTURE, SHARED, case_folder, changed_lines, expected, recorded_cases

DAMAGE = (FIXTURE / "Assets/Graphs/Damage.asset").read_bytes()
ASSETS = [
    path for system in ("graph", "hfsm", "tree", "dialog") for path in sorted(case_folder(system).glob("*.asset"))
]
ASSETS += sorted([*(SHARED / "corpus/ecosystem").rglob("*.asset"), *(FIXTURE / "Assets").rglob("*.asset")])
ODD = {
    "crlf": DAMAGE.replace(b"\n", b"\r\n"),
    "mixed endings": DAMAGE.replace(b"\n", b"\r\n", 30),
    "bom": b"\xef\xbb\xbf" + DAMAGE,
    "no final newline": DAMAGE[:-1],
    "stripped spaces": DAMAGE.replace(b" \n", b"\n"),
    "no directives": DAMAGE[DAMAGE.index(b"---") :],
    "old floats": DAMAGE.replace(b"fValue: 100", b"fValue: 1.00000000e+02"),
    "absent field": DAMAGE.replace(b"  bValue: 0\n", b""),
    "repeated key": DAMAGE.replace(b"  enabled: 0\n", b"  enabled: 1\n  enabled: 0\n  'a: repeat 1': x\n"),
    "repeated header key": DAMAGE.replace(b"  enabled: 0\n", b"  m_Name: Again\n"),
    "unknown field": DAMAGE.replace(b"  enabled: 0\n", b"  enabled: 0\n  extra:\n  - data: 007\n    data: {x: 1}\n"),
    "old header": DAMAGE.replace(b"  m_PrefabInstance: {fileID: 0}\n  m_PrefabAsset:", b"  m_PrefabInternal:"),
    "dangling": DAMAGE.replace(b"  values:\n", b"  values:\n  - {fileID: 9007199254740993}\n"),
    "unsorted, other type": DAMAGE + b"--- !u!28 &5 stripped\nTexture2D:\n  m_Name: Icon\n",
    "unreadable orphan": DAMAGE
    + DAMAGE[DAMAGE.index(b"--- !u!114 &11400000") :].split(b"  enabled")[0].replace(b"&114", b"&7")
    + b"  values: x\n",
}


def to_json(data):
    return model_json.write(from_bytes(data), "x.json", lossy=False)


def to_asset(document):
    return write_asset(
        from_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    ).to_bytes()


def named(document, name):
    return next(entry for entry in document["objects"] if entry.get("name") == name)


@pytest.mark.parametrize("path", ASSETS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_asset_comes_back_as_the_same_bytes(path):
    assert to_asset(to_json(path.read_bytes())) == path.read_bytes()


@pytest.mark.parametrize("case", recorded_cases("graph"))
def test_every_graph_gives_its_recorded_result_after_the_trip(case):
    result = ub.run(from_bytes(to_json(case.read_bytes())), missing_scripts="null").to_dict()
    assert result == {key: expected(case)[key] for key in result}


@pytest.mark.parametrize("name", ODD)
def test_odd_text_comes_back_and_an_edit_changes_one_line(name):
    assert ODD[name] != DAMAGE
    document = json.loads(to_json(ODD[name]))
    assert to_asset(document) == ODD[name]
    next(entry for entry in document["objects"] if entry.get("class") == "Behaviours.Value")["fields"]["iValue"] = 7
    old, new = changed_lines(ODD[name], to_asset(document))
    assert [line.strip() for line in old + new] == ["iValue: 0", "iValue: 7"]


def test_values_are_typed_and_ids_are_text():
    document = json.loads(to_json(DAMAGE), parse_int=lambda text: int(text) if len(text) < 10 else pytest.fail(text))
    hp = named(document, "hp")
    assert hp["class"] == "Behaviours.Value" and hp["id"] in named(document, "Damage")["fields"]["values"]
    assert hp["fields"] == {"type": "Float", "bValue": False, "iValue": 0, "fValue": 100.0, "sValue": ""}
    assert not any("source" in entry for entry in document["objects"])


def test_names_classes_and_new_objects_take_effect():
    document = json.loads(to_json(DAMAGE))
    next(entry for entry in document["objects"] if entry["class"].endswith("Sub"))["class"] = (
        "Behaviours.Graph.Math.Add"
    )
    document["objects"].append({"id": "5", "class": "Behaviours.Value", "name": "new", "fields": {"bValue": True}})
    named(document, "Damage")["fields"]["values"].append("5")
    named(document, "Damage")["name"] = "Heal"
    graph = from_bytes(to_asset(document))
    assert (graph.name, ub.run(graph).variables) == ("Heal", {"hp": 125, "power": 2, "new": True})


def test_a_users_class_types_its_fields():
    class Wide(Task, guid="c" * 32):
        ticks: list[Long]
        ratio: Double

    g = ub.Graph("G")
    g.add(Wide, ticks=[2**63 - 1], ratio=float("-inf"))
    data = write_asset(g).to_bytes()
    assert b'"ticks": ["9223372036854775807"]' in to_json(data) and to_asset(to_json(data)) == data


def test_a_prefab_is_labelled_and_can_be_given_by_path(project):
    source, target = project / "Assets/Graphs/Ambush.asset", project / "Ambush.json"
    ub.save(ub.load(source), target)
    document = json.loads(target.read_text())
    spawn = next(entry["fields"] for entry in document["objects"] if "prefab" in entry["fields"])
    spawn["prefab"] = {"path": spawn["prefab"]["path"]}
    target.write_text(json.dumps(document))
    assert write_asset(ub.load(target)).to_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "upgrade unity-bridge"),
        ('"system": "graph"', '"system": "tree"', "is a Graph"),
        ('"fValue": 100.0', '"fValue": "100"', "fValue: expected a number"),
        ('"fValue": 100.0', '"fValu": 100.0', "did you mean 'fValue'"),
        ('"fValue": 100.0', '"fValue": 1, "fValue": 2', "given twice"),
        ('"type": "Float"', '"type": "Flaot"', "did you mean 'Float'"),
        ('"id": "11400000"', '"id": 11400000', "expected text"),
        ('"Behaviours.Value"', '"Game.Value"', "--tasks"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    text = to_json(DAMAGE).decode()
    with pytest.raises(ub.BridgeError, match=message) as caught:
        from_bytes(text.replace(old, new, 1).encode())
    assert caught.value.line == text.count("\n", 0, text.index(old)) + 1


def test_a_main_object_of_another_type_is_no_asset():
    document = json.loads(to_json(DAMAGE))
    document["objects"][0]["type"] = "Material"
    with pytest.raises(ub.BridgeError, match="do not make an asset"):
        to_asset(document)


KEYS = st.sampled_from(
    [
        "id",
        "class",
        "script",
        "scriptName",
        "name",
        "type",
        "classId",
        "stripped",
        "header",
        "fields",
        "source",
        "text",
        "path",
        "guid",
        "m_Name",
        "m_Script",
        "preamble",
        "newline",
        "sorted",
        "x",
        "value",
    ]
)
TEXT = KEYS | st.text(st.characters(), max_size=6) | st.sampled_from(["0", "11400000", "--- ", "Behaviours.Value"])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)
SOUND = [
    to_json(data) for data in (ODD["stripped spaces"] + b"\n", (FIXTURE / "Assets/Graphs/Ambush.asset").read_bytes())
]


@given(st.sampled_from(SOUND), st.data())
def test_damage_raises_only_bridge_errors_and_what_loads_can_be_saved(sound, data):
    document = holder = json.loads(sound)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], (dict, list)) and holder[key] and data.draw(st.integers(0, 3))):
            break
        holder = holder[key]
    holder[data.draw(st.just(key) | KEYS) if isinstance(holder, dict) else key] = data.draw(ANYTHING)
    saved = None
    with contextlib.suppress(ub.BridgeError):
        saved = to_asset(document)
    assert saved is None or to_asset(to_json(saved)) == saved
