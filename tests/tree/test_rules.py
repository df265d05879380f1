import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    CheckBool,
    CheckProbability,
    Composite,
    Convert,
    Fail,
    ICondition,
    Invert,
    Random,
    Repeat,
    Selector,
    Sequence,
    Task,
    Timeout,
    Tree,
    Wait,
)
from unity_bridge.systems.tree.rules.flow import TreeFlow
from unity_bridge.validation.check import check_model

from support import FIXTURE, case_folder

SENTRY = FIXTURE / "Assets/Trees/Sentry.asset"


def names(tree):
    return {finding.name for finding in check_model(tree, notes=True)}


def timeout(tree):
    return tree.node("Search").services[0]


def wrap_rest(tree, task):
    tree.node("Rest").set_task(task)
    tree.node("Rest").add(Wait())


EDITS = {
    "tree-without-root": lambda tree: setattr(tree, "root", None),
    "null-child-or-service": lambda tree: tree.node("Walk").services.append(None),
    "empty-composite": lambda tree: tree.node("Rest").set_task(Random()),
    "check-of-unknown-variable": lambda tree: setattr(tree.variable("alarm"), "name", "alert"),
    "node-under-itself": lambda tree: tree.node("Patrol").children.extend([None, tree.root]),
    "stale-tree-owner": lambda tree: setattr(tree.node("Walk"), "parent", tree.root),
    "check-of-non-bool": lambda tree: setattr(tree.variable("alarm"), "type", 1),
    "tree-node-without-task": lambda tree: tree.node("Rest").set_task(None),
    "extra-children": lambda tree: tree.root.add(Wait()),
    "unreachable-sibling": lambda tree: tree.node("Respond").add(Wait()),
    "misleading-convert": lambda tree: wrap_rest(tree, Convert()),
    "state-out-of-range": lambda tree: wrap_rest(tree, Convert(from_state=SUCCESS, to_state=7)),
    "zero-probability": lambda tree: tree.node("Walk").set_task(CheckProbability()),
    "unchecked-variable": lambda tree: tree.var("spare", 1),
    "timeout-ignores-result": lambda tree: setattr(timeout(tree), "timeout_result", SUCCESS),
    "timeout-below-period": lambda tree: setattr(timeout(tree), "timeout_time_min", 0.2),
    "timeout-ends-nothing": lambda tree: tree.root.add_service(Timeout()),
    "service-on-instant-task": lambda tree: tree.node("Alarm?").add_service(Timeout()),
    "bad-tick-rate": lambda tree: setattr(timeout(tree), "ticks_per_second", 0),
}


def test_the_fixture_is_clean_but_for_a_note_on_its_guard():
    assert [(found.name, found.severity) for found in ub.validate([SENTRY], notes=True)] == [
        ("guard-checked-once", "note")
    ]


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_brings_its_finding(name):
    tree = ub.load(SENTRY)
    EDITS[name](tree)
    assert name in names(tree) - {"rule-failed"}
    assert "rule-failed" not in names(tree)


def test_a_task_with_no_source_gets_a_note():
    assert names(ub.load(case_folder("tree") / "missing-script-runs-forever.asset")) == {"task-without-source"}


def test_a_task_of_the_projects_own_may_do_anything():
    class Mystery(Task, guid="7e0000000000000000000000000000b1"):
        pass

    tree = Tree("T", Sequence())
    tree.var("spare", 1)
    tree.root.add(Mystery()).add_service(Timeout())
    tree.root.add(Wait())
    assert names(tree) == {"timeout-ends-nothing"}


STATES = st.sampled_from([RUNNING, SUCCESS, FAILED, 5])
LEAVES = st.one_of(
    st.none(),
    st.builds(lambda kind: kind(), st.sampled_from([Fail, ICondition, Wait])),
    st.builds(CheckProbability, probability=st.just(0.5)),
    st.builds(CheckBool, var_name=st.just("on"), var_value=st.booleans()),
)
COMPOSITES = st.one_of(
    st.builds(
        lambda kind: kind(), st.sampled_from([Composite, Sequence, Sequence, Selector, Selector, Invert, Random])
    ),
    st.builds(Repeat, until=st.integers(0, 4)),
    st.builds(Convert, from_state=STATES, to_state=STATES),
)
BRANCHES = st.recursive(
    st.tuples(LEAVES, st.booleans(), st.just([])),
    lambda below: st.tuples(COMPOSITES, st.booleans(), st.lists(below, min_size=1, max_size=3)),
    max_leaves=10,
)


@given(BRANCHES)
def test_a_run_does_nothing_that_the_rules_hold_impossible(branch):
    tree = Tree("T")
    tree.var("on", True)
    pending = [(tree.root, branch)]
    for parent, (task, times_out, below) in pending:
        node = parent.add(task)
        if times_out:
            node.add_service(Timeout())
        pending += [(node, child) for child in below]
    flow, ids = TreeFlow(tree), tree.planned_file_ids()
    trace = ub.run(tree, {"dt": 0.5, "scenario": ["run 20 s", "restart", "run 20 s"]}, seed=1)
    assert {frame.status for frame in trace.frames[1:]} <= flow.results[tree.root]
    assert {node.file_id for frame in trace.frames for node in frame.active} <= {ids[node] for node in flow.acted_on}
