"""The settings of the built-in nodes."""

import pytest

import unity_bridge as ub
from pyruntime import behavior3

from support import FIXTURE

BEHAVIOR3 = FIXTURE / "Assets/Behavior3/Guard.b3"


def test_a_built_in_behavior3_node_refuses_a_misspelt_setting():
    with pytest.raises(ub.BridgeError, match="did you mean 'milliseconds'"):
        behavior3.Wait(millisecond=500)


def test_a_behavior3_setting_is_saved_as_it_runs():
    wait = behavior3.Wait(5)
    wait.milliseconds = 900
    assert behavior3.BehaviorTree(wait).dump()["nodes"][wait.id]["properties"] == {"milliseconds": 900}
    with pytest.raises(AttributeError):
        ub.load(BEHAVIOR3).tree().walk()[0].milliseconds = 900
