"""A built model that replaces a file: what matches keeps its ids, places and text, and the result is still right."""

import contextlib
import json
import shutil
from collections import Counter
from random import Random

import pytest

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.graph import Input, Output, Task, tasks
from pyruntime.registry import scope
from pyruntime.schema import Rect, Serialized, Struct
from pyruntime.schema.scripts import declared_classes, is_built_in
from pyruntime.tree import Sequence, Wait
from unity_bridge.structure.edits import Add, Link, Move, Remove, Rename, Set
from unity_bridge.systems import SYSTEMS, system_named, system_of

from support import FIXTURE, SHARED, case_folder, cli

VARIABLES = {"graph": "graph", "hfsm": "layer", "tree": "tree", "dialog": "dialog", "behavior3": "document"}
pytestmark = pytest.mark.filterwarnings("ignore::unity_bridge.ProjectWarning")


def rebuilt(model, old="", new=""):
    """What the model's script builds, after an edit to its text."""
    script = system_of(model).write_script(model, "script.py", True).decode()
    assert old in script
    exec(script.replace(old, new, 1), names := {"__name__": "script", "__file__": "script.py"})
    return names[VARIABLES[model.system]]


def lines_changed(before, after):
    """The lines that go, and those that come, whatever their order."""
    old, new = (Counter(data.decode().splitlines()) for data in (before, after))
    return list((old - new).elements()), list((new - old).elements())


def drawn(model, path):
    """Saves as an editor with further fields would: with its own fileIDs and places. `was` and `friend` are unknown."""
    model, random = model.copy(), Random(1)
    model.before_save()
    for entry in model.objects()[1:]:
        entry.file_id = random.getrandbits(62)
        if hasattr(entry, "rect"):
            entry.rect = Rect(random.randrange(9000), random.randrange(9000), 211, 77)
    ub.save(model, path)
    file = ub.UnityFile.load(path)
    for entry in file:
        entry.fields |= {"was": str(entry.file_id), "friend": {"fileID": str(random.choice(file.objects).file_id)}}
    file.save()
    return path.read_bytes()


def replace(path, model):
    """Gives the fileIDs that went, and those that came."""
    before = {entry.file_id for entry in ub.UnityFile.load(path)}
    ub.save(model, path, overwrite=True)
    after = {entry.file_id for entry in ub.UnityFile.load(path)}
    return before - after, after - before


def meaning(model):
    """Every declared value, with positions for references. It leaves out what only the canvas shows."""
    numbers = {entry: number for number, entry in enumerate(model.owned_objects())}

    def plain(value):
        if isinstance(value, list):
            return [plain(item) for item in value]
        return (
            numbers[value] if isinstance(value, Serialized) else fields(value) if isinstance(value, Struct) else value
        )

    def fields(record):
        is_drawn = isinstance(record, Output) and isinstance(record.input, Input) and not record.followed
        skipped = ("rect", "input") if is_drawn else ("rect",)
        return {name: plain(getattr(record, name)) for name in record.fields() if name not in skipped}

    return [repr((entry.script, entry.name, fields(entry))) for entry in list(numbers)[1:]], repr(fields(model))


@pytest.mark.parametrize(
    "folder", [FIXTURE / "Assets", *map(case_folder, SYSTEMS), SHARED / "corpus/ecosystem", SHARED / "corpus/behavior3"]
)
def test_no_edit_is_no_diff(folder, tmp_path):
    if not folder.is_dir():
        pytest.skip("there is no ../shared folder")
    count = 0
    for source in sorted(path for path in folder.rglob("*") if path.suffix in (".asset", ".json", ".b3")):
        try:
            old = ub.load(source)
            built = rebuilt(old)
        except ub.BridgeError:
            continue  # The tests of the scripts say which are refused.
        ub.save(built, path := shutil.copyfile(source, tmp_path / source.name), format=old.origin.format)
        assert path.read_bytes() == source.read_bytes()
        count += 1
    assert count


