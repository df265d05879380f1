"""Behaviour assets and Behavior3 files merge by meaning."""

import json

import pytest
from changes.merging import clean, disputed, edited, hunks, saved
from contract.samples import FILES

import unity_bridge as ub
from pyruntime import hfsm, tree
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.edits import Add, Move, Remove, Set

from support import FIXTURE


def sample(system):
    return (FIXTURE / "Assets" / FILES[system]).read_bytes()


def machine():
    layer = ub.Layer("Guard")
    layer.var("alert", False)
    for title in ("Idle", "Search", "Patrol", "Dead"):
        layer.root.add(title, hfsm.ITimedState(duration=1))
    return saved(layer)


def default(title):
    return lambda layer: setattr(layer.root, "default", layer.node(title))


def without(title):
    return lambda model: model.remove(model.node(title))


def titles(data):
    return [node.title for node in from_bytes(data).root.children]


def by_label(model, label):
    return next(element.id for element in ub.describe(model).elements if element.label == label)


@pytest.mark.parametrize("removed", ["Search", "Default"])
def test_the_default_is_a_state_and_not_an_index(removed):
    base = machine()
    merged = clean(base, edited(base, without(removed)), edited(base, default("Patrol")))
    assert from_bytes(merged).root.default.title == "Patrol"
    assert removed not in titles(merged)


def test_a_users_own_group_and_asset_classes_merge_by_meaning():
    base = machine()
    versions = [base, edited(base, without("Search")), edited(base, default("Patrol"))]
    scripts = {hfsm.IComposedState.script.guid.encode(): b"1" * 32, ub.Layer.script.guid.encode(): b"2" * 32}

    def disguised(data):
        for built_in, own in scripts.items():
            data = data.replace(built_in, own)
        return data

    assert clean(*map(disguised, versions)) == disguised(clean(*versions))


def test_two_defaults_conflict_on_one_line_and_all_else_is_merged():
    base = machine()
    ours = edited(base, default("Patrol"), lambda layer: layer.root.add("Flee"))
    theirs = edited(base, default("Search"), without("Idle"))
    messages, *taken = disputed(base, ours, theirs)
    assert messages == ["Guard: the default state is Patrol on ours and Search on theirs"]
    assert [from_bytes(data).root.default.title for data in taken] == ["Patrol", "Search"]
    assert all("Flee" in titles(data) and "Idle" not in titles(data) for data in taken)
    assert hunks(ub.merge(base, ours, theirs).data) == [(b"  defaultNodeIndex: 3\n", b"  defaultNodeIndex: 2\n")]


@pytest.mark.parametrize(
    "use",
    [
        default("Search"),
        lambda layer: layer.node("Idle").to(layer.node("Search"), layer.var("alert")),
        lambda layer: layer.node("Search").to(layer.node("Idle")),
        lambda layer: setattr(layer.node("Search").state, "duration", 9),
    ],
)
def test_a_link_to_or_an_edit_in_a_removed_state_conflicts(use):
    base = machine()
    add = lambda layer: layer.root.add("Flee")  # noqa: E731
    ours, theirs = edited(base, without("Search")), edited(base, use, add)
    messages, removed, kept = disputed(base, ours, theirs)
    assert len(messages) == 1
    assert messages[0].startswith("state Search: it is removed on ours and ")
    assert {change.kind for change in ub.diff(from_bytes(removed), from_bytes(edited(ours, add)))} <= {"moved"}
    assert kept == theirs


def test_an_edit_in_what_the_editor_left_as_an_orphan_conflicts():
    base = machine()
    ours = edited(base, lambda layer: setattr(layer.node("Dead"), "state", None))
    theirs = edited(base, lambda layer: setattr(layer.node("Dead").state, "duration", 9))
    _, first, second = disputed(base, ours, theirs)
    assert (first, second) == (ours, theirs)


def test_two_variables_of_one_name_conflict_and_the_uses_of_both_stay():
    def add(value, source):
        return lambda layer: layer.node(source).to(layer.node("Dead"), layer.var("hp", value) < 1)

    base = machine()
    ours, theirs = edited(base, add(5.0, "Idle")), edited(base, add(7.0, "Patrol"))
    hp = str(from_bytes(theirs).variable("hp").file_id).encode()
    for other in (theirs, theirs.replace(hp, b"77")):
        messages, *taken = disputed(base, ours, other)
        assert [message.partition(":")[0] for message in messages] == ["variable hp"]
        for data, value in zip(taken, (5, 7), strict=True):
            layer = from_bytes(data)
            assert [each.value for each in layer.variables_named("hp")] == [value]
            assert all(layer.node(at).transitions[0].conditions[0].value.name == "hp" for at in ("Idle", "Patrol"))


