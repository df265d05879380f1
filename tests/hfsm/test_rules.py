import pytest
from hfsm.machines import RESTLESS, guard, machines, pair
from hypothesis import given

import unity_bridge as ub
from pyruntime.hfsm import ColorState, IBaseState, IService, ITimedState, Timeout
from pyruntime.schema import Script
from pyruntime.vars import Condition, Operand, Operation, Value
from unity_bridge.systems.hfsm.rules.machine import Machine
from unity_bridge.systems.vars.condition_rules import Conditions
from unity_bridge.validation.catalogue import all_rules
from unity_bridge.validation.check import check_model

from support import FIXTURE, cli, expected, recorded_cases


def edit(path, **fields):
    """Assigns fields of the node at `path`, or of what follows a colon: `Search:state`."""

    def damage(layer):
        title, _, way = path.partition(":")
        target = layer.node(title)
        for step in filter(None, way.split(".")):
            target = target[int(step)] if step.isdigit() else getattr(target, step)
        for name, value in fields.items():
            setattr(target, name, value(layer) if callable(value) else value)

    return damage


def or_after_and(layer):
    conditions = layer.conditions((layer.var("ammo") > 0) & layer.var("seesPlayer") & (layer.var("ammo") < 9))
    conditions[2].next_operand = Operand.OR
    layer.node("Patrol").transitions[0].conditions = conditions


def services_on_colour(layer):
    layer.node("Search").set_state(ColorState())
    layer.node("Search").add_service(IService())


FIRST_CONDITION = "Patrol:transitions.0.conditions.0"
FAULTS = [
    ("VAR010", edit("Patrol:transitions.0", conditions=[None])),
    ("VAR011", edit("Patrol:transitions.0", conditions=lambda _: [Condition()])),
    ("VAR012", edit(FIRST_CONDITION, value=lambda _: Value(name="stranger"))),
    ("VAR013", edit(FIRST_CONDITION, operation=Operation.IS_GREATER)),
    ("VAR014", or_after_and),
    ("VAR015", lambda layer: layer.values.append(Value.of("ammo", 1))),
    ("VAR016", lambda layer: layer.node("Patrol").to(layer.node("Search"), layer.var("x", 0.0) == 1)),
    ("HSM001", lambda layer: setattr(layer, "root", None)),
    ("HSM001", edit("Node", state=None)),
    ("HSM002", edit("Search", transitions=[None])),
    ("HSM002", edit("Node", services=[None])),
    ("HSM003", edit("Combat:state", default_node_index=9)),
    ("HSM004", lambda layer: layer.node("Combat").state.nodes.append(layer.root)),
    ("HSM005", edit("Aim:transitions.0", node=None)),
    ("HSM005", edit("Aim:transitions.0", node=lambda layer: layer.node("Search"))),
    ("HSM006", edit("Combat:state", any_node_index=3)),
    ("HSM006", edit("Combat:state", default_node_index=2)),
    ("HSM007", lambda layer: layer.root.state.nodes.append(None)),
    ("HSM008", edit("Aim", parent=None)),
    ("HSM008", edit("Aim:state", node=None)),
    ("HSM010", edit("Patrol:transitions.0", has_exit_time=True)),
    ("HSM010", edit("Combat/Any:transitions.0", has_exit_time=True)),
    ("HSM011", edit("Search:state", loop=True)),
    ("HSM011", edit("Search:state", duration=-1)),
    ("HSM012", edit("Combat/Any", transitions=[])),
    ("HSM013", edit("Fire:transitions.0", weight=0)),
    ("HSM014", edit("Combat/Any:transitions.0", conditions=[])),
    ("HSM015", lambda layer: layer.node("Exit").to(layer.node("Aim"))),
    ("HSM015", edit("Node", transitions=[None])),
    ("HSM016", lambda layer: layer.root.any.to(layer.node("Search"), layer.var("ammo") == 0)),
    ("HSM017", lambda layer: layer.node("Fire").to(layer.node("Exit"), exit_time=1)),
    ("HSM018", edit("Combat:transitions.0", exit_time=0.5)),
    ("HSM018", edit("Fire:transitions.0", exit_time=2)),
    (
        "HSM019",
        lambda layer: layer.node("Aim").to(layer.node("Fire"), (layer.var("ammo") > 1) & (layer.var("ammo") < 2)),
    ),
    ("HSM020", lambda layer: layer.node("Patrol").add_service(Timeout())),
    ("HSM021", services_on_colour),
    ("HSM022", lambda layer: layer.root.any.set_state(IBaseState())),
    ("HSM023", lambda layer: layer.add("Island", ITimedState(duration=1))),
    ("HSM024", lambda layer: layer.var("spare", 1)),
    ("HSM025", edit("Search:state", duration=0)),
    ("HSM026", edit("Search", title="Patrol")),
    ("HSM027", edit("Search:state", script=Script("a" * 32))),
    ("HSM027", lambda layer: setattr(layer.root.add_service(IService()), "script", Script("a" * 32))),
]


def codes(path):
    return {finding.code for finding in ub.validate([path], notes=True) if finding.code[:3] in ("HSM", "VAR")}


def test_the_fixture_is_clean():
    assert ub.validate([FIXTURE / "Assets" / "Machines"], notes=True) == []


@pytest.mark.parametrize(("code", "damage"), FAULTS)
def test_a_fault_is_found(code, damage, tmp_path):
    layer = guard()
    damage(layer)
    ub.save(layer, tmp_path / "Guard.asset")
    assert code in codes(tmp_path / "Guard.asset")


def test_every_rule_has_a_fault_above():
    ours = {rule.code for rule in all_rules() if rule.code.startswith(("HSM", "VAR01"))}
    assert ours == {code for code, _ in FAULTS}


@pytest.mark.parametrize("case", recorded_cases("hfsm"))
def test_a_case_that_throws_has_an_error_and_others_only_for_an_emptied_group(case):
    errors = {finding.code for finding in ub.validate([case]) if finding.severity == "error"}
    assert bool(errors - {"HSM003", "HSM005"}) == bool(expected(case)["error"])


class Sensor(IService):
    pass


def test_a_users_service_may_finish_a_stateless_node():
    layer, idle, walk = pair()
    idle.to(walk, exit_time=1)
    assert "HSM010" in {finding.code for finding in check_model(layer)}
    idle.add_service(Sensor())
    assert check_model(layer) == []


@given(machines())
def test_what_is_called_dead_never_happens(layer):
    machine, ids = Machine(layer, Conditions(layer)), layer.planned_file_ids()
    trace = ub.run(layer, RESTLESS)
    fired = [edge for frame in (trace.start, *trace.frames) for edge in frame.fired]
    assert {ids[info.transition] for info in machine.transitions if info.dead} & {
        edge.file_id for edge in fired
    } == set()
    assert {ids[node] for node in machine.unreachable} & {edge.target.file_id for edge in fired} == set()


def test_fixes_make_a_damaged_machine_whole_again(tmp_path):
    layer, path = guard(), tmp_path / "Guard.asset"
    ub.save(layer, path)
    whole = path.read_bytes()
    layer.node("Search").transitions.insert(1, None)
    layer.node("Aim").transitions[0].conditions.append(None)
    layer.node("Fire").parent = layer.root
    ub.save(layer, path)
    assert codes(path) == {"HSM002", "VAR010", "HSM008"}
    cli("validate", path, "--notes", "--fix", "--unsafe-fixes")
    assert path.read_bytes() == whole
