"""Moving a state or a task from one node to another."""

import unity_bridge as ub
from pyruntime import hfsm, tree


def test_a_state_or_task_that_has_left_its_node_can_go_to_another():
    layer, tree_ = ub.Layer("L"), ub.Tree("T", tree.Sequence())
    layer.add("A", state := hfsm.ITimedState()).set_state(None)
    tree_.root.add(task := tree.Wait()).set_task(None)
    assert (layer.add("B", state), tree_.root.add(task)) == (state.node, task.node)
