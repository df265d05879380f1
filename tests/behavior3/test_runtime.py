import math
import sys
from unittest import mock

import pytest

from pyruntime import BridgeError
from pyruntime import behavior3 as b3
from pyruntime.behavior3 import FAILURE, RUNNING, SUCCESS, BehaviorTree, Blackboard
from pyruntime.behavior3.javascript import to_number


class Hooked(b3.Action):
    """Logs each hook in the target, and gives the status that the agent's blackboard holds."""

    def enter(self, tick):
        tick.target.append("enter")

    def open(self, tick):
        tick.target.append("open")

    def tick(self, tick):
        tick.target.append("tick")
        return tick.blackboard.get("result")

    def close(self, tick):
        tick.target.append("close")

    def exit(self, tick):
        tick.target.append("exit")


def tick_with(tree, blackboard, result):
    blackboard.set("result", result)
    tree.tick(calls := [], blackboard)
    return " ".join(calls)


def loaded(name, properties, names=None):
    return BehaviorTree().load({"root": "a", "nodes": {"a": {"name": name, "properties": properties}}}, names).root


def test_hooks_fire_in_order_and_a_node_that_ran_closes_twice():
    tree, blackboard = BehaviorTree(Hooked()), Blackboard()
    assert tick_with(tree, blackboard, RUNNING) == "enter open tick exit"
    assert tick_with(tree, blackboard, RUNNING) == "enter tick exit"
    assert tick_with(tree, blackboard, SUCCESS) == "enter tick close exit close"


def test_hooks_that_are_not_overridden_are_not_called():
    tree, called = BehaviorTree(b3.Sequence([b3.Succeeder()])), set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code.co_name))
    try:
        tree.tick(None, Blackboard())
    finally:
        sys.setprofile(None)
    assert called & {"enter", "open", "tick", "close", "exit"} == {"tick"}


def test_hooks_from_a_mixin_a_patch_or_an_instance_are_called():
    class Mixin:
        def exit(self, tick):
            tick.target.append("mixin")

    class Mixed(Mixin, b3.Succeeder):
        pass

    node = Mixed()
    tree, calls = BehaviorTree(node), []
    with mock.patch.object(b3.Succeeder, "enter", lambda self, tick: tick.target.append("patch")):
        tree.tick(calls, Blackboard())
    node.open = lambda tick: tick.target.append("instance")
    tree.tick(calls, Blackboard())
    assert calls == ["patch", "mixin", "instance", "mixin"]


@pytest.mark.parametrize("returned", [None, True, "SUCCESS", 0, 5])
def test_a_tick_that_gives_no_status_is_an_error(returned):
    with pytest.raises(BridgeError, match=f"Hooked.tick returned {returned!r}, which is not a status"):
        tick_with(BehaviorTree(b3.Sequence([Hooked()])), Blackboard(), returned)


def test_a_status_may_be_its_number():
    blackboard = Blackboard()
    blackboard.set("result", 1)
    assert BehaviorTree(b3.Inverter(Hooked())).tick([], blackboard) is FAILURE


def test_mistakes_in_building_are_named():
    with pytest.raises(BridgeError, match="needs the agent's Blackboard"):
        BehaviorTree(b3.Runner()).tick(None, None)
    with pytest.raises(BridgeError, match="has no root"):
        BehaviorTree().tick(None, Blackboard())
    with pytest.raises(BridgeError, match="has no tick method"):
        BehaviorTree(b3.Action()).tick(None, Blackboard())
    with pytest.raises(BridgeError, match=r"write Runner\(\)"):
        b3.Sequence([b3.Runner])
    with pytest.raises(b3.LoadError, match="maxTime parameter in MaxTime decorator is an obligatory parameter"):
        b3.MaxTime(b3.Runner())


def test_a_custom_composite_visits_its_children_in_either_spelling():
    class Both(b3.Composite):
        def tick(self, tick):
            return max(self.children[0].execute(tick), self.children[1]._execute(tick))

    tree, blackboard = BehaviorTree(Both(children=[b3.Runner(), b3.Failer()])), Blackboard()
    assert tree.tick(None, blackboard) is RUNNING
    assert blackboard.get("nodeCount", tree.id) == 3