def random_edit(model, random):
    elements = [element for element in ub.describe(model).elements if element.id]
    one, other = random.choice(elements), random.choice(elements)
    part = one.parts[0] if one.parts else one.source
    name = "" if isinstance(part, Struct) else type(part).__name__
    edits = [
        Remove(one.id),
        Rename(one.id, "Renamed"),
        Link(one.id, other.id),
        Move(one.id, position=0),
        Move(one.id, parent=other.id),
        Add(one.kind, one.parent, "Added", name),
        *(Set(one.id, key, random.choice([7, True, "seven"])) for key in list(one.fields)[:2]),
    ]
    with contextlib.suppress(ub.BridgeError):
        ub.apply(model, random.choice(edits))


@pytest.mark.parametrize("system", ["graph", "hfsm", "tree", "dialog"])
def test_random_edits_give_the_built_model_and_a_diff_as_small_as_editing_the_file(system, tmp_path):
    generator, ours, least = system_named(system).generator(), 0, 0
    usable = sorted((cls for cls in declared_classes() if is_built_in(cls) and generator.can_use(cls)), key=str)
    for seed in range(30):
        random, path, fresh = Random(seed), tmp_path / f"{seed}.asset", tmp_path / f"fresh{seed}.asset"
        before = drawn(generator({cls: cls.script for cls in usable}, random).sample().model, path)
        edited = ub.load(path)
        for _ in range(random.randrange(6)):
            random_edit(edited, random)
        built = edited.copy()
        built.origin, built.stored, built.path = None, (), None
        for entry in built.objects():
            entry.file_id = entry.raw = None
            if hasattr(entry, "rect"):
                entry.rect.suggest(x=0, y=0, width=200, height=50)
        wanted, old_file = meaning(built), ub.UnityFile.load(path)
        gone, _ = replace(path, built)
        after = path.read_bytes()
        assert meaning(ub.load(path)) == meaning(built) == wanted, seed
        for entry in ub.UnityFile.load(path):
            if old := old_file.get(entry.file_id):
                friend = old.fields["friend"]["fileID"]
                assert entry.fields["friend"]["fileID"] == ("0" if int(friend) in gone else friend), seed
            assert entry.fields.get("was") == (old and str(old.file_id)), seed
        ub.save(built, path)
        assert path.read_bytes() == after, seed
        ub.save(edited, fresh)
        ours += sum(map(len, lines_changed(before, after)))
        least += sum(map(len, lines_changed(before, fresh.read_bytes())))
    assert 0 < ours <= 1.3 * least


def innkeeper(first=None):
    dialog = ub.Dialog("Inn")
    met = dialog.var("met", False)
    if first:
        dialog.option(met).say(first)
    for text in ("Welcome", "Again?", "Go away"):
        dialog.option(~met).say(text).set(met, True)
    return dialog


@pytest.mark.parametrize("route", ["built", "dialog-json", "model-json"])
def test_a_new_first_option_only_adds_lines(route, tmp_path):
    path = tmp_path / ("Inn.json" if route == "model-json" else "Inn.asset")
    ub.save(innkeeper(), path)
    before, texts = path.read_bytes(), {entry.file_id: repr(entry) for entry in ub.load(path).objects()}
    if route == "dialog-json":
        ub.save(innkeeper("Hm"), tmp_path / "new.json", format="dialog-json")
        assert cli("convert", tmp_path / "new.json", path, "--force").exit_code == 0
    else:
        ub.save(innkeeper("Hm"), path, overwrite=True)
    remaining = iter(path.read_bytes().splitlines())
    assert all(line in remaining for line in before.splitlines())
    assert len({entry.file_id for entry in ub.load(path).objects()} - texts.keys()) == 2


def chain(*numbers, spare=None):
    g = ub.Graph("Chain")
    hp = g.var("hp", 1.0)
    if spare:
        g.var(*spare)
    g.chain(g.start, *(g.set(hp, hp + number) for number in numbers))
    return g


def places(graph):
    return {node.task.value: node.rect.astuple() for node in graph.nodes(tasks.Float)}


