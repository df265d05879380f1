import json

import pytest
from behavior3.trees import chain, node, project, tree

import unity_bridge as ub
from pyruntime import behavior3 as b3
from unity_bridge.validation.check import check_model

from support import FIXTURE, expected, recorded_cases


@pytest.fixture
def check(tmp_path):
    def check(model):
        (tmp_path / "tree.json").write_text(json.dumps(model.data, indent=2))
        return ub.validate([tmp_path / "tree.json"], notes=True)

    return check


def one(**nodes):
    return project(tree(**nodes), Go="action", Near="condition")


def loop(name, **nodes):
    return one(top=node(name, child=next(iter(nodes))), **nodes)


OK = node("Succeeder")
FAULTS = [
    ("unknown-node-id", "error", one(a=node("Sequence", "gone"))),
    ("unknown-node-id", "error", one(a=node("Inverter", child="gone"))),
    ("unknown-node-id", "error", project(tree() | {"root": "gone"})),
    ("node-cycle", "error", one(a=node("Sequence", "b"), b=node("Inverter", child="a"))),
    ("node-cycle", "error", project(tree(a=node("sub")), tree("sub", a=node("main")))),
    ("nothing-at-root", "warning", one()),
    ("nothing-at-root", "error", project(tree(a=node("sub")), tree("sub"))),
    ("unconnected-node", "warning", one(a=OK, c=OK, b=node("Inverter", child="c"))),
    ("undeclared-node-name", "warning", one(a=node("Sequence", "b", "c"), b=node("wait"), c=node("wait"))),
    ("decorator-without-child", "warning", one(a=node("Repeater"))),
    ("ignored-link", "warning", one(a=node("Go", "b"))),
    ("shared-node-memory", "warning", one(a=node("Sequence", "b", "b"), b=OK)),
    ("shared-node-memory", "warning", one(a=node("Sequence", "b"), b=OK | {"id": "a"})),
    ("max-time-zero", "error", one(a=node("MaxTime", child="b", maxTime=0), b=OK)),
    ("limiter-zero", "error", loop("Limiter", b=OK)),
    ("limiter-never-limits", "warning", one(a=node("Limiter", child="b", maxLoop=2), b=OK)),
    ("endless-repeater", "error", loop("Repeater", b=node("Repeater", child="c"), c=OK)),
    ("endless-repeater", "error", loop("RepeatUntilFailure", b=node("Priority", "c", "d"), c=OK, d=node("Wait"))),
    ("endless-repeater", "error", project(tree(a=node("Repeater", child="b"), b=node("sub")), tree("sub", a=OK))),
    ("endless-repeater", "warning", loop("Repeater", b=node("Near"))),
    ("repeats-zero-times", "warning", one(a=node("Repeater", child="b", maxLoop=0), b=OK)),
    ("setting-not-a-number", "warning", one(a=node("Wait", milliseconds="2s"))),
    ("null-properties", "error", one(a=node("Wait") | {"properties": None})),
    ("link-in-properties", "error", one(a=node("Sequence") | {"properties": {"children": 1}})),
    ("values-in-parameters", "warning", one(a=node("Wait") | {"parameters": {"milliseconds": 5}})),
]


@pytest.mark.parametrize(("name", "severity", "model"), FAULTS)
def test_a_fault_gives_one_finding(name, severity, model, check):
    assert [(finding.name, finding.severity) for finding in check(model)] == [(name, severity)]


@pytest.mark.parametrize(
    "model",
    [
        loop("Repeater", b=node("Wait", milliseconds="5")),
        loop("Repeater", b=node("Go")),
        loop("RepeatUntilSuccess", b=node("Near")),
        loop("RepeatUntilFailure", b=node("Inverter", child="c"), c=OK),
        one(a=node("Wait", milliseconds=5) | {"parameters": {"milliseconds": 5}}),
        project(tree(a=node("Sequence", "b", "c"), b=node("sub"), c=node("sub")), tree("sub", a=OK)),
        project(tree(a=node("Limiter")), Limiter="action"),
        chain(5000),
    ],
)
def test_a_sound_tree_gives_none(model, check):
    assert check(model) == []


def test_a_finding_is_at_the_value(check):
    (finding,) = check(one(a=node("Sequence", "b", "gone"), b=OK))
    assert (finding.source[finding.column - 1 :], finding.object) == ('"gone"', "a")


def test_a_repeated_key_is_found_and_other_json_is_passed_over(tmp_path):
    (tmp_path / "package.json").write_text('{"nodes": [], "nodes": []}')
    text = json.dumps(b3.BehaviorTree(b3.Runner()).dump())
    (tmp_path / "tree.json").write_text('{"root": null,\n' + text[1:])
    assert [(finding.name, finding.line) for finding in ub.validate([tmp_path])] == [("repeated-json-key", 2)]


def test_a_tree_made_in_python_is_checked_before_it_is_saved():
    made = b3.BehaviorTree(b3.Repeater(b3.Succeeder()))
    assert [finding.name for finding in check_model(made)] == ["endless-repeater"]


def test_the_fixtures_are_sound():
    assert ub.validate([FIXTURE / "Assets" / "Behavior3"], notes=True) == []


@pytest.mark.parametrize("case", recorded_cases("behavior3", ".json"))
def test_a_tree_that_behavior3js_ran_has_no_error_and_one_that_it_refused_has_a_finding(case):
    findings = ub.validate([case])
    if "load_error" in expected(case):
        assert {finding.name for finding in findings} & {"max-time-zero", "limiter-zero", "undeclared-node-name"}
    else:
        assert [finding for finding in findings if finding.severity == "error"] == []
