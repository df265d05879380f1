import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.dialog import Talk
from pyruntime.graph import tasks
from pyruntime.hfsm import ITimedState
from pyruntime.tree import Sequence, Wait
from unity_bridge.storage.io import any_from_bytes

from support import DATA, FIXTURE, cli

ASSETS = sorted((FIXTURE / "Assets").rglob("*.asset"))
TREE = next(path for path in ASSETS if isinstance(ub.load(path), ub.Tree))
DIALOG = next(path for path in ASSETS if isinstance(ub.load(path), ub.Dialog))


@pytest.fixture
def told(tmp_path):
    """Saves a model, edits a loaded copy, and gives the lines of the diff."""

    def tell(model, edit):
        ub.save(model, tmp_path / "old.asset")
        edit(edited := ub.load(tmp_path / "old.asset"))
        ub.save(edited, tmp_path / "new.asset")
        return [str(change) for change in ub.diff(tmp_path / "old.asset", tmp_path / "new.asset")]

    return tell


def damage():
    g = ub.Graph("Damage")
    hp, armour = g.var("hp", 100.0), g.var("armour", 5.0)
    g.start >> g.set(hp, hp - 12.5) >> g.log(armour)
    return g


def lights():
    layer = ub.Layer("Lights", default="Green")
    speed = layer.var("speed", 0.0)
    green, red = layer.node("Green"), layer.add("Red")
    red.to(green, speed > 0)
    return layer


def variable_node(graph, name):
    return next(node for node in graph.nodes() if getattr(node.task, "value_id", None) == name)


def move_two(graph):
    for node in graph.nodes()[:2]:
        node.rect.x += 10


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (lambda g: None, []),
        (lambda g: setattr(variable_node(g, "armour").task, "value_id", "hp"), ["Log now reads `hp`, was `armour`"]),
        (lambda g: setattr(g.node(tasks.Float).task, "value", 20), ["Set hp now reads `hp - 20`, was `hp - 12.5`"]),
        (lambda g: setattr(g.variable("hp"), "value", 80), ["variable hp: `Float = 100` is now `Float = 80`"]),
        (lambda g: g.var("dead", False), ["added variable dead: `Bool = false`"]),
        (move_two, ["2 nodes moved or resized on the canvas"]),
        (
            lambda g: g.node(tasks.LogValue) >> g.log("done"),
            ['Log armour now leads to `Log "done"`, was nothing', 'added step: `Log "done"`'],
        ),
        (
            lambda g: g.remove(g.node(tasks.LogValue), variable_node(g, "armour")),
            ["Set hp = hp - 12.5 now leads to nothing, was `Log armour`", "removed step: `Log armour`"],
        ),
        (lambda g: setattr(g, "enabled", True), ['Graph "Damage" &11400000: enabled `0` is now `1`']),
    ],
)
def test_a_graph_s_changes_are_in_the_designer_s_terms(told, edit, lines):
    assert told(damage(), edit) == lines


def test_a_change_deep_in_a_long_formula_is_one_short_line(told):
    g = ub.Graph("Sum")
    total = g.var("n", 0.0)
    for number in range(300):
        total = total + number
    g.start >> g.log(total)
    edit = lambda g: setattr(next(n for n in g.nodes(tasks.Float) if n.task.value == 150).task, "value", -1)  # noqa: E731
    assert told(g, edit) == ["Add now reads at B `-1`, was `150`"]


def test_an_integer_in_place_of_a_float_is_a_change(told):
    def edit(g):
        g.remove(g.node(tasks.Float))
        g.link(g.add(tasks.Int, value=2).output("Value"), g.node(tasks.Mul).input("B"), check_types=False)

    g = ub.Graph("Double")
    g.start >> g.log(g.var("hp", 1.0) * 2)
    assert told(g, edit) == ["Log now reads `hp * Integer(2)`, was `hp * 2`"]


def test_a_condition_is_worded(told):
    def edit(layer):
        (condition,) = layer.node("Red").transitions[0].conditions
        condition.operation, condition.f_constant = 3, 0.5

    assert told(lights(), edit) == ["Red -> Green: `speed > 0` is now `speed >= 0.5`"]


