"""Files that Unity saved, and inputs written after faults reported against other tools."""

import json
import re
from functools import reduce
from operator import getitem

import pytest
import yaml

import unity_bridge as ub
from unity_bridge.unityyaml import BinaryAssetError, MergeConflictError, UnityFile, UnityObject, all_values
from unity_bridge.unityyaml.numbers import read_float, spell_float, unpack

from support import DATA, SHARED, needs_shared

REPORTS = DATA / "reports"
REAL_FILES = [
    path
    for folder in ("unity", "ecosystem")
    for path in sorted((SHARED / "corpus" / folder).glob("*/*"))
    if path.parent.name != "binary"
]
READABLE = [path for path in sorted(REPORTS.glob("*.asset*")) if path.stem != "merge-conflict"] + REAL_FILES


def emitted_afresh(file):
    objects = [UnityObject(o.file_id, o.class_id, o.type_name, o.fields, stripped=o.stripped) for o in file]
    return UnityFile(objects, newline=file.newline, wrap=file.wraps_references()).to_bytes()


@pytest.mark.parametrize("path", READABLE, ids=lambda path: path.name)
def test_a_file_saves_to_the_same_bytes_and_its_values_survive_the_emitter(path):
    file = UnityFile.load(path)
    values = [entry.fields for entry in file.objects]
    assert file.to_bytes() == path.read_bytes()
    assert [entry.fields for entry in UnityFile.from_bytes(emitted_afresh(file))] == values


SPELT_OTHERWISE = {
    "EditorStylesHacks.cs.meta": "it has a byte order mark and no final newline",
    "SpringUtilityTest.unity": "two colours are blocks, and are not in braces",
    "DragAndDrop.unity": "Unity 5 folds text at other points",
    "FungusTown.unity": "Unity 5 folds text at other points",
    "MathQuiz.unity": "Unity 5 folds text at other points",
    "TheFacility.unity": "Unity 5 folds text at other points",
    "NarrativeLogTest.unity": "Unity 2019.2 quotes text that ends in ` #`",
    "InvertedScalar.dll.meta": "the spaces at the ends of its lines were removed",
    "MultipleTypesDoc.asset": "it was written by hand, with any map in braces",
}


@needs_shared
def test_the_emitter_alone_reproduces_every_real_file_but_the_known_ones():
    def source(path):
        """Some versions of Unity quote a property path that has brackets, and others leave it bare, as we do."""
        return re.sub(rb"propertyPath: '(.*\].*)'", rb"propertyPath: \1", path.read_bytes())

    different = [path.name for path in REAL_FILES if emitted_afresh(UnityFile.load(path)) != source(path)]
    assert sorted(different) == sorted(SPELT_OTHERWISE)


@pytest.mark.parametrize(("column", "gap"), [(79, " "), (80, "\n    ")])
def test_text_is_folded_at_the_first_space_from_column_80_on(column, gap):
    word = "x" * (column - len("  text: "))
    file = UnityFile([UnityObject(1, 114, "MonoBehaviour", {"text": f"{word} end"})])
    assert file.to_bytes().decode().endswith(f"\n  text: {word}{gap}end\n")


def without_repeats(value):
    if isinstance(value, dict):
        return {str(key): without_repeats(item) for key, item in value.items()}
    return [without_repeats(item) for item in value] if isinstance(value, list) else value


@needs_shared
@pytest.mark.skipif(not yaml.__with_libyaml__, reason="PyYAML was built from source, without libyaml")
@pytest.mark.parametrize("path", REAL_FILES, ids=lambda path: path.name)
def test_values_agree_with_libyaml_wherever_it_can_read_the_object(path):
    text = path.read_text(encoding="utf-8-sig")
    bodies = re.split(r"(?m)^--- .*\n", text)[1:] or [text]
    for entry, body in zip(UnityFile.load(path), bodies, strict=True):
        if " #" not in body:  # YAML takes that for a comment; Unity does not.
            theirs = yaml.load(re.sub(r"(?m)^( +): ", r"\1'': ", body), yaml.CBaseLoader)
            assert without_repeats(entry.fields) == (theirs[entry.type_name] if entry.type_name else theirs)


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("corpus/unity/binary/*")), ids=lambda path: path.name)
def test_real_binary_assets_are_refused(path):
    with pytest.raises(BinaryAssetError, match="Force Text"):
        UnityFile.load(path)


@pytest.mark.parametrize("results", sorted(REPORTS.glob("*.expected.json")), ids=lambda path: path.name)
def test_reported_scalars_decode(results):
    file = UnityFile.load(REPORTS / results.name.replace(".expected.json", ".asset"))
    for scalar in json.loads(results.read_text()):
        entry = file[scalar["file_id"]]
        assert reduce(getitem, scalar["path"], {entry.type_name: entry.fields}) == scalar["text"]


def report(name):
    return UnityFile.load(REPORTS / f"{name}.asset")


def test_a_stripped_object_is_marked():
    assert [entry.stripped for entry in report("stripped-object")] == [False, True]


def test_one_tag_serves_all_documents():
    assert len(report("tag-in-later-documents").objects) == 3


def test_negative_zero_keeps_its_sign():
    assert spell_float(read_float("-0")) == "-0"


def test_a_repeated_key_indexes_to_its_last_entry_and_keeps_all():
    entries = report("repeated-key")[11400000].fields["entries"]
    assert entries["data"]["first"]["name"] == "cutoff"
    assert [data["first"]["name"] for data in all_values(entries, "data")] == ["gain", "bias", "cutoff"]


def test_ids_that_a_double_confuses_stay_apart():
    file = report("wide-file-ids")
    assert file[int(file[11400000].fields["pick"]["fileID"])].fields["m_Name"] == "Odd"


@pytest.mark.parametrize("name", ["colon-in-string", "fold-before-quote", "packed-arrays", "reference-on-one-line"])
def test_the_emitter_gives_the_reported_spelling(name):
    assert emitted_afresh(report(name)) == (REPORTS / f"{name}.asset").read_bytes()


def test_packed_lists_unpack():
    fields = report("packed-arrays")[11400000].fields
    assert [unpack(fields[key]) for key in ("costs", "offsets", "none")] == [[1, 30], [-1, 256], []]
    assert unpack(fields["flags"], "?") == [True, False, True]


def test_a_conflict_names_its_line():
    with pytest.raises(MergeConflictError) as raised:
        ub.load(REPORTS / "merge-conflict.asset")
    assert raised.value.line == 15


def test_the_main_object_need_not_be_first():
    file = report("main-object-not-first")
    assert file.objects[0] is not file[11400000]