@pytest.mark.parametrize(("numbers", "added"), [((1, 9, 2, 3), 1), ((9, 1, 2, 3), 1), ((3, 1, 2), 0), ((1, 3), 0)])
@pytest.mark.parametrize("arranged", [False, True])
def test_the_steps_of_a_chain_keep_their_ids_and_places(numbers, added, arranged, tmp_path):
    drawn(chain(1, 2, 3), path := tmp_path / "Chain.asset")
    old, built = ub.load(path), chain(*numbers)
    if arranged:
        script = system_of(old).write_script(old, "script.py", True).decode()
        exec(script[script.index("g.arrange({") : script.index("if __name__")], {"g": built})
    gone, new = replace(path, built)
    size = len(chain(1).objects()) - len(chain().objects())
    assert (len(gone), len(new)) == (size * (len(numbers) < 3), size * added)
    assert all(places(ub.load(path))[number] == places(old)[number] for number in {1, 2, 3} & {*numbers})
    assert len(set(places(ub.load(path)).values())) == len(numbers)
    assert ub.run(path).variables == {"hp": 1 + sum(numbers)}


@pytest.mark.parametrize(
    ("name", "old", "new", "lines"),
    [
        ("Graphs/Damage", "12.5", "13.5", ["  value: 13.5"]),
        ("Machines/Guard", '"Search"', '"Seek"', ["  title: Seek"]),
        ("Trees/Sentry", "Wait(time=0.5)", "Wait()", [f"  time: {Wait().time:g}"]),
        ("Dialogs/Innkeeper", "Welcome to", "This is", ["  text: This is the Copper Kettle."]),
    ],
)
def test_one_changed_value_is_one_changed_line(name, old, new, lines, tmp_path):
    model = ub.load(FIXTURE / f"Assets/{name}.asset")
    built = rebuilt(model, old, new)
    before = drawn(model, path := tmp_path / "Drawn.asset")
    ub.save(built, path, overwrite=True)
    assert lines_changed(before, path.read_bytes())[1] == lines


def test_an_unknown_reference_to_a_removed_variable_leads_to_no_other(tmp_path):
    ub.save(old := chain(1, spare=("gone", 5)), path := tmp_path / "Chain.asset")
    file = ub.UnityFile.load(path)
    taken = chain(1, spare=("other", "text"))
    dangling = str(taken.planned_file_ids()[taken.variable("other")])
    file[11400000].fields |= {"watched": {"fileID": str(old.variable("gone").file_id)}, "lost": {"fileID": dangling}}
    file.save()
    gone, new = replace(path, taken)
    assert gone == {old.variable("gone").file_id} and len(new - {int(dangling)}) == 1
    assert ub.UnityFile.load(path)[11400000].fields["watched"] == {"fileID": "0"}


def machine(*titles):
    layer = ub.Layer("Machine")
    for title in titles:
        layer.add(title)
    return layer


def test_a_place_that_the_script_gives_wins_and_a_new_state_finds_room(tmp_path):
    ub.save(machine("A", "B"), path := tmp_path / "Machine.asset")
    old, built = ub.load(path), machine("New", "A", "B")
    built.node("B").rect.y = 999
    ub.save(built, path, overwrite=True)
    saved = ub.load(path)
    assert saved.node("A").rect == old.node("A").rect != saved.node("New").rect
    assert (saved.node("B").rect.x, saved.node("B").rect.y) == (old.node("B").rect.x, 999)


def test_the_model_gets_the_ids_and_places_but_none_of_the_files_text(tmp_path):
    before, built = drawn(chain(1), path := tmp_path / "Chain.asset"), chain(2)
    with pytest.raises(ub.BridgeError, match="overwrite=True"):
        ub.save(built, path)
    assert path.read_bytes() == before and not built.start.file_id
    ub.save(built, path, overwrite=True)
    assert ub.run(built).to_dict() == ub.run(path).to_dict() and places(built) == places(ub.load(path))
    ub.save(built, tmp_path / "Other.asset")
    assert b"friend" not in (tmp_path / "Other.asset").read_bytes()


