"""Every system is described and edited in the same way."""

import pytest
from contract.samples import FILES, VARIABLES, every_case, every_system, sample, stubs_for, unity_systems
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.graph import Task
from pyruntime.vars import Condition
from unity_bridge.structure.edits import Add, Link, Move, Remove, Rename, Set, Unlink
from unity_bridge.systems import SYSTEMS, system_of
from unity_bridge.validation.check import check_model

from support import FIXTURE

NEW = {
    "graph": Add("task", class_name="Float", fields={"value": 2}),
    "hfsm": Add("state", label="New", class_name="ITimedState", fields={"duration": 2}),
    "tree": Add("task", label="New", class_name="Wait", fields={"time": 2}),
    "dialog": Add("action", "option 0", class_name="Talk", fields={"duration": 2}),
    "behavior3": Add("node", class_name="Wait", fields={"milliseconds": 2}),
}


def find(model, label):
    return next(element.id for element in ub.describe(model).elements if element.label == label)


def state_of(model):
    """All that the model holds, down to the labels of its references."""
    if model.system == "behavior3":
        return repr(model.data)
    return repr([(entry.file_id, [getattr(entry, name) for name in entry.fields()]) for entry in model.objects()])


@every_case
def test_every_element_comes_after_its_parent_and_every_edge_has_its_ends(case):
    structure, seen = ub.describe(ub.load(case)), {None}
    for element in structure.elements:
        assert element.parent in seen
        seen.add(element.id)
    assert {end for edge in structure.edges for end in (edge.source, edge.target)} <= seen | structure.outsiders.keys()


def test_a_state_machine_has_states_and_transitions():
    guard = sample("hfsm")
    structure, aim = ub.describe(guard), guard.node("Aim")
    state, transition = structure.by_id[str(aim.file_id)], structure.by_id[str(aim.transitions[0].file_id)]
    assert (state.kind, state.label, state.parent) == ("state", "Aim", str(guard.node("Combat").file_id))
    assert (state.fields, state.place) == ({"duration": "0.5", "loop": "false"}, (aim.rect.x, aim.rect.y))
    assert (transition.kind, transition.label, transition.text) == (
        "transition",
        "Aim -> Fire",
        "on finish when ammo > 0",
    )


@pytest.mark.parametrize("file", [*FILES.values(), "Graphs/Ambush.asset"])
def test_looking_changes_nothing(file):
    model = ub.load(FIXTURE / "Assets" / file)
    if model.system != "behavior3":
        model.var("unsaved", 1)
    before, stubs = state_of(model), stubs_for(model.system)
    ub.run(model, stubs=stubs), ub.show(model), ub.view(model, stubs=stubs), ub.describe(model), check_model(model)
    ub.diff(model, model.path)
    assert state_of(model) == before


@every_system
def test_an_added_element_can_be_set_saved_and_removed(system, tmp_path):
    model = sample(system)
    added, (field,) = ub.apply(model, NEW[system]), NEW[system].fields
    ub.apply(model, Set(added, field, 7))
    ub.save(model, path := tmp_path / FILES[system].partition("/")[2])
    saved = ub.describe(ub.load(path)).by_id[added]
    assert saved.fields.get(field) == "7" or saved.source.properties[field] == 7
    ub.apply(model, Remove(added))
    assert ub.diff(FIXTURE / "Assets" / FILES[system], model) == []


def test_a_machine_is_linked_and_keeps_its_roles():
    guard = sample("hfsm")
    dead = ub.apply(guard, Add("state", label="Dead", place=(5, 6)))
    transition = ub.apply(guard, Link(find(guard, "Patrol"), dead))
    ub.apply(guard, Set(transition, "when", guard.var("ammo") < 1))
    ub.apply(guard, Move(dead, position=0))
    assert ub.run(guard, {"set": {"ammo": 0}}).active == ["Dead"] and ub.run(guard).active == ["Patrol"]
    with pytest.raises(ub.BridgeError, match="has transitions"):
        ub.apply(guard, Move(dead, parent=find(guard, "Combat")))
    ub.apply(guard, Unlink(find(guard, "Patrol"), dead))
    ub.apply(guard, Move(dead, parent=find(guard, "Combat")))
    ub.apply(guard, Set(find(guard, "Combat"), "default", dead))
    ub.apply(guard, Rename(dead, "Down"))
    assert ub.run(guard, {"set": {"seesPlayer": True}}).active == ["Combat", "Down"]


def test_a_graph_is_linked_by_its_ports():
    g = ub.Graph("G")
    text = ub.apply(g, Add("task", class_name="String", fields={"value": "Hi"}))
    log = ub.apply(g, Add("task", class_name="LogValue"))
    ub.apply(g, Link(find(g, "Start"), log))
    ub.apply(g, Link(text, log, "Value", "Value"))
    assert ub.run(g).run_log[0].message == "Value : String = Hi"
    ub.apply(g, Unlink(text, log))
    assert ub.run(g).run_log[1].message == "Value is NULL"


def test_the_nodes_of_both_kinds_of_tree_move_but_not_into_themselves():
    sentry, guard = sample("tree"), sample("behavior3")
    ub.apply(sentry, Move(find(sentry, "Rest"), parent=find(sentry, "Respond"), position=0))
    assert ub.run(sentry, ["run for 1 frame"]).active[-1] == "Rest"
    ub.apply(guard, Link(find(guard, "Priority"), find(guard, "Attack for 5")))
    assert [node.name for node in guard.build(stubs={"*": None}).root.children][-1] == "Attack"
    for model, outer, inner in ((sentry, "Decide", "Respond"), (guard, "Priority", "Sequence")):
        with pytest.raises(ub.BridgeError, match="into itself"):
            ub.apply(model, Link(find(model, inner), find(model, outer)))


