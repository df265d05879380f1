import struct
from collections import Counter

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import unity_bridge as ub
from unity_bridge.storage.io import from_bytes
from unity_bridge.unityyaml.numbers import read_float, spell_float

from support import DATA

AWKWARD = [*" \n'\":#-,{}[]\\?|\té😀\r", "  ", ": ", "- ", "--- ", "word ", "a rather long run of plain words "]
texts = st.text() | st.lists(st.sampled_from(AWKWARD), max_size=25).map("".join)
keys = st.sampled_from(["a", "b", "x", "y", "fileID", "near clip", "16:9", ""]) | texts
values = st.recursive(
    texts, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4), max_leaves=10
)
fields = st.dictionaries(keys, values, min_size=1, max_size=4)


def emit(mapping, newline="\n"):
    return ub.UnityFile([ub.UnityObject(1, 114, "MonoBehaviour", mapping)], newline=newline).to_bytes()


@settings(max_examples=400)
@given(fields, st.sampled_from(["\n", "\r\n"]))
def test_emitted_values_read_back(mapping, newline):
    data = emit(mapping, newline)
    assert data.isascii()
    assert ub.UnityFile.from_bytes(data)[1].fields == mapping


@settings(max_examples=400)
@given(texts.filter(lambda text: " #" not in text))
def test_pyyaml_reads_emitted_text_as_we_do(text):
    body = emit({"text": text}).split(b"\n", 3)[3]
    assert yaml.load(body, yaml.BaseLoader) == {"MonoBehaviour": {"text": text}}


@given(st.floats(width=32, allow_nan=False))
def test_a_float_reads_back_bit_for_bit(number):
    assert struct.pack("f", read_float(spell_float(number))) == struct.pack("f", number)


def packed(value):
    """An empty list that replaces text is a packed list, which is spelled as empty text."""
    if isinstance(value, dict):
        return {key: packed(item) for key, item in value.items()}
    return [packed(item) for item in value] or "" if isinstance(value, list) else value


def containers(value):
    if not isinstance(value, str):
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


@settings(max_examples=300)
@given(fields, st.data())
def test_any_edits_survive_a_save(mapping, data):
    file = ub.UnityFile.from_bytes(emit(mapping))
    edited = file[1].fields
    for _ in range(data.draw(st.integers(1, 3))):
        target = data.draw(st.sampled_from(list(containers(edited))))
        steps = list(target) if isinstance(target, dict) else list(range(len(target)))
        action = data.draw(st.sampled_from(["add", "set", "delete"] if steps else ["add"]))
        if action == "delete":
            del target[data.draw(st.sampled_from(steps))]
        elif action == "set":
            target[data.draw(st.sampled_from(steps))] = data.draw(values)
        elif isinstance(target, dict):
            target[data.draw(keys)] = data.draw(values)
        else:
            target.insert(data.draw(st.integers(0, len(target))), data.draw(values))
    assert packed(ub.UnityFile.from_bytes(file.to_bytes())[1].fields) == packed(edited)


SOUND = (DATA / "conformance" / "graph" / "const_vector2.asset").read_bytes()
damage = st.tuples(
    st.integers(0, len(SOUND)), st.integers(0, 60), st.binary(max_size=3) | st.sampled_from(AWKWARD).map(str.encode)
)


def stage_reached(data):
    """Reading, loading and running may each refuse. What is accepted must then work without any error."""
    try:
        file = ub.UnityFile.from_bytes(data)
    except ub.BridgeError:
        return "unreadable"
    assert all(entry.locate(key) for entry in file for key in entry.fields)
    assert file.to_bytes() == data
    try:
        model = from_bytes(data)
    except ub.BridgeError:
        return "read"
    assert ub.show(model)
    try:
        ub.run(model, missing_scripts="null")
    except ub.BridgeError:
        return "loaded"
    return "ran"


def test_damaged_bytes_raise_only_our_error_and_otherwise_save_unchanged():
    stages = Counter()

    @settings(max_examples=600)
    @given(st.lists(damage, min_size=1, max_size=3))
    def damage_and_try(damages):
        data = SOUND
        for position, length, replacement in damages:
            data = data[:position] + replacement + data[position + length :]
        stages[stage_reached(data)] += 1

    damage_and_try()
    assert stage_reached(SOUND) == "ran"
    assert stages["unreadable"] >= 30 and stages["ran"] >= 30, stages  # Or else it has tested only one side.
