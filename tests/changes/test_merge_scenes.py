"""Scenes, prefabs and other plain Unity files merge by object, field and item."""

from random import Random

import pytest
from changes.merging import clean, disputed, hunks

import unity_bridge as ub
from unity_bridge.changes.merge.unity_text import TextPart

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
GUID = "guid: " + "a" * 32


def scene(children, *extra, names=None):
    """From the children of each object, by number. 0 is the top. Object n has the transform n + 100."""
    texts = {}
    for parent, members in children.items():
        for order, id in enumerate(members):
            listed = "".join(f"\n  - {{fileID: {child + 100}}}" for child in children.get(id, ())) or " []"
            name = (names or {}).get(id, f"N{id}")
            components = f"m_Component:\n  - component: {{fileID: {id + 100}}}"
            texts[id] = f"--- !u!1 &{id}\nGameObject:\n  {components}\n  m_Name: {name}\n"
            texts[id + 100] = (
                f"--- !u!4 &{id + 100}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  m_Children:{listed}\n"
                f"  m_Father: {{fileID: {parent and parent + 100}}}\n  m_RootOrder: {order}\n"
            )
    settings = "--- !u!104 &900\nRenderSettings:\n  m_Fog: 0\n"
    return "".join([HEAD, *(texts[id] for id in sorted(texts)), settings, *extra]).encode()


def script(fields):
    return f"{HEAD}--- !u!114 &1\nMonoBehaviour:\n  m_Name: Data\n{fields}".encode()


def listing(items):
    return script("  items:" + ("".join(f"\n  - {item}" for item in items) or " []") + "\n")


def refs(letters):
    return listing(f"{{fileID: {ord(each)}, {GUID}, type: 2}}" if each != "-" else "{fileID: 0}" for each in letters)


def instance(overrides, removed="[]"):
    entries = "".join(
        f"    - target: {{fileID: 4, {GUID}, type: 3}}\n      propertyPath: {path}\n      value: {value}\n"
        "      objectReference: {fileID: 0}\n"
        for path, value in overrides.items()
    )
    body = f"  m_Modification:\n    m_Modifications:\n{entries}    m_RemovedComponents: {removed}\n"
    return f"{HEAD}--- !u!1001 &1\nPrefabInstance:\n{body}".encode()


def test_new_siblings_both_stay_and_the_root_order_follows():
    base, ours, theirs = {0: [1, 2], 1: [3]}, {0: [4, 1, 2], 1: [3, 5]}, {0: [1, 6], 1: [7, 3]}
    assert clean(*map(scene, (base, ours, theirs))) == scene({0: [4, 1, 6], 1: [7, 3, 5]})


def test_two_reorderings_merge_unless_they_contradict():
    versions = [scene({0: [9], 9: order}) for order in ([1, 2, 3, 4], [2, 1, 3, 4], [1, 2, 4, 3], [1, 3, 2, 4])]
    assert clean(*versions[:3]) == scene({0: [9], 9: [2, 1, 4, 3]})
    assert disputed(versions[0], versions[1], versions[3])[1:] == (versions[1], versions[3])
    roots = [scene({0: order}) for order in ([1, 2, 3], [2, 1, 3], [1, 3, 2])]
    assert disputed(*roots)[1:] == tuple(roots[1:])


@pytest.mark.parametrize(
    ("ours", "theirs", "message"),
    [
        ({0: [1, 2], 1: [3]}, {0: [1, 2], 2: [3]}, "N1/N3 (Transform): the parent is N1 (Transform) on ours and N2"),
        ({0: [1, 3], 1: [2]}, {0: [2, 3], 2: [1]}, "N1 (Transform): with the moves of both sides"),
        ({0: [1, 2]}, {0: [1, 2, 3], 3: [4]}, "N3 (Transform): it is removed on ours and edited on theirs"),
        ({0: [1, 2]}, {0: [1, 3], 3: [2]}, "N3 (Transform): it is removed on ours and edited on theirs"),
    ],
)
def test_each_side_of_a_dispute_about_the_hierarchy_is_whole(ours, theirs, message):
    messages, *taken = disputed(scene({0: [1, 2, 3]}), scene(ours), scene(theirs))
    assert len(messages) == 1
    assert messages[0].startswith(message)
    assert taken == [scene(ours), scene(theirs)]


def test_a_new_link_to_a_removed_object_conflicts():
    user = "--- !u!114 &950\nMonoBehaviour:\n  m_Name: Door\n  key: {fileID: %d}\n"
    _, removed, kept = disputed(scene({0: [1, 2]}), scene({0: [1]}), scene({0: [1, 2]}, user % 2))
    assert (removed, kept) == (scene({0: [1]}, user % 0), scene({0: [1, 2]}, user % 2))