def test_two_new_transitions_that_share_a_file_id_both_stay():
    def link(weight):
        return lambda layer: layer.node("Idle").to(layer.node("Dead"), layer.var("alert"), weight=weight)

    base = machine()
    result = ub.merge(base, edited(base, link(2)), edited(base, link(3)))
    first, second = from_bytes(result.data).node("Idle").transitions
    assert (first.weight, second.weight, len(result.new_ids)) == (2, 3, 2)
    assert first.conditions[0] is not second.conditions[0]


def test_two_moves_on_the_canvas_give_one_of_the_places():
    def move(*place):
        return lambda layer: ub.apply(layer, Move(by_label(layer, "Idle"), place=place))

    base = machine()
    sides = edited(base, move(1, 900)), edited(base, move(900, 1))
    assert clean(base, *sides) == clean(base, *sides[::-1])
    assert clean(base, *sides) in sides


def chain(*values):
    model = ub.Graph("Chain")
    model.var("hp", 1.0)
    previous = model.start
    for value in values:
        previous >> (previous := model.add("LogValue", title=value))
    return saved(model)


def insert(title, after):
    def change(model):
        output = model.node(after).task.execution_outputs[0]
        following = output.input
        model.unlink(output)
        step = model.add("LogValue", title=title)
        model.link(output, step.task.inputs[0])
        model.link(step.task.execution_outputs[0], following)

    return change


def steps(data):
    task, found = from_bytes(data).start.task, []
    while task.successors:
        task = task.successors[0][1]
        found.append(task.node.title)
    return found


def test_steps_inserted_at_two_places_both_stay_and_at_one_place_conflict():
    base = chain("A", "B", "C")
    ours = edited(base, insert("X", "A"))
    assert steps(clean(base, ours, edited(base, insert("Y", "B")))) == list("AXBYC")
    messages, *taken = disputed(base, ours, edited(base, insert("Y", "A")))
    assert "A: the next step is X on ours and Y on theirs" in messages
    assert list(map(steps, taken)) == [list("AXBC"), list("AYBC")]


def test_two_new_uses_of_one_value_both_stay():
    def use(title):
        return lambda model: model.link(model.node("Two").task.value_outputs[0], model.node(title).task.value_inputs[0])

    base = edited(chain("A", "B"), lambda model: model.add("Float", title="Two", value=2))
    merged = from_bytes(clean(base, edited(base, use("A")), edited(base, use("B"))))
    assert all(merged.node(title).task.value_inputs[0].output.task.value == 2 for title in "AB")


def test_a_rename_reaches_the_other_sides_new_uses():
    base = sample("dialog")
    ours = edited(base, lambda dialog: dialog.rename_var("met", "known"))
    theirs = edited(base, lambda dialog: dialog.option(dialog.var("met")).say("met").set(dialog.var("met"), False))
    for sides in ((ours, theirs), (theirs, ours)):
        option = from_bytes(clean(base, *sides)).options[-1]
        assert (option.conditions[0].value.name, option.actions[0].text) == ("known", "met")
        assert option.actions[1].var_name == "known"


def test_a_rename_reaches_a_users_script_or_else_conflicts():
    def own(data, key=b"varName"):
        return data.replace(tree.CheckBool.script.guid.encode(), b"3" * 32).replace(b"varName", key)

    model = ub.Tree("T")
    model.var("alarm", False)
    model.root.set_task(tree.Sequence())
    base = saved(model)
    ours = edited(base, lambda model: model.rename_var("alarm", "siren"))
    theirs = edited(base, lambda model: model.root.add(tree.CheckBool(var_name="alarm")))
    assert b"varName: siren" in clean(base, ours, own(theirs))
    (message,), *_ = disputed(base, ours, own(theirs, b"flag"))
    assert message.endswith("flag is `alarm`, which may mean the variable that is now named siren")


def test_lines_and_options_of_both_writers_stay():
    def write(text):
        return lambda dialog: (dialog.options[0].say(text), dialog.option().say(f"{text}!"))

    base = sample("dialog")
    options = from_bytes(clean(base, edited(base, write("One")), edited(base, write("Two")))).options
    assert [action.text for action in options[0].actions[-2:]] == ["One", "Two"]
    assert [[action.text for action in option.actions] for option in options[3:]] == [["One!"], ["Two!"]]


def test_an_edit_finds_its_line_after_a_rebuild_has_shifted_the_ids():
    def built(*lines):
        dialog = ub.Dialog("Inn")
        for text, seconds in lines:
            dialog.option().say(text, seconds)
        for file_id, entry in enumerate(dialog.objects(), 11400000):
            entry.file_id = file_id
        return saved(dialog)

    merged = clean(built(("A", 1), ("B", 1)), built(("New", 1), ("A", 1), ("B", 1)), built(("A", 9), ("B", 1)))
    said = [(option.actions[0].text, option.actions[0].duration) for option in from_bytes(merged).options]
    assert said == [("New", 1), ("A", 9), ("B", 1)]


