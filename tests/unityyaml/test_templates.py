"""Templates and the bulk reader are shortcuts. With them and without, every file gives the same."""

import pickle
import re
from random import Random

import pytest

import unity_bridge as ub
from pyruntime.schema import Record, Serialized
from unity_bridge.assets import reader
from unity_bridge.assets.origin import is_tidy
from unity_bridge.storage.io import from_bytes
from unity_bridge.unityyaml import templates
from unity_bridge.unityyaml.tokens import shared_tokens

from support import FIXTURE, changed_lines

ASSETS = [path for path in sorted(FIXTURE.rglob("*.asset")) if b"&11400000" in path.read_bytes()]
VALUES = [
    *("", " ", " 7", " -1", " 1.5", " x y ", "  x", " x\t", " 'x'", " é", " a: b", " - x", " 99999999999", "x"),
    *(" []", " {}", " {fileID: 0}", " {fileID: 5}", " {fileID: 011400000}", " {fileID: 11400000}", " {fileID: x}"),
    *(" {fileID: 123456789012345678901}", " {fileID: 1, guid: abc, type: 2}", " x\n    y", " x\n", " 1\n  extra: 2"),
]


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, Serialized):
        return value.file_id, value.external_ref
    return contents(value) if isinstance(value, Record) else repr(value)


def contents(record):
    names = [*record.fields(), "raw", "name", "script", "line", "unknown", "load_error"]
    return type(record).__name__, {name: plain(getattr(record, name, None)) for name in names}


def outcome(data, path):
    try:
        objects = [(repr(entry), entry.line, repr(entry.fields)) for entry in ub.UnityFile.from_bytes(data)]
        model = from_bytes(data, path)
    except ub.BridgeError as error:
        return str(error), error.line
    return objects, is_tidy(model), [contents(entry) for entry in model.stored]


@pytest.fixture
def both_ways(monkeypatch):
    def read(data, path, primer):
        outcomes = []
        for uses, fewest in ((10**9, 10**9), (1, 0)):
            monkeypatch.setattr(templates, "_USES_BEFORE_TEMPLATE", uses)
            monkeypatch.setattr(reader, "_FEWEST_FOR_BULK", fewest)
            shared_tokens.clear()
            ub.UnityFile.from_bytes(primer)
            outcomes.append(outcome(data, path))
        return outcomes

    yield read
    shared_tokens.clear()


def damaged(text, random):
    lines = text.split("\n")
    for _ in range(random.randint(1, 3)):
        at = random.randrange(2, len(lines))
        match random.randrange(6):
            case 0:
                del lines[at]
            case 1:
                lines.insert(at, lines[at])
            case 2:
                lines[at] = lines[at].partition(":")[0] + ":" + random.choice(VALUES)
            case 3:  # A script that has no class.
                guid = random.choice(re.findall(r"guid: \w+", text))
                lines = [line.replace(guid, "guid: " + "f" * 32) for line in lines]
            case _:
                at = random.choice([at for at, line in enumerate(lines) if re.search(r"fileID: -?[1-9]\d*\}", line)])
                lines[at] = re.sub(r"-?\d+\}", random.choice([*re.findall(r"&(-?\d+)", text), "0"]) + "}", lines[at])
    return "\n".join(lines)


@pytest.mark.parametrize("path", ASSETS, ids=lambda path: path.stem)
def test_a_damaged_asset_reads_the_same_either_way(path, both_ways):
    text, random = path.read_text(encoding="utf-8"), Random(path.stem)
    for version in [text, text.rstrip("\n"), *(damaged(text, random) for _ in range(25))]:
        ending = random.choice([r"\g<0>", "\r\n"])
        data, primer = (re.sub(r" ?\n", ending, each).encode() for each in (version, text))
        slow, fast = both_ways(data, path, primer)
        assert fast == slow


@pytest.fixture
def large(tmp_path):
    g = ub.Graph("Large")
    hp = g.var("hp", 1.0)
    g.chain(g.start, *(g.set(hp, hp + number) for number in range(150)))
    ub.save(g, tmp_path / "Large.asset")
    return tmp_path / "Large.asset"


def last_node(graph):
    return [entry for entry in graph.stored if hasattr(entry, "rect")][-1]


def test_a_large_asset_keeps_its_text_unbuilt_until_it_is_asked_for(large):
    node = last_node(ub.load(large))
    assert node.deferred_raw
    assert node.raw["rect"] is node.rect.raw
    assert node.raw["task"] == {"fileID": str(node.task.file_id)}


def test_text_that_is_built_late_can_be_edited_and_belongs_to_one_object(large):
    before, graph = large.read_bytes(), ub.load(large)
    last_node(graph).raw["m_PrefabAsset"]["fileID"] = "7"
    ub.save(graph, large)
    assert changed_lines(before, large.read_bytes()) == (
        ["  m_PrefabAsset: {fileID: 0}"],
        ["  m_PrefabAsset: {fileID: 7}"],
    )


def test_a_row_survives_pickling(large):
    file = ub.UnityFile.load(large)
    assert file.objects[-1].row
    assert pickle.loads(pickle.dumps(file)).objects[-1].fields == file.objects[-1].fields


def test_a_key_that_only_begins_like_the_name_makes_no_template(both_ways):
    data = ASSETS[0].read_bytes().replace(b"  m_Name:", b"  m_Name:x:")
    slow, fast = both_ways(data, ASSETS[0], primer=data)
    assert fast == slow
