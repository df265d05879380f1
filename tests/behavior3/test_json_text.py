import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.assets.jsontext.editing import json_bytes

TEXT = st.text('ab"\\[]{},: \né', max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.floats(-2, 2) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=10,
)
LAYOUTS = st.sampled_from([{}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}])


def edited(source, edit):
    document = parse_json(source)
    edit(document.data)
    return json_bytes(document.data, document)


@given(VALUES, VALUES, LAYOUTS, st.sampled_from(["\n", "\r\n"]))
def test_an_edit_is_laid_out_as_the_rest_of_the_file(old, new, layout, newline):
    def source(value):
        return json.dumps({"first": 1, "value": value}, ensure_ascii=False, **layout).replace("\n", newline).encode()

    assert edited(source(old), lambda data: data.update(value=new)) == source(new)


def test_what_python_cannot_hold_survives_an_edit():
    source = b'\xef\xbb\xbf{"a": 1, "n": [0.12345678901234567890, 1e999, NaN, 1.50], "a": 2, "s": "\\u00e9\\ud800"}\r\n'
    assert edited(source, lambda data: data.update(a=3)) == source.replace(b": 2", b": 3")
    assert edited(source, lambda data: data["n"].insert(0, 7)) == source.replace(b"[", b"[7, ")
    assert edited(source, lambda data: data.pop("a")) == source.replace(b'"a": 1, ', b"").replace(b'"a": 2, ', b"")


@pytest.mark.parametrize("value", [float("nan"), {1}, json.loads("[" * 201 + "]" * 201)])
def test_what_could_not_be_read_back_is_not_written(value):
    with pytest.raises(ub.BridgeError):
        edited(b'{"a": 1}', lambda data: data.update(a=value))


def test_locate():
    document = parse_json(b' {"a": "]",\r\n "b": [1,\r\n  {"c": 2}],\r\n "a": 3}')
    paths = [(), ("b",), ("b", 1, "c"), ("a",), ("b", 9, "c"), ("a", "x")]
    assert [document.locate(*path) for path in paths] == [(1, 2), (2, 7), (3, 9), (4, 7), (2, 7), (4, 7)]


def test_repeated_keys():
    assert parse_json(b'{"a": 1, "b": [{"c": 1, "c": 2, "d": 3}], "a": {}}').repeated_keys() == [("a",), ("b", 0, "c")]


@given(TEXT)
def test_only_brackets_outside_strings_count_as_nesting(text):
    def nested(depth):
        return f"[{json.dumps(text)},\n{'[' * (depth - 1)}{']' * depth}".encode()

    assert parse_json(nested(200)).data[0] == text
    with pytest.raises(ub.LimitError, match=r"line 2: .* 200 levels"):
        parse_json(nested(201))


@pytest.mark.parametrize(
    ("text", "line"),
    [('// Ours\n{"nodes": {}}', 1), ('\ufeff\n/* a\n b */ {"nodes": {}}', 2), ('{\n"a": 1 // b\n}', 2)],
)
def test_a_comment_in_json_is_named(tmp_path, text, line):
    (tmp_path / "Tree.json").write_bytes(text.encode())
    with pytest.raises(ub.BridgeError, match="not valid JSON") as caught:
        ub.load(tmp_path / "Tree.json")
    assert (caught.value.line, caught.value.help) == (line, "JSON has no comments, so remove this one")
