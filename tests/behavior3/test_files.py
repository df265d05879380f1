import json
from copy import deepcopy

import pytest
from behavior3.trees import node, tree

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.behavior3.shapes import is_behavior3

from support import FIXTURE, SHARED, changed_lines

FOLDERS = [FIXTURE / "Assets" / "Behavior3", SHARED / "corpus" / "behavior3"]
FILES = [path for folder in FOLDERS for path in sorted(folder.glob("*")) if path.suffix in (".json", ".b3")]
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)


class Shout(b3.Action):
    title = "Shout <word>"


@each_file
def test_an_untouched_save_gives_the_same_bytes(path, tmp_path):
    ub.save(ub.load(path), tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@each_file
def test_an_edit_changes_only_its_value(path, tmp_path):
    model, copy = ub.load(path), tmp_path / path.name
    model.tree().walk()[-1].title = "Édited"
    ub.save(model, copy)
    before, after = changed_lines(*(file.read_bytes().replace(b",", b",\n") for file in (path, copy)))
    assert (len(before), len(after)) == (1, 1)
    assert '"Édited"' in after[0]
    assert ub.load(copy).data == model.data


@each_file
def test_every_tree_shows_and_builds_with_stubs(path):
    model = ub.load(path)
    for spec in model.trees:
        assert spec.title in ub.show(model)
        assert len(model.build(spec.id or None, stubs={"*": None}).nodes()) >= len(spec.walk())


@pytest.mark.parametrize(("name", "shape"), [("made.json", "tree"), ("made.b3", "b3")])
def test_a_tree_made_in_python_is_saved_for_the_editor(name, shape, tmp_path):
    inner = b3.Priority([b3.Failer(), b3.Repeater(Shout(word="hey"), 2), b3.Runner()])
    ub.save(b3.BehaviorTree(b3.Sequence([inner, b3.Wait(500), b3.Inverter()])), tmp_path / name)
    model = ub.load(tmp_path / name)
    nodes = model.tree().walk()
    labels = ["Sequence", "Priority", "Failer", "Repeat 2x", "Shout hey", "Runner", "Wait 500ms", "Inverter"]
    assert (model.shape, [spec.label for spec in nodes]) == (shape, labels)
    assert {name: entry["category"] for name, entry in model.custom_nodes.items()} == {"Shout": "action"}
    assert len({(spec.display["x"], spec.display["y"]) for spec in nodes}) == len(nodes)
    for spec in nodes:
        rows = [model.tree().nodes[key].display["y"] for key in spec.links]
        assert rows == sorted(set(rows))


def test_a_dump_keeps_all_that_was_loaded():
    data = tree(a=node("Sequence", "gone", "b"), b=node("Inverter", child="gone"), loose={"name": "Wait", "extra": 1})
    data["nodes"]["b"]["id"] = "other"
    assert b3.BehaviorTree().load(data | {"fork": [1]}).dump() == data | {"fork": [1]}


def test_a_dump_moves_children_that_were_reordered():
    made = ub.load(FILES[1]).build()
    made.root.children.reverse()
    nodes = made.dump()["nodes"]
    first, second = (nodes[key] for key in nodes[made.root.id]["children"])
    assert first["name"] == "Wait"
    assert first["display"]["y"] < second["display"]["y"]


def test_two_nodes_with_one_id_are_not_dumped_as_one():
    with pytest.raises(ub.BridgeError, match="several nodes have the id 'a'"):
        b3.BehaviorTree(b3.Inverter(b3.Runner(id="a"), id="a")).dump()


def test_a_node_export_loads_and_has_no_tree_to_run(tmp_path):
    (path := tmp_path / "nodes.json").write_text('[{"name": "Go", "title": "Go", "category": "action"}]')
    assert ub.show(ub.load(path)) == "custom nodes:\n  Go (action)"
    with pytest.raises(ub.BridgeError, match="holds no tree"):
        ub.run(ub.load(path))


@pytest.mark.parametrize(
    "data",
    [
        [],
        [{"name": "x", "category": []}],
        {"nodes": [{"name": "Cube"}], "scenes": []},
        {"root": "root", "nodes": {"root": {"inputs": {}}}},
        {"trees": ["oak"]},
        {"data": {"nodes": {}}},
    ],
)
def test_other_json_is_not_taken_for_a_tree(data):
    assert not is_behavior3(data)


@pytest.mark.parametrize("entry", [7, {}, {"name": 7}, {"name": "Sequence", "children": "b"}])
def test_a_value_of_the_wrong_type_is_refused_with_its_line(entry, tmp_path):
    (path := tmp_path / "bad.json").write_text(f'{{"scope": "tree",\n"nodes": {{\n"a": {json.dumps(entry)}}}}}')
    with pytest.raises(ub.BridgeError, match=r"bad.json:3: nodes/a\S* must be"):
        ub.load(path)


def test_settings_are_saved_though_a_node_does_not_pass_them_on(tmp_path):
    class Strike(b3.Action):
        properties = {"damage": 1}  # noqa: RUF012

        def __init__(self, damage, reach=2, sound=None, **settings):
            super().__init__(**settings)
            self.damage, self.reach = damage, reach

    ub.save(b3.BehaviorTree(Strike(5, reach=[3], title="Hit")), tmp_path / "Strike.json")
    loaded = ub.load(tmp_path / "Strike.json").build().root
    assert (loaded.damage, loaded.reach, loaded.properties) == (5, [3], {"damage": 5, "reach": [3]})

    loaded.damage = 8
    assert b3.BehaviorTree(loaded).as_document().tree().walk()[0].properties == {"damage": 8, "reach": [3]}

    loud = b3.BehaviorTree(Strike(5, sound=print))
    with pytest.raises(ub.BridgeError, match="cannot hold the sound of Strike"):
        ub.save(loud, tmp_path / "Loud.json")
    ub.save(loud, tmp_path / "Loud.json", lossy=True)


def test_a_change_to_a_view_that_would_not_be_saved_fails():
    document = b3.BehaviorTree().as_document()
    with pytest.raises(AttributeError):
        document.trees.clear()
    with pytest.raises(TypeError):
        document.custom_nodes["Shout"] = {}


def test_arguments_are_saved_under_their_own_names_or_refused(tmp_path):
    class Hit(b3.Composite):
        def __init__(self, damage=1, **settings):
            super().__init__(**settings)
            self.damage = damage

    class Combo(Hit):
        def __init__(self, moves, *points, loop=False, **settings):
            super().__init__(children=moves, **settings)

    ub.save(b3.BehaviorTree(Combo([b3.Succeeder()], damage=9)), tmp_path / "Combo.json")
    assert ub.load(tmp_path / "Combo.json").tree().walk()[0].properties == {"damage": 9}
    with pytest.raises(ub.BridgeError, match="cannot hold the points of Combo"):
        ub.save(b3.BehaviorTree(Combo([], 1, 2)), tmp_path / "Points.json")


def test_a_built_tree_can_be_copied():
    built = ub.load(FIXTURE / "Assets/Behavior3/Guard.b3").build("Patrol")
    assert deepcopy(built).dump() == built.dump()


def test_an_elements_fields_are_its_properties():
    elements = ub.describe(b3.BehaviorTree(b3.Wait(milliseconds=250))).elements
    assert [element.fields for element in elements if element.kind == "node"] == [{"milliseconds": "250"}]


@pytest.mark.parametrize(("number", "shown"), [(200.0, "200"), (0.5, "0.5"), (1e21, "1e+21")])
def test_a_label_shows_a_whole_number_as_javascript_does(number, shown):
    tree = b3.BehaviorTree(b3.Wait(number))
    assert tree.root.label == tree.as_document().tree().walk()[0].label == f"Wait {shown}ms"
