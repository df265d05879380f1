from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.hfsm import Layer, Plan
from pyruntime.vars import Operand
from pyruntime.vars.conditions import compile_conditions
from unity_bridge.systems.vars.description import conditions_text

START = {"a": False, "b": False, "c": False, "d": False, "speed": 0.0, "ammo": 0, "mode": "idle"}


def declared():
    layer = Layer("Test")
    return layer, {name: layer.var(name, value) for name, value in START.items()}


def truth_table(layer, conditions):
    variables = Plan(layer).create()
    test = compile_conditions(conditions, variables.table)
    for row in product([False, True], repeat=4):
        for name, value in zip("abcd", row, strict=True):
            variables[name] = value
        yield variables.variables, test(variables.slots)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.booleans(), st.sampled_from(Operand)), min_size=1, max_size=5))
def test_the_wording_says_what_the_fold_does(steps):
    layer, names = declared()
    conditions = [layer.conditions(names[name] == constant)[0] for name, constant, _ in steps]
    for condition, (_, _, operand) in zip(conditions, steps, strict=True):
        condition.next_operand = operand
    text = conditions_text(conditions).partition(" [")[0]
    assert all(eval(text, values) == result for values, result in truth_table(layer, conditions))


@pytest.mark.parametrize("source", ["a", "~a", "a & b", "a | b | ~c", "(a | b) & c", "c & (a | b) & ~d"])
def test_an_expression_means_what_it_says(source):
    layer, names = declared()
    rows = truth_table(layer, layer.conditions(eval(source, names)))
    for values, result in rows:
        assert eval(source, {name: int(values[name]) for name in "abcd"}) & 1 == result


def test_constants_go_to_the_slot_of_the_variables_type():
    layer, names = declared()
    conditions = layer.conditions(eval("(0.1 < speed) & (ammo != 2) & (mode == '007')", names))
    assert conditions_text(conditions) == 'speed > 0.1 and ammo != 2 and mode == "007"'


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("(a & b) | c", "cannot test"),
        ("(a | b) & (c | d)", "cannot test"),
        ("a and b", "cannot make a condition"),
        ("0 < speed < 1", "cannot make a condition"),
        ("speed > 0 & a", "each comparison in brackets"),
        ("speed", "is not a Bool"),
        ("~(speed > 0)", "only a Bool"),
        ("speed > ammo", "only with a constant"),
        ("ammo > 0.5", "32-bit integer"),
        ("mode > 'a'", "always false"),
        ("True", "expected a condition"),
    ],
)
def test_what_the_runtime_cannot_test_is_refused(source, message):
    layer, names = declared()
    with pytest.raises(ub.BridgeError, match=message):
        layer.conditions(eval(source, names))


def test_a_name_is_declared_once():
    with pytest.raises(ub.BridgeError, match="already a variable 'a'"):
        declared()[0].var("a", True)
