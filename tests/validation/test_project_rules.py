"""Faults that only show across the files of a project."""

import shutil

import pytest

import unity_bridge as ub
from unity_bridge.project.meta import derive_guid, meta_bytes

from support import DATA, cli

CASES = DATA / "projects"
HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CALL = "pulled.m_PersistentCalls.m_Calls.Array.data[0]"


@pytest.fixture(params=[b"\n", b"\r\n"], ids=["LF", "CRLF"])
def add(request, tmp_path):
    """Adds a file to a project whose Gate.prefab has a Lever, &12, that calls Raise on a Gate, &13."""
    shutil.copytree(CASES / "event-calls-missing-method/sound", tmp_path, dirs_exist_ok=True)

    def add(name, *texts):
        path = tmp_path / "Assets" / name
        text = "".join(texts if name.endswith(".cs") else (HEAD, *texts))
        path.write_bytes(text.encode().replace(b"\n", request.param))
        if not (meta := path.with_name(f"{name}.meta")).exists():
            meta.write_bytes(meta_bytes(name, derive_guid(name)))

    add("Gate.prefab", (tmp_path / "Assets/Gate.prefab").read_text().removeprefix(HEAD))
    (tmp_path / "Assets/Gate.prefab.meta").write_bytes(meta_bytes("Gate.prefab", derive_guid("Gate.prefab")))
    return add


def found(folder):
    return [(finding.name, finding.severity) for finding in ub.validate(folder, notes=True)]


def to(file_id, name):
    return f"{{fileID: {file_id}, guid: {derive_guid(name)},\n        type: 3}}"


def user(reference, file_id=11400000):
    return f"--- !u!21 &{file_id}\nThing:\n  target: {reference}\n"


def instance(file_id, source, *overrides, removed=0):
    lines = [f"--- !u!1001 &{file_id}", "PrefabInstance:", "  m_Modification:", "    m_Modifications:"]
    for target, path, value, reference in overrides:
        lines += [f"    - target: {to(target, source)}", f"      propertyPath: {path}", f"      value: {value}"]
        lines += [f"      objectReference: {reference or '{fileID: 0}'}"]
    lines += ["    m_RemovedComponents:", f"    - {to(removed, source)}"] if removed else []
    return "\n".join([*lines, f"  m_SourcePrefab: {to(100100000, source)}\n"])


def stripped(file_id, source, instance_id):
    head = f"--- !u!114 &{file_id} stripped\nMonoBehaviour:\n"
    return f"{head}  m_CorrespondingSourceObject: {source}\n  m_PrefabInstance: {{fileID: {instance_id}}}\n"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("component-not-listed", [("broken-hierarchy", "error")]),
        ("eight-character-markers", [("merge-conflict", "error")]),
        ("event-calls-missing-method", [("missing-method", "warning")]),
        ("folder-meta-without-folder", [("stray-meta", "note")]),
        ("override-of-deleted-object", [("stale-override", "note")]),
        ("script-renamed-in-package-repository", [("missing-meta", "warning"), ("stray-meta", "warning")]),
        ("zero-guid-reference", [("zero-guid", "warning")]),
    ],
)
def test_a_reported_fault_is_found_and_its_sound_twin_passes(case, expected):
    assert (found(CASES / case / "broken"), found(CASES / case / "sound")) == (expected, [])


def test_a_package_of_scripts_counts_its_metas_and_one_of_npm_is_left_alone(tmp_path):
    shutil.copytree(CASES / "script-renamed-in-package-repository/broken", tmp_path, dirs_exist_ok=True)
    assert "Checked the .meta of 4 paths: 2 warnings" in cli("validate", tmp_path).stderr
    (tmp_path / "package.json.meta").unlink()
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    ("source", "is_missing"),
    [
        ("class Gate : MonoBehaviour { void Raise(int height) {} }", True),
        ("class Gate : MonoBehaviour { /* void Raise() {} */ }", True),
        ("class Gate : Door {} class Door : MonoBehaviour {}", True),
        ("class Gate : Door {} class Door : MonoBehaviour { void Raise() {} }", False),
        ("partial class Gate : MonoBehaviour {} partial class Gate { void Raise() {} }", False),
        ("class Gate : NetworkBehaviour {}", False),
        ("class Gate : MonoBehaviour {\n#if !UNITY_EDITOR\nvoid Raise() {}\n#endif\n}", False),
    ],
)
def test_a_method_is_missing_only_where_the_source_proves_it(add, tmp_path, source, is_missing):
    add("Gate.cs", source)
    assert found(tmp_path) == ([("missing-method", "warning")] if is_missing else [])