def test_a_field_that_the_file_misspells_is_written_out(tmp_path):
    with scope():

        class Shake(Task, guid="d" * 32):
            strength: float

        def build():
            g = ub.Graph("G")
            g.add(Shake)
            return g

        ub.save(build(), path := tmp_path / "G.asset")
        path.write_bytes(path.read_bytes().replace(b"strength: 0", b"strenght: 4"))
        ub.save(build(), path, overwrite=True)
        assert b"strength: 0" in path.read_bytes()


def test_an_asset_of_another_system_is_replaced_whole(tmp_path):
    drawn(chain(1), path := tmp_path / "A.asset")
    ub.save(ub.Tree("A", Sequence()), path, overwrite=True)
    ub.save(ub.Tree("A", Sequence()), tmp_path / "B.asset")
    assert path.read_bytes() == (tmp_path / "B.asset").read_bytes()


def behavior3_tree(outline):
    def node(item):
        return b3.Sequence([node(child) for child in item]) if isinstance(item, list) else b3.Wait(milliseconds=item)

    return b3.BehaviorTree(node(outline), title="T")


def outline_of(tree, key):
    node = tree.nodes[key]
    heights = [tree.nodes[link].display["y"] for link in node.links]
    assert heights == sorted(set(heights))  # Or the editor would reorder them.
    return (
        [outline_of(tree, link) for link in node.links] if node.name == "Sequence" else node.properties["milliseconds"]
    )


@pytest.mark.parametrize("seed", range(40))
def test_behavior3_nodes_keep_their_ids_and_the_editor_would_keep_their_order(seed, tmp_path):
    random, path = Random(seed), tmp_path / "T.json"
    lists = [outline := []]
    for number in range(1, 12):
        random.choice(lists).append(item := number if random.random() < 0.7 else [])
        lists += [item] if item == [] else []
    text = json.dumps(data := behavior3_tree(outline).dump())
    for number, key in enumerate(data["nodes"]):
        text = text.replace(key, f"node{number}")
    data = json.loads(text)
    for key, entry in data["nodes"].items():
        entry |= {
            "was": [key[4:], "node3"],
            "display": {"x": entry["display"]["x"] + 1, "y": entry["display"]["y"] * 2},
        }
    path.write_text(json.dumps(data))
    for _ in range(random.randint(1, 3)):
        items = random.choice(lists)
        taken = items.pop(random.randrange(len(items))) if items and random.random() < 0.7 else 99
        items[(at := random.randint(0, len(items))) : at] = random.choice([[], [taken], [[taken]]])
    ub.save(built := behavior3_tree(outline), path, overwrite=True)
    saved, after = ub.load(path).tree(), path.read_bytes()
    assert outline_of(saved, saved.root) == outline and not saved.unconnected()
    keys = {entry["properties"].get("milliseconds"): key for key, entry in data["nodes"].items()}
    for node in saved.walk():
        if node.name == "Wait" and (number := node.properties["milliseconds"]) != 99:
            assert node.key == keys[number] and node.data["was"][0] == node.key[4:]
        assert node.data.get("was", [0, None])[1] in (None, *saved.nodes)
    ub.save(built, path)
    assert path.read_bytes() == after


def test_a_behavior3_node_does_not_inherit_what_would_change_a_run(tmp_path):
    nodes = {
        "top": {"name": "Sequence", "children": ["a", "b", "limit"]},
        "a": {"id": "shared", "name": "Wait", "properties": {"milliseconds": 1}},
        "b": {"id": "shared", "name": "Wait", "properties": {"milliseconds": 2}},
        "limit": {"name": "Limiter", "properties": {}},
        "broken": {"name": "MaxTime", "properties": {"maxTime": 0}},
        "spare": {"name": "Runner"},
    }
    (path := tmp_path / "T.json").write_text(json.dumps({"root": "top", "nodes": nodes}))
    waits = [b3.Wait(milliseconds=1), b3.Wait(milliseconds=2)]
    ub.save(b3.BehaviorTree(b3.Sequence([*waits, b3.Limiter(b3.Runner(id="mine"), max_loop=1)])), path, overwrite=True)
    assert [node.id for node in ub.load(path).build().nodes()] == ["top", "a", "b", "limit", "mine"]
    assert [node.key for node in ub.load(path).tree().unconnected()] == ["spare"]