def test_indexes_are_read_as_references(told):
    assert told(lights(), lambda layer: layer.root.state.nodes.reverse()) == [
        "Lights: the default state `Green` is now `Red`",
        "Lights: the order of states `Green, Any, Red` is now `Red, Any, Green`",
    ]


def test_a_tree_s_and_a_dialog_s_changes_are_worded(told, tmp_path):
    def slower(tree):
        next(node.task for node in tree.nodes() if isinstance(node.task, Wait)).time = 99

    def reorder(tree):
        next(node.task for node in tree.nodes() if isinstance(node.task, Sequence)).nodes.reverse()

    def reword(dialog):
        next(act for option in dialog.options for act in option.actions if isinstance(act, Talk)).text = "Begone."

    for path, edit, words in [
        (TREE, slower, "is now `Wait 99 s`"),
        (TREE, reorder, "the order of children"),
        (DIALOG, reword, 'is now `say "Begone."'),
    ]:
        edit(edited := ub.load(path))
        (change,) = ub.diff(path, edited)
        assert words in change.message


def test_a_nested_state_is_named_with_its_group_and_a_move_is_one_line(told):
    layer = lights()
    layer.add_group("Night").add("Amber")

    def edit(layer):
        night, amber = layer.node("Night"), layer.node("Amber")
        night.any.to(night.exit)
        night.state.nodes.remove(amber)
        layer.root.state.nodes.append(amber)
        amber.parent = layer.root

    assert told(layer, edit) == [
        "added Night/Any -> Exit: `always`",
        "Amber now stands `at the top`, was `in Night`",
    ]


def test_a_reference_that_led_to_a_removed_state_is_told_truly(tmp_path):
    ub.save(layer := lights(), old := tmp_path / "old.asset")
    green, red = (layer.node(title).file_id for title in ("Green", "Red"))
    layer.remove(layer.node("Red"))
    ub.save(layer, new := tmp_path / "new.asset")
    for path, target in ((old, red), (new, green)):
        file = ub.UnityFile.load(path)
        file[green].fields["fallback"] = {"fileID": str(target)}
        file.save(path)
    assert (ub.diff(old, new)[-1].old, ub.diff(old, new)[-1].new) == (f'Node "Red" &{red}', f'Node "Green" &{green}')


def test_a_new_child_is_told_with_its_place(told):
    tree = ub.Tree("T", Sequence())
    tree.root.add(Wait(), "Walk")
    assert told(tree, lambda tree: tree.root.add(Wait(time=3), "Nap")) == [
        "added Nap under Sequence, after Walk: `Wait 3 s`"
    ]


def test_the_order_of_a_graph_s_nodes_is_one_short_line_unless_another_start_runs(told):
    graph = damage()
    graph.add(tasks.Start) >> graph.log("late")
    assert told(graph, lambda g: g.root.task.nodes.reverse()) == [
        "Damage: the order of nodes changed",
        'Damage now starts with `Set hp = hp - 12.5`, was `Log "late"`',
    ]


def greeter():
    dialog = ub.Dialog("Greeter")
    met = dialog.var("met", False)
    dialog.option(~met).say("Hello.", 1).say("Sit.", 1)
    dialog.option().say("Again?", 1)
    return dialog


def add_an_option_and_edit_another(dialog):
    dialog.option()
    dialog.options[0].conditions[0].b_constant = True


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (add_an_option_and_edit_another, ["option 0: `not met` is now `met`", "added option 2: `always`"]),
        (lambda d: d.options.reverse(), ["Greeter: the order of options `not met, always` is now `always, not met`"]),
        (
            lambda d: d.options[1].actions.append(d.options[0].actions.pop()),
            ['say "Sit." (1 s) now stands `in option 1`, was `in option 0`'],
        ),
    ],
)
def test_a_dialog_s_options_are_paired(told, edit, lines):
    assert told(greeter(), edit) == lines