@pytest.mark.parametrize(
    ("overrides", "is_missing"),
    [
        ([("m_MethodName", "Lift", None)], True),
        ([("m_MethodName", "Lift", None), ("m_CallState", 0, None)], False),
        ([("m_MethodName", "set_enabled", None), ("m_Mode", 6, None)], False),
        ([("m_Target", "", "{fileID: 7}")], True),
        ([("m_Target", "", to(13, "Gate.prefab"))], False),
    ],
)
def test_an_overridden_call_is_checked(add, tmp_path, overrides, is_missing):
    changes = [(12, f"{CALL}.{key}", value, reference) for key, value, reference in overrides]
    add("Hall.unity", instance(500, "Gate.prefab", *changes), stripped(7, to(12, "Gate.prefab"), 500))
    assert found(tmp_path) == ([("missing-method", "warning")] if is_missing else [])


@pytest.mark.parametrize(("target", "is_missing"), [(13, False), (12, True), (99, True)], ids=str)
def test_a_reference_is_followed_through_variants(add, tmp_path, target, is_missing):
    add("Variant.prefab", instance(500, "Gate.prefab", removed=12))
    add("Outer.prefab", instance(9000, "Variant.prefab"))
    add("Data.asset", user(to(target ^ 500 ^ 9000, "Outer.prefab")))
    add(
        "Hall.unity",
        instance(3, "Variant.prefab"),
        stripped(7, to(target ^ 500, "Variant.prefab"), 3),
        user("{fileID: 7}"),
    )
    assert found(tmp_path) == ([("missing-object", "warning")] * 2 if is_missing else [])


@pytest.mark.parametrize("source", ["Model.fbx", "Outer.prefab"])
def test_a_prefab_that_cannot_be_expanded_may_have_any_object(add, tmp_path, source):
    add("Model.fbx", user("{fileID: 0}"))
    add("Outer.prefab", instance(9000, source))
    add("Data.asset", user(to(99, "Outer.prefab")))
    assert found(tmp_path) == []


def test_a_broken_reference_that_is_never_loaded_is_a_note(add, tmp_path):
    add("Hall.unity", instance(500, "Gate.prefab", (12, "formerField", "", to(99, "Gate.prefab"))))
    assert found(tmp_path) == [("missing-object", "note")]


@pytest.mark.parametrize(("attribute", "is_stale"), [("", True), ('[FormerlySerializedAs("pulled")]', False)])
def test_a_renamed_field_is_stale_unless_it_keeps_its_old_name(add, tmp_path, attribute, is_stale):
    add("Lever.cs", f"class Lever : MonoBehaviour {{ {attribute} public UnityEvent used; }}")
    assert found(tmp_path) == ([("stale-field", "note")] if is_stale else [])


@pytest.mark.parametrize(("target", "is_inside"), [(5, True), (102900000, False)])
def test_an_asset_may_refer_to_a_scene_but_not_into_it(add, tmp_path, target, is_inside):
    add("Hall.unity", user("{fileID: 0}", 5))
    add("Data.asset", user(to(target, "Hall.unity")))
    assert found(tmp_path) == ([("reference-into-scene", "warning")] if is_inside else [])


@pytest.mark.parametrize(("children", "father", "faults"), [("{fileID: 2}", 1, 0), ("", 1, 1), ("{fileID: 2}", 0, 1)])
def test_a_parent_and_its_child_must_agree(add, tmp_path, children, father, faults):
    transform = "--- !u!4 &{}\nTransform:\n  m_Children: [{}]\n  m_Father: {{fileID: {}}}\n"
    add("Hall.unity", transform.format(1, children, 0), transform.format(2, "", father))
    assert found(tmp_path) == [("broken-hierarchy", "error")] * faults


def test_any_imported_file_needs_a_meta_but_not_inside_a_plugin(add, tmp_path):
    (tmp_path / "Assets/Ads.bundle").mkdir()
    (tmp_path / "Assets/Ads.bundle.meta").write_bytes(meta_bytes("Ads.bundle", "ab" * 16, folder=True))
    for name in ("Assets/Ads.bundle/Info.plist", "Assets/Icon.png", "Notes.txt"):
        (tmp_path / name).write_bytes(b"")
    assert found(tmp_path) == [("missing-meta", "warning")]


def test_the_leftovers_in_the_profile_of_a_new_urp_project_pass(add, tmp_path):
    (tmp_path / "Library/PackageCache").mkdir(parents=True)
    leftover = f"--- !u!114 &5\nMonoBehaviour:\n  m_Script: {to(11500000, 'Fog.cs')}\n"
    add("DefaultVolumeProfile.asset", leftover, user("{fileID: 0}"))
    assert found(tmp_path) == [("orphan-object", "note"), ("missing-script", "note")]


def test_a_meta_in_another_case_is_at_most_a_note(add, tmp_path):
    (tmp_path / "Assets/Gate.cs").rename(tmp_path / "Assets/gate.cs")
    (tmp_path / "Assets/Gate.prefab").unlink()
    (tmp_path / "Assets/Gate.prefab.meta").unlink()
    ignores_case = (tmp_path / "Assets/Gate.cs").exists()
    assert found(tmp_path) == ([] if ignores_case else [("stray-meta", "note")])
