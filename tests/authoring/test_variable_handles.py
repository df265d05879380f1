"""What `model.var(name)` gives, and what cannot be done with it."""

import pytest

import unity_bridge as ub

from support import FIXTURE

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"


def test_a_variable_in_an_f_string_is_refused():
    hp = ub.Graph().var("hp", 1.0)
    with pytest.raises(ub.BridgeError, match="cannot be put into text"):
        f"hp is {hp}"


@pytest.mark.parametrize("spell", [str, "%s".__mod__])
def test_a_variable_cannot_become_text_in_other_ways(spell):
    with pytest.raises(ub.BridgeError, match="cannot be put into text"):
        spell(ub.Graph().var("hp", 1.0))


@pytest.mark.parametrize(("path", "name"), [(DAMAGE, "hp"), (GUARD, "ammo")])
def test_the_variable_of_a_formula_has_its_initial_value(path, name):
    model = ub.load(path)
    model.var(name).value = 9
    assert model.variable(name).value == model.var(name).value == 9


def test_a_handle_has_the_fields_of_its_variable():
    guard = ub.load(GUARD)
    guard.var("ammo").i_value = 7
    assert (guard.variable("ammo").value, guard.var("ammo").file_id) == (7, guard.variable("ammo").file_id)


def test_a_variable_is_no_part_to_remove():
    layer = ub.load(GUARD)
    with pytest.raises(ub.BridgeError, match="only a node, a transition or a service"):
        layer.remove(layer.var("ammo"))


@pytest.mark.parametrize("formula", ["gold - 5", "5 + gold", "gold * gold", "gold / 2", "-gold", "2**gold", "gold % 2"])
@pytest.mark.parametrize("system", [ub.Layer, ub.Dialog])
def test_only_a_graphs_variable_does_arithmetic(system, formula):
    with pytest.raises(ub.BridgeError, match="only graphs do arithmetic"):
        eval(formula, {"gold": system("Shop").var("gold", 10)})