def test_the_package_s_json_is_paired_by_content(tmp_path):
    ub.save(dialog := greeter(), asset := tmp_path / "old.asset")
    ub.save(dialog, old := tmp_path / "old.json", format="dialog-json")
    assert ub.diff(asset, old) == []
    dialog.options[1].actions[0].text = "You!"
    dialog.option(dialog.var("met")).say("New.", 1)
    dialog.options.insert(0, dialog.options.pop())
    ub.save(dialog, new := tmp_path / "new.json", format="dialog-json")
    assert [str(change) for change in ub.diff(old, new)] == [
        'added option 0: `met: say "New." (1 s)`',
        'an action in option 2: `say "Again?" (1 s)` is now `say "You!" (1 s)`',
    ]


def test_a_long_text_is_cut_to_where_it_differs(told):
    dialog = greeter()
    dialog.options[1].actions[0].text = text = "la " * 200 + "cat" + " la" * 200
    (line,) = told(dialog, lambda d: setattr(d.options[1].actions[0], "text", text.replace("cat", "dog")))
    assert "cat" in line and "dog" in line and len(line) < 250


def test_a_reference_to_another_file_is_told_by_path():
    scene = ub.UnityFile.load(path := FIXTURE / "Assets" / "Scenes" / "Arena.unity")
    trap, chest = (entry.fields for entry in scene if "graph" in entry.fields)
    trap["graph"] = chest["graph"]
    (change,) = ub.diff(path, scene)
    assert change.message.endswith("graph `Assets/Graphs/Ambush.asset` is now `Assets/Graphs/Chest.asset`")


def with_new_ids(text):
    return re.sub(r"(&|fileID: )(-?\d{12,17})\d*(?=[}\n])", r"\g<1>\g<2>7", text)


@pytest.mark.parametrize("path", ASSETS, ids=lambda path: path.name)
def test_recreated_objects_are_one_line(path):
    recreated = any_from_bytes(with_new_ids(path.read_text()).encode(), path)
    assert [change.kind for change in ub.diff(path, recreated)] == ["recreated"]


def test_a_recreated_orphan_is_no_noise():
    old, new = ub.UnityFile.load(TREE), ub.UnityFile.load(TREE)
    for file, file_id in ((old, 5), (new, 6)):
        file.add(ub.UnityObject(file_id, 104, "RenderSettings", {"m_Fog": "1"}))
    assert [change.kind for change in ub.diff(old, new)] == ["recreated"]


@pytest.mark.parametrize(("title", "start"), [("12) b", r"12\) b"), ("    four", "four")])
def test_a_title_starts_no_markdown_block(title, start):
    old, new = (ub.Layer("L", default=title) for _ in range(2))
    old.node(title).to(old.root.any, weight=1)
    new.node(title).to(new.root.any, weight=2)
    assert ub.diff(old, new)[0].markdown.startswith(f"{start} -> Any")


def test_an_edit_is_found_among_recreated_objects(tmp_path):
    ub.save(damage(), path := tmp_path / "old.asset")
    new = any_from_bytes(with_new_ids(path.read_text()).replace("value: 12.5", "value: 3").encode())
    assert [str(change) for change in ub.diff(path, new)][:-1] == ["Set hp now reads `hp - 3`, was `hp - 12.5`"]


def scalars(value, holder=None, step=None):
    if isinstance(value, str):
        yield holder, step
    else:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from scalars(child, value, key)


SMALL = [path for path in (*ASSETS, *(FIXTURE / "Assets").rglob("*.unity")) if path.stat().st_size < 40_000]


@given(st.sampled_from(SMALL), st.data())
def test_any_changed_field_is_a_difference(path, data):
    file = ub.UnityFile.load(path)
    holder, step = data.draw(st.sampled_from(list(scalars(data.draw(st.sampled_from(file.objects)).fields))))
    ids = [str(entry.file_id) for entry in file] if step == "fileID" else ["01", "0", "1"]
    holder[step] = data.draw(st.sampled_from([text for text in ids if text != holder[step]]))
    try:
        edited = any_from_bytes(file.to_bytes(), path)
    except ub.BridgeError:
        edited = file
    assert ub.diff(path, edited)


def test_line_endings_are_no_difference(tmp_path):
    (tmp_path / "crlf.asset").write_bytes(b"\xef\xbb\xbf" + TREE.read_bytes().replace(b"\n", b"\r\n"))
    done = cli("diff", TREE, tmp_path / "crlf.asset")
    assert (done.exit_code, done.stdout) == (0, "No difference.\n")


