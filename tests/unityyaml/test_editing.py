import pytest

from unity_bridge import BridgeError, UnityFile, UnityObject
from unity_bridge.unityyaml import all_values

from support import DATA, FIXTURE, changed_lines

GUID = "8d20b6f1a47c4e0f9d53c1e7a60b2f94"
TEXT = f"""%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!114 &-5
MonoBehaviour:
  m_Name: Old
  speed: .5
  position: {{x: 1.50, y: -0}}
  m_CorrespondingSourceObject: {{fileID: 4410987, guid: {GUID},
    type: 3}}
  costs: 01000000
  weights: []
  rows:
  - label: 'one

      two

'
    cells:
    - - .1
      - .2
    - - .3
  - label: 'a #b'
    cells: []
  last: {""}
--- !u!1 &7
GameObject:
  position: {{x: 1.50, y: -0}}
"""


def edited(edit, text=TEXT):
    file = UnityFile.from_bytes(text.encode())
    edit(file[-5].fields)
    return changed_lines(text.encode(), file.to_bytes())


def put(*path, value):
    def edit(fields):
        for step in path[:-1]:
            fields = fields[step]
        fields[path[-1]] = value

    return edit


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (put("m_Name", value="New"), ["  m_Name: Old"], ["  m_Name: New"]),
        (put("position", "y", value=2.0), ["  position: {x: 1.50, y: -0}"], ["  position: {x: 1.50, y: 2}"]),
        (put("rows", 0, "cells", 0, 0, value=9), ["    - - .1"], ["    - - 9"]),
        (put("rows", 0, "cells", 0, 1, value=9), ["      - .2"], ["      - 9"]),
        (put("rows", 0, "label", value="x"), ["  - label: 'one", "", "      two", "", "'"], ["  - label: x"]),
        (put("rows", 1, "cells", value=[0.1]), ["    cells: []"], ["    cells:", "    - 0.1"]),
        (put("costs", value=[1, 30]), ["  costs: 01000000"], ["  costs: 010000001e000000"]),
        (put("costs", value=[True, False]), ["  costs: 01000000"], ["  costs: 0100"]),
        (put("costs", value=[]), ["  costs: 01000000"], ["  costs: "]),
        (put("weights", value=[1, 2]), ["  weights: []"], ["  weights:", "  - 1", "  - 2"]),
        (put("m_CorrespondingSourceObject", "type", value=2), ["    type: 3}"], ["    type: 2}"]),
        (put("new", value={"a": {"fileID": 0}}), [], ["  new:", "    a: {fileID: 0}"]),
        (lambda fields: fields.pop("speed"), ["  speed: .5"], []),
        (lambda fields: fields["rows"][0]["cells"].insert(1, ["x"]), [], ["    - - x"]),
        (lambda fields: fields["rows"][1].pop("label"), ["  - label: 'a #b'", "    cells: []"], ["  - cells: []"]),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_changes_its_own_lines_only(edit, old, new, newline):
    ending = newline[:-1]
    assert edited(edit, TEXT.replace("\n", newline)) == (
        [line + ending for line in old],
        [line + ending for line in new],
    )


@pytest.mark.parametrize(
    ("value", "spelling"),
    [
        ("true", "true"),
        ("007", "007"),
        ("Save #", "Save #"),
        ("12:30", "12:30"),
        ("a: b", "'a: b'"),
        ("'tis", "'''tis'"),
        ("- x", "'- x'"),
        ("[]", "'[]'"),
        ("é日😀\t", '"\\xE9\\u65E5\\U0001F600\\t"'),
        ("one\ntwo\n", "'one\n\n    two\n\n'"),
        (True, "1"),
        (0.1, "0.1"),
        (3.0, "3"),
        (-0.0, "-0"),
        (1e-9, "0.000000001"),
        (5.01645e-10, "5.01645e-10"),
        (1e10, "1e+10"),
        (3.4028235e38, "3.4028235e+38"),
        (1e39, "Infinity"),
        (b"\x00\x01", "0001"),
        ("word " * 15 + "end", "word " * 14 + "word\n    end"),
    ],
)
def test_a_new_value_is_spelled_as_unity_spells_it(value, spelling):
    assert "\n".join(edited(put("speed", value=value))[1]) == f"  speed: {spelling}"


def test_a_new_reference_wraps_as_the_file_s_others_do():
    reference = {"fileID": 4410987000000, "guid": GUID, "type": 3}
    edit = put("a_long_name_for_a_field", value=reference)
    assert len(edited(edit)[1]) == 2
    assert len(edited(edit, TEXT.replace(",\n    type: 3}", ", type: 3}"))[1]) == 1


