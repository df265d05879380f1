"""Conversion to Python of state machines, trees, dialogs and Behavior3 files."""

import json
import runpy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.dialog import Dialog, choice
from pyruntime.dialog.actions import clip_at
from pyruntime.hfsm import ITimedState, Layer
from pyruntime.tree import Invert, Tree, Wait
from pyruntime.vars import Operand
from unity_bridge.systems import system_of

from support import FIXTURE, cli, expected, recorded_cases

VARIABLES = {"hfsm": "layer", "tree": "tree", "dialog": "dialog", "behavior3": "document"}
REFUSED = {
    "hfsm/broken_back_references": "'ColorState', whose script .* has no Python class",
    "hfsm/duplicate_variable_names": "refers to <Value 'hp'",
    "hfsm/error_null_service": "null entry among the services",
    "hfsm/error_null_transition": "null entry among the transitions",
    "hfsm/error_unlisted_value": "refers to <Value 'ghost'",
    "hfsm/error_unlisted_value_at_start": "refers to <Value 'ghost'",
    "hfsm/probe_callback_order": "'ProbeState', whose script",
    "hfsm/random_00": "S2 -> .nothing., which leads to no sibling",
    "hfsm/random_06": "Default -> Default, which leads to no sibling",
    "hfsm/random_15": "Default -> Default, which leads to no sibling",
    "hfsm/root_exit": "leads to no sibling",
    "hfsm/shifted_indexes": "null entry among the nodes",
    "hfsm/target_null_or_foreign": "leads to no sibling",
    "tree/error-null-child": "null entry among the nodes",
    "tree/error-null-service": "null entry among the services",
    "tree/missing-script-runs-forever": "'MoveTo', whose script",
    "tree/shared-child": "listed twice",
    "dialog/error_unlisted_value": "refers to <Value 'ghost'",
    "behavior3/load-error-limiter-zero": "maxLoop parameter in Limiter",
    "behavior3/load-error-maxtime-default": "maxTime parameter in MaxTime",
}
WITH_ORPHANS = ("sample_hfsm_layer", "npc_spear_man")


def script(model, lossy=False):
    return system_of(model).write_script(model, "script.py", lossy).decode()


def rebuilt(model, lossy=False):
    exec(script(model, lossy), names := {"__name__": "script", "__file__": "script.py"})
    return names[VARIABLES[model.system]]


def ids(model):
    if model.system == "behavior3":
        return [node.id for tree in model.trees for node in tree.walk()]
    planned = model.planned_file_ids()
    return [planned[entry] for entry in model.owned_objects()]


def result(model, scenario=None, **options):
    """The trace, with each id replaced by its position."""
    numbers = {str(id): f"#{number}" for number, id in enumerate(ids(model))}

    def without_ids(value):
        if isinstance(value, dict):
            return {without_ids(key): without_ids(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [without_ids(item) for item in value]
        first, at, rest = str(value).partition("@")
        return numbers[first] + at + rest if first in numbers else value

    return json.dumps(without_ids(ub.run(model, scenario, "null", **options).to_dict()))


@pytest.mark.parametrize(
    "case",
    [
        *recorded_cases("hfsm"),
        *recorded_cases("tree"),
        *recorded_cases("dialog"),
        *recorded_cases("behavior3", ".json"),
    ],
)
def test_a_script_runs_as_the_recorded_case_does_or_is_refused_by_name(case):
    model = ub.load(case)
    if case.stem == "probe_callback_order" and not any(entry.unknown for entry in model.stored):
        pytest.skip("another test has declared classes for its scripts")
    if reason := REFUSED.get(f"{model.system}/{case.stem}"):
        with pytest.raises(ub.BridgeError, match=reason) as refusal:
            script(model)
        assert refusal.value.path == case
    else:
        twin = rebuilt(model, lossy=case.stem in WITH_ORPHANS)
        assert result(twin, expected(case)) == result(model, expected(case))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Machines/Guard", "patrol.to(combat, when=sees_player)"),
        ("Trees/Sentry", 'respond.add(Wait(time=0.5), "Shout")'),
        ("Dialogs/Innkeeper", 'dialog.option(~met).say("Welcome to the Copper Kettle.", 2.0).set(met, True)'),
    ],
)
def test_a_built_asset_comes_back_in_the_builders_words_and_saves_the_same_bytes(name, line, tmp_path):
    asset, path = FIXTURE / f"Assets/{name}.asset", tmp_path / "built.py"
    assert cli("convert", asset, path).exit_code == 0
    assert line in path.read_text().splitlines() and "differs" not in path.read_text()
    runpy.run_path(path, run_name="__main__")
    assert path.with_suffix(".asset").read_bytes() == asset.read_bytes()


@pytest.mark.parametrize("name", ["Guard.b3", "Patrol.json"])
def test_a_behavior3_file_comes_back_the_same_but_for_its_node_ids(name, tmp_path):
    model = ub.load(FIXTURE / "Assets/Behavior3" / name)
    model.tree().walk()[1].data |= {"display": {"x": 5, "y": -7}, "note": [0.10000000149011612, True]}
    ub.save(model, tmp_path / name.replace(".", "_"), format="python")
    runpy.run_path(tmp_path / name.replace(".", "_"), run_name="__main__")
    saved = ub.load(next(tmp_path.glob("*.*")))
    text = json.dumps(saved.data)
    for new, old in zip(ids(saved), ids(model), strict=True):
        text = text.replace(new, old)
    assert json.loads(text) == model.data
    assert result(saved, stubs={"*": "failure"}) == result(model, stubs={"*": "failure"})