def test_other_files_are_compared_object_by_object():
    path = DATA / "reports" / "packed-arrays.asset"
    file = ub.UnityFile.load(path)
    file[11400000].fields["weights"].insert(1, "7")
    del file[11400000].fields["costs"]
    file.add(ub.UnityObject(5, 21, "Material", {"m_Name": "Orc"}))
    assert [str(change) for change in ub.diff(path, file)] == [
        'added Material "Orc" &5',
        'MonoBehaviour "Arrays" &11400000: removed costs: `010000001e000000`',
        'MonoBehaviour "Arrays" &11400000: added weights[1]: `7`',
    ]


def behavior3(tmp_path, name, **nodes):
    entries = {key: {"id": key, "display": {"x": 0, "y": 0}, **node} for key, node in nodes.items()}
    (tmp_path / name).write_text(json.dumps({"title": "T", "root": next(iter(nodes)), "nodes": entries}))
    return tmp_path / name


def test_behavior3_nodes_are_paired_and_worded(tmp_path):
    wait = lambda ms: {"name": "Wait", "properties": {"milliseconds": ms}}  # noqa: E731
    old = behavior3(tmp_path, "a.json", s={"name": "Sequence", "children": ["w", "f"]}, w=wait(5), f={"name": "Failer"})
    new = behavior3(tmp_path, "b.json", s={"name": "Sequence", "children": ["g", "w"]}, w=wait(9), g={"name": "Failer"})
    assert [str(change) for change in ub.diff(old, new)] == [
        "Sequence: the order of children `Wait 5ms, Failer` is now `Failer, Wait 9ms`",
        "node Wait 9ms: properties.milliseconds `5` is now `9`",
        "1 object re-created with a new id",
    ]


def test_formats_keep_text_as_text(tmp_path):
    ub.save(layer := lights(), old := tmp_path / "old.asset")
    layer.node("Red").title = "<b>`x`</b> @all"
    layer.node("<b>`x`</b> @all").transitions[0].weight = 2
    ub.save(layer, new := tmp_path / "new.asset")
    markdown = cli("diff", old, new, "--format", "markdown")
    assert markdown.exit_code == 1
    assert "`Red` is now `` <b>`x`</b> @all ``" in markdown.stdout
    assert r"- \<b\>\`x\`\</b\> \@all -> Green:" in markdown.stdout
    assert json.loads(cli("diff", old, new, "--format", "json").stdout)["changes"][0]["old"] == "Red"


def git(command):
    subprocess.run(["git", *command.split()], check=True)