def forest():
    model = ub.Tree("T")
    model.root.set_task(tree.Sequence())
    for title in "PQ":
        branch = model.root.add(tree.Sequence(), title)
        branch.add(tree.Wait(), f"{title}1")
        branch.add(tree.Wait(), f"{title}2")
    return saved(model)


def under(child, parent):
    return lambda model: ub.apply(model, Move(by_label(model, child), parent=by_label(model, parent)))


def test_an_error_that_neither_side_has_is_a_conflict():
    base = forest()
    ours, theirs = edited(base, without("P1"), without("Q1")), edited(base, without("P2"))
    (message,), first, second = disputed(base, ours, theirs)
    assert "TRE003" in message
    assert (first, second) == (ours, edited(theirs, without("Q1")))


def test_moves_that_close_a_cycle_conflict():
    base = forest()
    sides = edited(base, under("P", "Q")), edited(base, under("Q", "P"))
    assert tuple(disputed(base, *sides)[1:]) == sides


def test_behavior3_nodes_merge_by_id():
    base = sample("behavior3")

    def wait(time):
        return lambda model: ub.apply(
            model, Add("node", by_label(model, "Priority"), "", "Wait", {"milliseconds": time})
        )

    merged = clean(base, edited(base, wait(1)), edited(base, wait(2)))
    data = json.loads(merged)["data"]["trees"][0]
    added = [data["nodes"][key] for key in data["nodes"][data["root"]]["children"][-2:]]
    assert [node["properties"]["milliseconds"] for node in added] == [1, 2]
    assert all(data["nodes"][node["id"]] is node for node in added)
    assert set(base.splitlines()) - set(merged.splitlines()) <= set(base.splitlines()) - set(
        edited(base, wait(1)).splitlines()
    )


def test_a_behavior3_conflict_leaves_json_on_either_side():
    base = sample("behavior3")
    ours = edited(base, lambda model: ub.apply(model, Remove(by_label(model, "Sees player"))))
    theirs = edited(base, lambda model: ub.apply(model, Set(by_label(model, "Sees player"), "range", 3)))
    (message,), *taken = disputed(base, ours, theirs)
    assert "Sees player" in message
    assert list(map(json.loads, taken)) == [json.loads(ours), json.loads(theirs)]


def test_a_rename_onto_the_other_sides_new_variable_conflicts():
    base = sample("dialog")
    ours = edited(base, lambda dialog: dialog.rename_var("met", "known"))
    theirs = edited(base, lambda dialog: dialog.option(dialog.var("known", False)).say("Hello"))
    _, first, second = disputed(base, ours, theirs)
    assert [value.name for value in from_bytes(first).values] == ["known", "rented"]
    assert from_bytes(first).options[-1].conditions[0].value.name == "known"
    assert second == theirs


def test_one_new_state_with_two_settings_conflicts():
    base = machine()
    sides = (edited(base, lambda layer, at=at: layer.root.add("Flee", hfsm.ITimedState(duration=at))) for at in (1, 2))
    assert disputed(base, *sides)[0] == ["state Flee: duration is `1` on ours and `2` on theirs"]


def test_the_csharp_tells_which_field_of_a_users_script_names_a_variable(project):
    source = "class Ring : Task { public string flag; void F(RuntimeTaskData it) { it.GetBool(flag); } }"
    (project / "Assets/Ring.cs").write_text(source)
    (project / "Assets/Ring.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'3' * 32}\n")
    base = edited(forest(), lambda model: model.var("alarm", False))
    ours = edited(base, lambda model: model.rename_var("alarm", "siren"))
    theirs = edited(base, lambda model: model.root.add(tree.CheckBool(var_name="alarm")))
    theirs = theirs.replace(tree.CheckBool.script.guid.encode(), b"3" * 32).replace(b"varName", b"flag")
    assert b"flag: siren" in clean(base, ours, theirs, path=project / "Assets/T.asset")


def test_two_nodes_of_one_name_are_told_apart_by_their_settings():
    base = sample("graph")
    sides = [edited(base, lambda g, text=text: g.insert(g.log(text), after=g.start)) for text in "ab"]
    assert disputed(base, *sides)[0] == ['LogValue: the source is String ("a") on ours and String ("b") on theirs']


def test_a_variable_has_one_conflict_that_names_its_types():
    base = sample("graph")
    sides = [edited(base, lambda g, value=value: g.var("luck", value)) for value in (1.0, 2)]
    assert disputed(base, *sides)[0] == ["variable luck: it is `Float = 1` on ours and `Integer = 2` on theirs"]