def test_moved_items_keep_their_spelling():
    file = UnityFile.from_bytes(TEXT.encode())
    file[-5].fields["rows"].reverse()
    assert sorted(file.to_bytes().split(b"\n")) == sorted(TEXT.encode().split(b"\n"))
    assert UnityFile.from_bytes(file.to_bytes())[-5].fields["rows"][0]["label"] == "a #b"


def test_equal_lines_do_not_share_a_value():
    file = UnityFile.from_bytes(TEXT.encode())
    file[-5].fields["position"]["x"] = "9"
    assert file[7].fields["position"]["x"] == "1.50"


def test_an_earlier_entry_of_a_repeated_key_can_be_edited():
    path = DATA / "reports" / "repeated-key.asset"
    file = UnityFile.load(path)
    all_values(file[11400000].fields["entries"], "data")[0]["second"] = 3
    assert changed_lines(path.read_bytes(), file.to_bytes()) == (["      second: 2"], ["      second: 3"])


def test_objects_are_added_in_file_id_order_and_removed():
    file = UnityFile.from_bytes(TEXT.encode())
    file.add(UnityObject(3, 4, "Transform", {"m_Father": {"fileID": 0}}))
    assert [entry.file_id for entry in UnityFile.from_bytes(file.to_bytes())] == [-5, 3, 7]
    with pytest.raises(BridgeError, match="repeated"):
        file.add(UnityObject(3, 4, "Transform", {}))
    file.remove(3)
    assert file.to_bytes() == TEXT.encode()


def test_a_value_that_no_file_can_hold_is_refused():
    with pytest.raises(BridgeError, match="cannot hold None"):
        edited(put("speed", value=None))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r\n", 7),
        lambda text: text.replace(" \n", "\n"),
        lambda text: text.replace("\n", "  \n").replace("--- !u!1 &7", "\n--- !u!1 &7"),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", "\r\n").rstrip(),
        lambda text: "\n" + text + "\n\n",
    ],
)
def test_a_file_as_people_save_it_has_the_same_values_and_keeps_its_bytes(resave):
    data = resave(TEXT).encode()
    file = UnityFile.from_bytes(data)
    assert [entry.fields for entry in file] == [entry.fields for entry in UnityFile.from_bytes(TEXT.encode())]
    assert file.to_bytes() == data
    file[7].fields["position"]["x"] = "2"
    assert file.to_bytes().replace(b" ", b"") == b"2".join(data.rsplit(b"1.50", 1)).replace(b" ", b"")


def test_layouts_that_a_formatter_makes_are_read():
    fields = UnityFile.from_bytes(b"a:\n    - x\n    -   k: [1, {b: 'c, d'}]\nt:\n  some\n  text\n")[0].fields
    assert fields == {"a": ["x", {"k": ["1", {"b": "c, d"}]}], "t": "some text"}


def test_values_are_located():
    entry = UnityFile.from_bytes(TEXT.encode())[-5]
    assert entry.locate() == (3, 1)
    assert entry.locate("speed") == (6, 10)
    assert entry.locate("rows", 0, "cells", 0, 1) == (20, 9)
    assert entry.locate("position", "x") == entry.locate("position")


def test_an_edit_never_reaches_another_file_with_the_same_lines():
    data = (FIXTURE / "Assets/Graphs/Damage.asset").read_bytes()
    UnityFile.from_bytes(data)[11400000].fields["m_Script"]["guid"] = "edited"
    assert UnityFile.from_bytes(data)[11400000].fields["m_Script"]["guid"] != "edited"


@pytest.mark.parametrize("keys", ["a", "ab", "abc", "abcd", "abcde", "aa", "aba", "abcb"])
def test_a_flow_map_keeps_every_entry_in_order(keys):
    entries = [(key, str(number)) for number, key in enumerate(keys)]
    text = "map: {" + ", ".join(map(": ".join, entries)) + "}\n"
    assert list(UnityFile.from_bytes(text.encode())[0].fields["map"].items()) == entries


def test_new_maps_that_begin_like_the_same_reference_are_each_written_whole():
    values = [{"fileID": "1"}, {"fileID": "1", "guid": GUID, "type": "3"}, {"fileID": "1", "more": ["a"]}, "1"]
    data = UnityFile([UnityObject(1, 1, "GameObject", {"values": values})]).to_bytes()
    assert UnityFile.from_bytes(data)[1].fields["values"] == values
