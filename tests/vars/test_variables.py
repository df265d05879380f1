"""A model's variables, and the inputs that set them, in every system that has them."""

import pytest

import unity_bridge as ub
from pyruntime.vars import Value

from support import FIXTURE

ASSETS = FIXTURE / "Assets"
MODELS = pytest.mark.parametrize("cls", [ub.Graph, ub.Layer, ub.Tree, ub.Dialog])


@MODELS
@pytest.mark.parametrize(("field", "hint"), [("vlaue", "did you mean 'value'"), ("name", "is not text")])
def test_an_assignment_that_would_do_nothing_is_refused(cls, field, hint):
    with pytest.raises(ub.BridgeError, match=hint):
        setattr(cls("M").var("hp", 1.0), field, 80)


@MODELS
def test_a_variable_is_found_after_direct_edits(cls):
    model = cls("M")
    hp, _ = model.var("hp", 1.0), model.var("mp", 2.0)
    hp.definition.name = "health"
    with pytest.raises(ub.BridgeError, match="already a variable 'health'"):
        model.var("health", 5.0)
    assert model.var("health").definition is hp.definition
    model.values[1] = Value.of("mana", 3.0)
    assert model.var("mana").value == 3
    model.values.reverse()
    assert [model.var(name).value for name in ("health", "mana")] == [1, 3]
    assert model.var("hp", 7.0).value == 7 and len(model.values) == 3


@pytest.mark.parametrize(
    ("asset", "step"),
    [
        ("Machines/Guard.asset", {"set": {"seesPlayr": True}, "dt": 0.1}),
        ("Machines/Guard.asset", {"trigger": "seesPlayr", "dt": 0.1}),
        ("Trees/Sentry.asset", {"set": {"alram": True}, "dt": 0.1}),
        ("Dialogs/Innkeeper.asset", {"set": {"rentd": True}}),
    ],
)
def test_only_a_recording_may_set_an_unknown_variable(asset, step):
    with pytest.raises(ub.BridgeError, match="did you mean"):
        ub.run(ASSETS / asset, {"scenario": [step]})
    [note] = ub.run(ASSETS / asset, {"scenario": [step], "error": None}).notes
    assert "did you mean" in note


def test_a_value_goes_by_the_type_of_its_variable():
    trace = ub.run(ASSETS / "Machines/Guard.asset", {"scenario": [{"set": {"seesPlayer": 1}, "dt": 0.1}]})
    assert trace.variables["seesPlayer"] is True


@pytest.mark.parametrize("key", ["frames", "steps", "start", "requires"])
def test_an_input_that_is_spelt_like_a_result_does_not_make_a_recording(key):
    with pytest.raises(ub.BridgeError, match=f"unknown key '{key}'"):
        ub.run(ASSETS / "Machines/Guard.asset", {"scenario": [{"dt": 0.1}], key: 10})