@pytest.fixture
def repository(project, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("needs Git")
    monkeypatch.chdir(project)
    for command in ("init -q", "add .", "-c user.name=T -c user.email=t@example.com commit -qm first"):
        git(command)


@pytest.mark.parametrize("staged", [False, True])
def test_renames_go_by_guid(repository, project, staged):
    graphs = project / "Assets" / "Graphs"
    graph = ub.load(graphs / "Damage.asset")
    graph.variable("hp").value = 1
    ub.save(graph, graphs / "Damage.asset")
    ub.save(ub.load(graphs / "Attack.asset"), graphs / "Lookalike.asset")
    for ending in (".asset", ".asset.meta"):
        (graphs / f"Damage{ending}").rename(graphs / f"Hurt{ending}")
        (graphs / f"Attack{ending}").unlink()
    git("add ." if staged else "rm -q --cached Assets/Graphs/Chest.asset")
    assert cli("diff", "--rev", "HEAD", "Assets", "Assets/Graphs").stdout.splitlines() == [
        *("Assets/Graphs/Attack.asset", "  removed the file", ""),
        "Assets/Graphs/Hurt.asset",
        "  the file: the path `Assets/Graphs/Damage.asset` is now `Assets/Graphs/Hurt.asset`",
        *("  variable hp: `Float = 100` is now `Float = 1`", ""),
        *("Assets/Graphs/Lookalike.asset", "  added the file"),
    ]


def test_other_tools_files_are_passed_over(repository, project):
    (project / "settings.json").write_text('{ // A comment.\n"a": 1}')
    (project / "build.yaml").write_text("%YAML 1.2\n---\na: 1\n")
    assert cli("diff", "--rev", "HEAD").stdout == "No difference.\n"


def test_a_revision_is_compared_with_the_work_tree(repository, project):
    assert cli("diff", "--rev", "HEAD").exit_code == 0
    graph = ub.load("Assets/Graphs/Damage.asset")
    graph.variable("hp").value = 1
    ub.save(graph, "Assets/Graphs/Damage.asset")
    ub.save(damage(), "Assets/Graphs/Neuf é.asset")
    (project / "Assets" / "notes.json").write_text('{"a": 1}')
    done = cli("diff", "--rev", "HEAD", "Assets")
    assert done.exit_code == 1
    assert done.stdout.strip().split("\n\n") == [
        "Assets/Graphs/Damage.asset\n  variable hp: `Float = 100` is now `Float = 1`",
        "Assets/Graphs/Neuf é.asset\n  added the file",
    ]
    assert "notes.json" not in done.stdout
    assert "there is no revision 'nowhere'" in cli("diff", "--rev", "nowhere").stderr
    assert cli("diff", "--rev", "HEAD", "Assets/Typo.asset").exit_code == 2


def test_a_field_of_an_unknown_script_gets_one_line(tmp_path):
    ub.save(ub.Tree("T", Wait(time=2)), tmp_path / "old.asset")
    old = (tmp_path / "old.asset").read_bytes().replace(Wait.script.guid.encode(), b"ab" * 16)
    (change,) = ub.diff(any_from_bytes(old), any_from_bytes(old.replace(b"time: 2", b"time: 5")))
    assert (change.aspect, change.new) == ("time", "5")


def test_assets_of_two_systems_differ_in_kind():
    assert [(change.old, change.new) for change in ub.diff(TREE, DIALOG)] == [("tree", "dialog")]


def test_a_replaced_script_is_told_beside_a_changed_field(tmp_path):
    ub.save(ub.Tree("T", Wait(time=2)), tmp_path / "old.asset")
    old = (tmp_path / "old.asset").read_bytes().replace(Wait.script.guid.encode(), b"ab" * 16)
    new = old.replace(b"time: 2", b"time: 5").replace(b"ab" * 16, b"cd" * 16)
    assert any("cd" * 16 in change.new for change in ub.diff(any_from_bytes(old), any_from_bytes(new)))


def test_behavior3_trees_that_share_an_id_still_differ():
    old, new = (ub.load(FIXTURE / "Assets/Behavior3/Guard.b3") for _ in range(2))
    for document in (old, new):
        document.body["trees"].append(json.loads(json.dumps(document.body["trees"][0])))
    new.trees[0].walk()[0].title = "Edited"
    assert any("Edited" in change.new for change in ub.diff(old, new))


def test_an_unknown_child_is_told_beside_a_move(tmp_path):
    leaves = {"w": {"name": "Wait"}, "f": {"name": "Failer"}}
    old = behavior3(tmp_path, "a.json", s={"name": "Sequence", "children": ["w", "f"]}, **leaves)
    new = behavior3(tmp_path, "b.json", s={"name": "Sequence", "children": ["f", "gone", "w"]}, **leaves)
    assert "Sequence: the unknown children nothing is now `gone`" in map(str, ub.diff(old, new))


def test_both_edits_of_a_long_text_are_told(told):
    dialog = greeter()
    dialog.options[1].actions[0].text = text = "cat" + " la" * 400 + " cat"
    (line,) = told(dialog, lambda d: setattr(d.options[1].actions[0], "text", text.replace("cat", "dog")))
    assert line.count("dog") == 2


def test_a_new_behavior3_node_is_told_with_its_type_and_properties(tmp_path):
    old = behavior3(tmp_path, "a.json", s={"name": "Sequence", "children": []})
    hit = {"name": "Attack", "title": "Hit", "properties": {"damage": 9}}
    new = behavior3(tmp_path, "b.json", s={"name": "Sequence", "children": ["a"]}, a=hit)
    assert list(map(str, ub.diff(old, new))) == ["added Hit under Sequence: `Hit (Attack, damage = 9)`"]


def test_a_new_transition_is_told_with_its_turn(told):
    def edit(layer):
        red = layer.node("Red")
        red.to(red)
        red.transitions.reverse()

    assert told(lights(), edit) == ["added Red -> Red, number 1 of 2: `always`"]


def test_an_action_is_paired_though_an_import_drops_its_name(tmp_path):
    ub.save(greeter(), old := tmp_path / "old.asset")
    new = with_new_ids(old.read_text()).replace("m_Name: Boolean", "m_Name: ").replace("Again?", "You!")
    changes = ub.diff(old, any_from_bytes(new.encode()))
    assert {change.kind for change in changes} == {"changed", "recreated"}
    assert changes[0].message == 'an action in option 1: `say "Again?" (1 s)` is now `say "You!" (1 s)`'


def test_untitled_children_are_told_apart_by_their_tasks(told):
    tree = ub.Tree("T", Sequence())
    for seconds in (1, 2):
        tree.root.add(Wait(time=seconds))
    assert told(tree, lambda tree: tree.root.task.nodes.reverse()) == [
        "Sequence: the order of children `Wait 1 s, Wait 2 s` is now `Wait 2 s, Wait 1 s`"
    ]


def test_a_move_between_two_named_paths_is_a_rename(repository, project):
    for name in ("Damage.asset", "Damage.asset.meta"):
        (project / "Assets/Graphs" / name).rename(project / "Assets/Trees" / name)
    assert "is now `Assets/Trees/Damage.asset`" in cli("diff", "--rev", "HEAD", "Assets/Graphs", "Assets/Trees").stdout


def shopkeeper(*first_lines, greeting="Hello."):
    dialog = ub.Dialog("Shopkeeper")
    met, gold = dialog.var("met", False), dialog.var("gold", 0)
    for line in first_lines:
        dialog.option(gold > 5).say(line, 1)
    dialog.option(~met).say(greeting, 1).say("Sit.", 1)
    dialog.option(met).say("Again?", 1)
    dialog.option().say("Bye.", 2)
    return dialog


def test_an_option_that_a_script_inserts_at_the_top_is_one_addition():
    option = 'option 0: `gold > 5: say "Rich." (1 s)`'
    assert list(map(str, ub.diff(shopkeeper(), shopkeeper("Rich.")))) == [f"added {option}"]
    assert list(map(str, ub.diff(shopkeeper("Rich."), shopkeeper()))) == [f"removed {option}"]
    assert list(map(str, ub.diff(shopkeeper(), shopkeeper("Rich.", greeting="Hi.")))) == [
        f"added {option}",
        'an action in option 1: `say "Hello." (1 s)` is now `say "Hi." (1 s)`',
    ]


@pytest.mark.parametrize("system", ["state", "tree", "dialog", "graph"])
def test_one_changed_field_of_a_users_class_is_told_alone(tmp_path, system):
    model = {"state": lights, "tree": lambda: ub.load(TREE), "dialog": lambda: ub.load(DIALOG), "graph": damage}[
        system
    ]()
    if system == "state":
        model.add("Bite", ITimedState())
    ub.save(model, tmp_path / "old.asset")
    file = ub.UnityFile.load(tmp_path / "old.asset")
    key = {"state": "loop", "tree": "time", "dialog": "audioClip", "graph": "value"}[system]
    fields = next(each.fields for each in file if key in each.fields and "iConstant" not in each.fields)
    fields["m_Script"]["guid"] = "ab" * 16
    fields.update(costVariable="stamina", cost="1")
    file.save(tmp_path / "old.asset")
    fields["cost"] = "2"
    file.save(tmp_path / "new.asset")
    (change,) = ub.diff(tmp_path / "old.asset", tmp_path / "new.asset")
    assert (change.aspect, change.old, change.new) == ("cost", "1", "2")
    assert "stamina" not in change.message


def test_an_asset_is_not_compared_with_a_meta_file():
    for pair in (TREE, f"{TREE}.meta"), (f"{TREE}.meta", TREE):
        done = cli("diff", *pair)
        assert (done.exit_code, done.stdout) == (2, "")
        assert f"{TREE.name}.meta: a .meta file can only be compared with another" in done.stderr