def test_an_edit_between_ticks_counts():
    tree, blackboard = BehaviorTree(b3.Sequence()), Blackboard()
    assert tree.tick(None, blackboard) is SUCCESS
    tree.root.children.append(b3.Failer())
    assert tree.tick(None, blackboard) is FAILURE


def test_scopes_are_separate_stores():
    blackboard = Blackboard()
    blackboard.set("key", "global")
    blackboard.set("key", "tree", "t")
    blackboard.set("key", "node", "t", "n")
    scopes = [(), ("t",), ("t", "n"), ("u",), ("t", "m"), ("u", "n"), (None, "n"), ("", "n")]
    values = ["global", "tree", "node", None, None, None, "global", "global"]
    assert [blackboard.get("key", *scope) for scope in scopes] == values


def test_one_blackboard_serves_two_trees_that_share_a_node():
    wait, blackboard, now = b3.Wait(100), Blackboard(), 0
    first, second = BehaviorTree(wait, clock=lambda: now), BehaviorTree(wait, clock=lambda: now)
    first.tick(None, blackboard)
    now = 101
    assert (first.tick(None, blackboard), second.tick(None, blackboard)) == (SUCCESS, RUNNING)
    assert blackboard.get("startTime", second.id, wait.id) == 101


def test_the_default_clock_is_the_wall_clock_in_whole_milliseconds():
    tree, blackboard = BehaviorTree(b3.Wait(1)), Blackboard()
    with mock.patch("time.time_ns", return_value=5_900_000):
        tree.tick(None, blackboard)
    assert blackboard.get("startTime", tree.id, tree.root.id) == 5


def test_settings_take_either_spelling_in_code_but_only_the_editors_in_a_file():
    assert b3.Repeater(max_loop=3).properties == b3.Repeater(maxLoop=3).properties == {"maxLoop": 3}
    assert loaded("Repeater", {"max_loop": 3}).max_loop == -1
    assert loaded("Repeater", {"maxLoop": None}).max_loop == 0


def test_a_class_gets_the_properties_that_it_takes():
    class Picky(b3.Action):
        def __init__(self, speed, settings):
            super().__init__()
            self.given = speed, settings

    properties = {"speed": 2, "self": 1, "child": "x", "id": "b", "title": "c"}
    assert loaded("Go", properties, {"Go": Picky}).given == (2, properties)
    plain = loaded("Wait", properties, {"Wait": Hooked})
    assert (type(plain), plain.id, plain.title, plain.properties) == (Hooked, "a", "Hooked", properties)
    with pytest.raises(BridgeError, match="Picky needs 'speed'"):
        loaded("Go", {}, {"Go": Picky})


def test_load_knows_only_the_names_that_it_is_given():
    with pytest.raises(b3.LoadError, match='Invalid node name \\+ "Hooked"'):
        loaded("Hooked", {})


@pytest.mark.parametrize(
    ("value", "number"),
    [(" 5 ", 5), ("", 0), ("0x10", 16), ("1e2", 100), (True, 1), ([7], 7), ("-Infinity", -math.inf)],
)
def test_a_setting_is_read_as_javascript_reads_it(value, number):
    assert to_number(value) == number


@pytest.mark.parametrize("value", ["2s", "1_0", "inf", "1,5", {}, [1, 2]])
def test_what_javascript_cannot_read_is_not_a_number(value):
    assert math.isnan(to_number(value))


def test_a_subclass_that_adjusts_its_setting_saves_what_it_was_given():
    class WaitSeconds(b3.Wait):
        def __init__(self, **settings):
            super().__init__(**settings)
            self.milliseconds *= 1000

    assert WaitSeconds(milliseconds=2).properties == {"milliseconds": 2}


def test_a_setting_can_be_assigned_as_the_file_spells_it():
    repeater = b3.Repeater(maxLoop=2)
    repeater.maxLoop = 5
    assert (repeater.max_loop, repeater.properties) == (5, {"maxLoop": 5})


def test_a_subclass_with_a_default_loads_the_value_that_it_saved():
    class Retry(b3.RepeatUntilSuccess):
        def __init__(self, child=None, max_loop=3, **settings):
            super().__init__(child, max_loop, **settings)

    assert BehaviorTree().load(BehaviorTree(Retry(max_loop=7)).dump(), {"Retry": Retry}).root.max_loop == 7