def test_two_new_objects_with_one_file_id_are_told_apart(tmp_path):
    sides = [scene({0: [1], 1: [2]}, names={2: name}) for name in ("Torch", "Chest")]
    merged = clean(scene({0: [1]}), *sides)
    file = ub.UnityFile.from_bytes(merged)
    transforms = [file[int(child["fileID"])].fields for child in file[101].fields["m_Children"]]
    assert [file[int(each["m_GameObject"]["fileID"])].fields["m_Name"] for each in transforms] == ["Torch", "Chest"]
    assert [each["m_RootOrder"] for each in transforms] == ["0", "1"]
    (tmp_path / "a.unity").write_bytes(merged)
    assert ub.validate(tmp_path / "a.unity", select=["UNI003", "UNI004", "UNI026"]) == []


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("ab", "abc", "abd", "abcd"),
        ("ab", "cb", "ad", "cd"),
        ("ab", "ad", "cb", "cd"),
        ("--", "a-", "-b", "ab"),
        ("abc", "bc", "abcd", "bcd"),
        ("a", "asx", "ays", "aysx"),
        ("a", "b", "c", None),
        ("-", "b", "c", None),
        ("ab", "ba", "ac", None),
        ("ab", "a", "ac", None),
        ("ab", "cb", "b", None),
        ("ab", "cb", "c", "c"),
    ],
)
def test_references_merge_by_target_and_slots_stay_slots(base, ours, theirs, merged):
    versions = list(map(refs, (base, ours, theirs)))
    assert clean(*versions) == refs(merged) if merged else disputed(*versions)[1:] == tuple(versions[1:])


def test_an_edit_follows_its_item_when_the_list_shifts():
    def items(*rows):
        return listing(
            f"cost: {cost}\n    weight: {weight}\n    rare: {rare}\n    tier: {cost}" for cost, weight, rare in rows
        )

    base, shifted = items("110", "210"), items("250", "310")
    assert clean(base, shifted, items("110", "211")) == items("251", "310")
    disputed(base, shifted, items("170", "210"))
    for other in (items("210"), items("210", "410", "111")):
        sides = items("210", "170", "410"), other
        assert disputed(items("110", "210", "410"), *sides)[1:] == sides


def test_new_named_items_both_stay_unless_they_share_an_id():
    def items(**ids):
        return listing(f"name: {name}\n    id: {id}" for name, id in ids.items())

    assert clean(items(a=1), items(a=1, b=2), items(a=1, c=3)) == items(a=1, b=2, c=3)
    disputed(items(a=1), items(a=1, b=2), items(a=1, c=2))
    disputed(listing("1"), listing("12"), listing("13"))


def test_overrides_merge_by_target_and_property():
    assert clean(instance({"b": 1}), instance({"a": 1, "b": 2}), instance({"b": 1, "c": 3})) == instance(
        {"a": 1, "b": 2, "c": 3}
    )
    versions = [instance({"a": 1, "hp": hp}) for hp in (1, 2, 3)]
    assert disputed(*versions)[0][0].endswith("the override of hp is `2` on ours and `3` on theirs")
    assert hunks(ub.merge(*versions).data) == [(b"      value: 2\n", b"      value: 3\n")]


@pytest.mark.parametrize(
    "versions",
    [
        [instance({"m_LocalRotation.x": x, "m_LocalRotation.y": y}) for x, y in ("00", "10", "01")],
        [script(f"  m_LocalRotation: {{x: {x}, y: {y}, z: 0, w: 0}}\n") for x, y in ("00", "10", "01")],
        [instance({"a.Array.size": size, "a.Array.data[1]": item}) for size, item in ("20", "10", "25")],
        [instance({"a": 1}), instance({"a": 1}, f"\n    - {{fileID: 4, {GUID}, type: 3}}"), instance({"a": 2})],
    ],
)
def test_edits_that_make_no_sense_together_conflict(versions):
    assert disputed(*versions)[1:] == tuple(versions[1:])


def managed(**values):
    used = "".join(f"\n  - rid: {rid[1:]}" for rid in values)
    kind = "type: {class: A, ns: , asm: B}"
    table = "".join(
        f"\n    - rid: {rid[1:]}\n      {kind}\n      data:\n        hp: {hp}" for rid, hp in values.items()
    )
    return script(f"  items:{used}\n  references:\n    version: 2\n    RefIds:{table}\n")


def test_serialize_reference_objects_merge_by_rid():
    assert clean(managed(r1=1, r2=2), managed(r1=1, r2=2, r3=3), managed(r2=5, r4=4)) == managed(r2=5, r3=3, r4=4)
    versions = managed(r1=1, r2=2), managed(r2=2), managed(r1=9, r2=2)
    assert disputed(*versions)[1:] == versions[1:]


def test_meta_files_merge_by_key():
    meta = "fileFormatVersion: 2\nguid: {}\nTextureImporter:\n  filterMode: {}\n  aniso: {}\n".format
    assert clean(*(meta("a", *at).encode() for at in ("11", "21", "13"))) == meta("a", 2, 3).encode()
    messages, *_ = disputed(b"", meta("a", 1, 1).encode(), meta("b", 1, 1).encode())
    assert "the file: the GUID is `a` on ours and `b` on theirs" in messages


