import pytest
from hfsm.machines import RESTLESS, guard, machines, pair
from hypothesis import given, settings

import unity_bridge as ub
from pyruntime.hfsm import ITimedState, Layer, Timeout
from unity_bridge.assets.writer import write_asset

from support import DATA, FIXTURE


def test_a_new_layer_is_what_the_editor_saves():
    recorded = ub.load(DATA / "conformance" / "hfsm" / "new_asset.asset")
    layer = Layer("new_asset")
    for ours, theirs in zip(layer.objects(), recorded.objects(), strict=True):
        ours.file_id = theirs.file_id
    assert write_asset(layer).to_bytes() == recorded.path.read_bytes()


def test_the_fixture_is_what_the_builder_makes():
    (layer := guard()).keep_grid()
    assert write_asset(layer).to_bytes() == (FIXTURE / "Assets" / "Machines" / "Guard.asset").read_bytes()


@settings(max_examples=25)
@given(machines())
@pytest.mark.parametrize("ending", [".asset", ".json"])
def test_a_saved_machine_runs_as_the_built_one(tmp_path_factory, ending, layer):
    path = tmp_path_factory.mktemp("saved") / f"Random{ending}"
    before = ub.run(layer, RESTLESS).to_dict()
    ub.save(layer, path)
    assert ub.run(ub.load(path), RESTLESS).to_dict() == before


@pytest.mark.parametrize(
    ("title", "roles"),
    [("Aim", [None, "Any", "Exit"]), ("Combat/Any", ["Aim", None, "Exit"]), ("Fire", ["Aim", "Any", "Exit"])],
)
def test_removing_a_node_keeps_the_roles(title, roles):
    layer = guard()
    combat, doomed = layer.node("Combat"), layer.node(title)
    layer.remove(doomed)
    assert [node and node.title for node in (combat.default, combat.any, combat.exit)] == roles
    assert all(way.node in combat.children for node in combat.children for way in node.transitions)


def test_removing_a_group_leaves_no_orphans_and_keeps_the_variables():
    layer = ub.load(FIXTURE / "Assets" / "Machines" / "Guard.asset")
    layer.remove(layer.node("Combat"))
    assert set(layer.objects()) == set(layer.owned_objects())
    assert [node.title for node in layer.nodes()] == ["Node", "Patrol", "Any", "Search"]
    assert [value.name for value in layer.values] == ["seesPlayer", "ammo"]


def test_replacing_a_state_and_removing_a_service_destroy_them():
    layer = ub.load(FIXTURE / "Assets" / "Machines" / "Guard.asset")
    search = layer.node("Search")
    old, service = search.state, search.add_service(Timeout())
    search.set_state(ITimedState(duration=1))
    layer.remove(service)
    assert {old, service} & set(layer.objects()) == set()
    assert search.services == []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda layer: layer.node("Aim").to(layer.node("Search")), "not in the same group"),
        (lambda layer: layer.node("Aim").to("Fire"), "leads to a Node"),
        (lambda layer: layer.root.to(layer.node("Search")), "in no group"),
        (lambda layer: layer.node("Aim").add("Inner"), "not a group"),
        (lambda layer: layer.add("Copy", layer.node("Aim").state), "already belongs"),
        (lambda layer: layer.add("Class", dict), "expected a subclass of IBaseState or an instance"),
        (lambda layer: layer.add(ITimedState(), "Rest"), "takes the title first"),
        (lambda layer: layer.add(ITimedState), "takes the title first"),
        (lambda layer: layer.add("Rest", ITimedState, duraton=1), "did you mean 'duration'"),
        (lambda layer: layer.add("Rest", ITimedState(), duration=1), "only with a class"),
        (lambda layer: setattr(layer.root, "default", layer.node("Aim")), "is not in the group"),
        (lambda layer: layer.remove(layer.root), "cannot be removed"),
        (lambda layer: layer.node("Serch"), "did you mean 'Search'"),
        (lambda layer: layer.node("Aim").to(layer.node("Fire"), pair()[0].var("go")), "another asset"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    layer = guard()
    with pytest.raises(ub.BridgeError, match=message):
        edit(layer)
    assert write_asset(layer).to_bytes() == write_asset(guard()).to_bytes()


def test_a_state_may_be_given_as_its_class_and_fields():
    by_class, by_instance = guard(), guard()
    by_class.add("Rest", ITimedState, duration=3)
    by_instance.add("Rest", ITimedState(duration=3))
    assert write_asset(by_class).to_bytes() == write_asset(by_instance).to_bytes()


def test_a_repeated_title_needs_its_path():
    layer = guard()
    layer.add_group("Flee")
    assert layer.node("Any") is layer.root.any
    assert layer.node("Flee/Exit") is layer.node("Flee").exit
    with pytest.raises(ub.BridgeError, match="'Combat/Exit', 'Flee/Exit'"):
        layer.node("Exit")