@given(st.sampled_from(SYSTEMS), st.data())
def test_any_edit_is_refused_whole_or_leaves_a_model_that_saves_as_it_is(tmp_path_factory, system, data):
    model, new = sample(system), NEW[system]
    for _ in range(6):
        ids = st.sampled_from(list(ub.describe(model).by_id))
        place, position = st.none() | st.just((1, 2)), st.none() | st.integers(0, 3)
        kinds, classes = st.sampled_from(["service", "option", new.kind]), st.sampled_from(["Timeout", new.class_name])
        fields, values = st.sampled_from([*new.fields, "when", "default", "nodes"]), st.sampled_from([1, None])
        arguments = {
            Add: (kinds, ids, st.just("New"), classes, st.just({}), place),
            Remove: (ids,),
            Link: (ids, ids),
            Unlink: (ids, ids),
            Set: (ids, fields, values),
            Move: (ids, place, st.none() | ids, position),
            Rename: (ids, st.just("Other")),
        }
        operation = data.draw(st.sampled_from(list(arguments)))
        edit = operation(*data.draw(st.tuples(*arguments[operation])))
        before = state_of(model)
        try:
            ub.apply(model, edit)
        except ub.BridgeError:
            assert state_of(model) == before
    ub.save(model, path := tmp_path_factory.mktemp("edits") / FILES[system].partition("/")[2])
    assert ub.show(path) == ub.show(model)
    damage = {"orphan-object", "dangling-reference", "stale-back-reference", "one-sided-link"}
    assert not damage & {finding.name for finding in ub.validate([path], notes=True)}


@unity_systems
@pytest.mark.parametrize("how", ["rename_var", "handle", "edit"])
def test_a_renamed_variable_is_still_used(system, how):
    (name, value), model = VARIABLES[system], sample(system)
    before = ub.run(model, {"set": {name: value}}, seed=1)
    if how == "rename_var":
        model.rename_var(name, "other")
    elif how == "handle":
        model.var(name).name = "other"
    else:
        ub.apply(model, Rename(find(model, name), "other"))
    after = ub.run(model, {"set": {"other": value}}, seed=1)
    assert name not in ub.show(model).split()
    assert [event[:3] for event in after.events] == [event[:3] for event in before.events]


def test_a_choice_follows_a_renamed_variable():
    innkeeper = sample("dialog")
    innkeeper.rename_var("rented", "paid")
    assert ub.run(innkeeper, {"choose": ["Yes"]}).variables == {"met": True, "paid": True}


@every_system
def test_only_a_declared_variable_that_nothing_uses_is_removed(system):
    model = sample(system)
    with pytest.raises(ub.BridgeError, match="declares none" if system == "behavior3" else "is still used by"):
        model.remove_var(VARIABLES[system][0])
    if system != "behavior3":
        model.remove_var(model.var("spare", 1))
        assert ub.diff(model.path, model) == []


@unity_systems
def test_a_handle_stands_for_its_variable(system):
    model = sample(system)
    spare = model.var("spare", 1)
    assert Condition(value=spare).value is model.variable("spare")
    model.destroy(spare)
    assert not model.find_variable("spare")


def test_load_can_insist_on_a_class():
    assert ub.load(FIXTURE / "Assets" / FILES["hfsm"], ub.Layer).name == "Guard"
    with pytest.raises(ub.BridgeError, match="expected a Tree, but this is a Layer"):
        ub.load(FIXTURE / "Assets" / FILES["hfsm"], ub.Tree)


@pytest.mark.parametrize("call", [ub.describe, lambda model: ub.apply(model, Remove("1"))])
def test_a_path_in_place_of_a_model_is_told_to_be_loaded(call):
    with pytest.raises(ub.BridgeError, match=r"(?s)but got str.*load"):
        call(str(FIXTURE / "Assets" / FILES["hfsm"]))


def test_a_task_can_have_fields_named_as_the_options_of_add():
    with ub.scope():

        class Zone(Task):
            inside: bool
            at: float

        graph = ub.Graph()
        added = ub.apply(graph, Add("task", class_name="Zone", fields={"inside": True, "at": 2}, place=(5, 6)))
        element = ub.describe(graph).by_id[added]
    assert (element.fields, element.place) == ({"inside": "true", "at": "2"}, (5, 6))


@pytest.mark.parametrize("system", ["graph", "tree"])
def test_a_node_that_has_no_title_is_named_after_its_class_in_a_form(system):
    model = sample(system)
    added = ub.apply(model, NEW[system]._replace(label=""))

    def name():
        editor = system_of(model).editor(model, None)
        return editor.name_of(editor.element(added))

    assert name() == NEW[system].class_name
    ub.apply(model, Rename(added, "Pause"))
    assert name() == "Pause"


def test_a_refused_addition_has_the_right_article():
    with pytest.raises(ub.BridgeError, match="cannot add an action to the asset"):
        ub.apply(sample("hfsm"), Add("action"))


def test_a_block_too_far_away_for_a_float_has_no_place():
    document = sample("behavior3")
    node = next(iter(document.tree().nodes.values()))
    node.display = {"x": 10**400, "y": 0.5}
    assert ub.describe(document).by_id[node.element_id].place is None