def test_what_the_builder_does_not_set_is_assigned_and_the_model_is_left_alone():
    layer = ub.load(FIXTURE / "Assets/Machines/Guard.asset")
    layer.node("Fire").rect.x = 12.5
    way = layer.node("Patrol").to(
        layer.node("Search"), when=(layer.var("ammo") > 0) & (layer.var("ammo") < 9) & layer.var("seesPlayer")
    )
    way.conditions[2].next_operand = Operand.OR
    twin = rebuilt(layer)
    assert twin.node("Fire").rect.x == 12.5
    assert [test.next_operand for test in twin.node("Patrol").transitions[1].conditions] == [0, 0, 1]
    assert way.file_id is None


def test_a_clip_and_a_cutscene_keep_what_finds_them():
    dialog = Dialog("Voiced")
    dialog.option().say("Hello", clip="Assets/Hello.wav").ask("Well?", choice("Go", cutscene="Assets/Go.playable"))
    dialog.option().say("Again").actions[0].audio_clip = clip_at("", "ab" * 16)
    first, second = rebuilt(dialog).options
    assert first.actions[0].audio_clip == clip_at("Assets/Hello.wav")
    assert first.actions[1].options == dialog.options[0].actions[1].options
    assert second.actions[0].audio_clip == clip_at("", "ab" * 16)


def test_what_no_run_uses_is_left_out_only_on_request(tmp_path):
    text = (FIXTURE / "Assets/Dialogs/Innkeeper.asset").read_text()
    (tmp_path / "a.asset").write_text(text.replace("  - text: No\n", "  - text: No\n    mood: 3\n"))
    document = ub.load(FIXTURE / "Assets/Behavior3/Patrol.json")
    document.data["nodes"]["loose"] = {"name": "Runner"}
    for model, loss in (ub.load(tmp_path / "a.asset"), "unknown field mood"), (document, "unconnected node 'Runner'"):
        with pytest.raises(ub.BridgeError, match=loss):
            script(model)
        assert result(rebuilt(model, lossy=True)) == result(model)


@pytest.mark.parametrize(
    ("nodes", "reason"),
    [
        ({"a": {"name": "Inverter", "child": "a"}}, "in a cycle"),
        ({"a": {"name": "Inverter", "child": "b"}}, "'b', which stands for no node"),
        ({"a": {"name": "Inverter", "child": "b"}, "b": {"name": "Runner", "id": "a"}}, "which several nodes have"),
        ({"a": {"name": "Runner", "children": ["a"]}}, "the children of 'Runner'"),
        ({"a": {"name": "Own", "properties": {"deep": json.loads("[" * 300 + "]" * 300)}}}, "nested too deeply"),
    ],
)
def test_a_behavior3_tree_that_the_builder_cannot_make_is_refused(nodes, reason):
    with pytest.raises(ub.BridgeError, match=reason):
        script(b3.Document({"root": "a", "nodes": nodes}), lossy=True)


def test_an_edit_of_a_behavior3_script_is_not_undone_by_the_files_own_entries():
    text = script(b3.Document({"root": "a", "nodes": {"a": {"name": "Wait", "properties": {}, "display": {"x": 1}}}}))
    exec(text.replace("Wait()", "Wait(50)"), names := {"__name__": "script"})
    [wait] = names["document"].tree().walk()
    assert (wait.properties, wait.display) == ({"milliseconds": 50}, {"x": 1})


def test_depth_is_no_limit():
    tree, layer, top = Tree("Deep", Invert()), Layer("Deep"), b3.Runner()
    node, group = tree.root, layer
    for _ in range(1200):
        node, group, top = node.add(Invert()), group.add_group("Inner"), b3.Inverter(top)
    for model in tree, layer, b3.BehaviorTree(top).as_document():
        assert len(ids(rebuilt(model))) == len(ids(model))


WORDS = ["layer", "tree", "dialog", "option", "document", "choice", "key", "class", "ub", "id", '"""', "\\", "'\n)"]
texts = st.text() | st.sampled_from(WORDS)


@settings(max_examples=50)
@given(texts, texts)
def test_text_stays_text(name, text):
    layer, tree, dialog = Layer(name, default=text), Tree(name, Invert(), text), Dialog(name)
    layer.add(name, ITimedState()).to(layer.root.default, when=layer.var(name, text) == text)
    tree.root.add(Invert(), name).add(Wait(), text)
    dialog.option(dialog.var(text, name) != text).say(text).ask(name, choice(text, triggers=name))
    document = b3.BehaviorTree(b3.Action(name=name, title=text, properties={name: text}), title=name).as_document()
    for model in layer, tree, dialog:
        assert result(rebuilt(model)) == result(model)
    assert rebuilt(document).data == document.data
