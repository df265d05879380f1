import pytest
from hfsm.machines import guard, pair

import unity_bridge as ub
from pyruntime.hfsm import Reason

STORY = ["run 1 frame", "set seesPlayer to true", "run 2 frames", "pause", "run 1 frame", "resume"]
STORY += ["set seesPlayer to false", "run 2 frames"]


@pytest.mark.parametrize(
    ("source", "target", "frame", "outcome"),
    [
        ("Patrol", "Combat", 0, "did not fire: its conditions were false (seesPlayer = false)"),
        ("Patrol", "Combat", 1, "fired (seesPlayer = true)"),
        ("Combat", "Search", 1, "did not fire: its node was only entered in this frame"),
        ("Aim", "Fire", 2, "did not fire: it waits for its exit time (ratio 0.0 when tested)"),
        ("Fire", "Aim", 2, "did not fire: its node was not active"),
        ("Aim", "Fire", 3, "did not fire: the machine was paused"),
        ("Aim", "Fire", 4, "did not fire: another transition fired before it was tested (Combat/Any -> Exit)"),
        ("Combat", "Search", 4, "fired"),
    ],
)
def test_the_verdict_names_the_cause(source, target, frame, outcome):
    trace = ub.run(guard(), {"scenario": STORY, "dt": 0.1})
    assert [found.outcome for found in trace.why(source, target, frame=frame)] == [outcome]


def test_weights_any_and_exit():
    layer, idle, walk = pair()
    go = layer.var("go")
    layer.root.exit = done = layer.add("Exit")
    idle.to(walk, go, weight=0), idle.to(walk, go), idle.to(done, go, weight=2)
    layer.root.any.to(walk, exit_time=1)
    done.to(idle)
    trace = ub.run(layer, {"scenario": ["set go to true", "run 2 frames"]})
    assert [found.reason for found in trace.why(frame=0)] == [
        Reason.ANY_NEVER_FINISHES,
        Reason.NO_WEIGHT,
        Reason.BEATEN,
        Reason.FIRED,
    ]
    assert [found.reason for found in trace.why("Exit")] == [Reason.EXIT_NODE]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "Patrl"}, "did you mean 'Patrol'"),
        ({"source": "Patrol", "target": "Search"}, "no transition from 'Patrol' to 'Search'"),
        ({"frame": 300}, "the frames are -1 .* to 299"),
    ],
)
def test_a_wrong_question_is_refused(arguments, message):
    with pytest.raises(ub.BridgeError, match=message):
        ub.run(guard()).why(**arguments)