def test_without_a_base_only_equal_files_merge():
    one = scene({0: [1]})
    assert clean(b"", one, one.replace(b"\n", b"\r\n")) == one
    assert disputed(b"", one, scene({0: [2]}))[1:] == (one, scene({0: [2]}))


def test_each_sides_lines_keep_their_spelling():
    fields = "  a: {}\n  b: {}\n  c:   'as typed'\n".format
    wrapped = f"{{fileID: 1, {GUID},\n    type: 3}}"
    assert clean(*(script(fields(*at)) for at in ((1, 1), ('"x"', 1), (1, wrapped)))) == script(fields('"x"', wrapped))


def test_crlf_and_a_bom_on_one_side_are_an_edit_like_any_other():
    def windows(data):
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    base, ours, theirs, merged = (scene({0: roots}) for roots in ([1], [1, 2], [3, 1], [3, 1, 2]))
    assert clean(base, windows(ours), theirs) == clean(base, ours, windows(theirs)) == windows(merged)
    disputed(*(windows(script(f"  a: {value}\n")) for value in "123"))


def test_only_the_objects_that_a_side_changed_are_parsed(monkeypatch):
    parsed, parse = set(), TextPart.body.func
    monkeypatch.setattr(TextPart, "body", property(lambda part: parsed.add(part.text) or parse(part)))
    versions = [scene({0: [1, 2]}, names=names) for names in ({}, {1: "A"}, {2: "B"}, {1: "A", 2: "B"})]
    assert clean(*versions[:3]) == versions[3]
    assert sorted(text[-1:] for text in parsed) == [b"A", b"B"]


@pytest.mark.parametrize(
    ("damaged", "words"),
    [
        (b"\0\0\0\x16" * 20, "binary"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize: 3\n", "LFS"),
        (b"", "empty"),
        (b"Some notes\n", "not a Unity"),
        (b'{"a": 1}', "not a model"),
        (script("<<<<<<< HEAD\n  a: 2\n=======\n  a: 3\n>>>>>>> b\n"), "markers"),
        (script("  a: {x: 1\n"), "not closed"),
        (script("  a: 1\n    b: 2\n"), "indented"),
        (script("  a: 1\n  - b: 2\n"), "indented"),
        (script("  a: 1\n--- !u!114 &1\nMonoBehaviour:\n  a: 1\n"), "repeated"),
        (script("  a: ") + b"\xff\n", "UTF-8"),
    ],
)
def test_an_unreadable_side_is_refused_and_nothing_is_written(damaged, words, tmp_path):
    (output := tmp_path / "out").write_bytes(b"as it was")
    with pytest.raises(ub.BridgeError, match=words) as raised:
        ub.merge(script("  a: 1\n"), script("  a: 1\n"), damaged, output, path="Assets/A.asset")
    assert (raised.value.path, output.read_bytes()) == ("Assets/A.asset (theirs)", b"as it was")


def rearranged(children, random, new_ids):
    children = {parent: list(members) for parent, members in children.items()}
    for new in new_ids:
        id = random.choice([each for members in children.values() for each in members])
        branch = [id]
        for each in branch:
            branch += children.get(each, ())
        action = random.choice(["add", "move", "move", "remove"] if children[0] != [id] else ["add"])
        if action != "add":
            next(members for members in children.values() if id in members).remove(id)
        if action == "remove":
            children = {parent: members for parent, members in children.items() if parent not in branch}
        else:
            parents = [0, *(each for members in children.values() for each in members if each not in branch)]
            siblings = children.setdefault(random.choice(parents), [])
            siblings.insert(random.randint(0, len(siblings)), new if action == "add" else id)
    return children


def test_any_two_rearrangements_leave_a_whole_hierarchy():
    base = {0: [1, 2, 3], 1: [4, 5, 6], 2: [7], 7: [8, 9]}
    for seed in range(700):
        random = Random(seed)
        versions = [scene(base), *(scene(rearranged(base, random, ids)) for ids in ((20, 21), (30, 31)))]
        result = ub.merge(*versions)
        for data in [result.data] if result.clean else disputed(*versions)[1:]:
            file = ub.UnityFile.from_bytes(data)
            transforms = [entry for entry in file if entry.type_name == "Transform"]
            children = {0: []}
            for entry in sorted(transforms, key=lambda entry: int(entry.fields["m_RootOrder"])):
                children.setdefault(max(0, int(entry.fields["m_Father"]["fileID"]) - 100), []).append(
                    entry.file_id - 100
                )
            reached = list(children[0])
            for each in reached:
                reached += children.get(each, ())
            assert (data, len(reached)) == (scene(children), len(transforms)), seed


def test_a_dictionarys_keys_and_values_stay_in_step():
    def table(keys):
        return refs(keys) + b"  counts:\n" + b"  - x\n" * len(keys)

    assert disputed(table("a"), table("ab"), table("ac"))[1:] == (table("ab"), table("ac"))
