"""What there is to cover, and what counts as a hit."""

from random import Random

import pytest
from contract.samples import every_case, every_system, sample, stubs_for

import unity_bridge as ub
from pyruntime import behavior3, dialog, tree
from pyruntime.graph import Graph, tasks
from unity_bridge.analysis.targets import Targets
from unity_bridge.systems import system_named

from dotnet import EVERY_PACKAGE, compile_double
from support import FIXTURE

TREE_CLASSES = "Sequence Selector Repeat Invert Convert Random Wait Fail CheckBool CheckProbability Timeout"
WHOLE = {
    "Graphs/Volley.asset": [{}, {"set": {"hp": 500}}],
    "Machines/Guard.asset": [
        ["set seesPlayer to true", "run for 2 s", "set seesPlayer to false", "run for 0.5 s"] * 2 + ["run for 3 s"]
    ],
    "Trees/Sentry.asset": [["run for 3 s", "set alarm to true", "run for 6 s"]],
    "Dialogs/Innkeeper.asset": [["play", "choose No", "choose Yes", "play"]],
    "Behavior3/Patrol.json": [{}],
}


def outcomes(model, label):
    return [each.outcome for each in Targets(model) if each.outcome and each.label.startswith(f"{label}:")]


@pytest.mark.parametrize("file", WHOLE)
def test_a_sound_asset_can_be_covered_whole(file):
    measured = ub.coverage(FIXTURE / "Assets" / file, WHOLE[file])
    assert measured.missed == [] and measured.total >= 8


def test_the_csharp_hits_what_python_does(tmp_path):
    working_tasks = sorted((FIXTURE.parents[1] / "unity_bridge/project/working_tasks").rglob("*.cs"))
    assemblies = compile_double(tmp_path, packages=EVERY_PACKAGE, in_package=working_tasks)
    for file in (name for name in WHOLE if name.endswith(".asset")):
        python = ub.coverage(FIXTURE / "Assets" / file, WHOLE[file])
        csharp = ub.coverage(FIXTURE / "Assets" / file, WHOLE[file], csharp=True, assemblies=assemblies)
        assert csharp.elements == python.elements


@every_system
def test_hits_are_the_same_a_step_at_a_time(system):
    model = sample(system)
    targets, trace = Targets(model), ub.run(model, stubs=stubs_for(system))
    stepwise = [hit for _, events in trace.steps_with_events() for hit in targets.hits(events)]
    assert stepwise == targets.hits(trace.events) != []


@every_case
def test_any_recorded_asset_has_targets_that_name_its_elements(case):
    targets = Targets(ub.load(case))
    assert all(target.element in targets.structure.by_id for target in targets)


def test_a_machine_lists_states_and_transitions_but_no_any():
    machine = sample("hfsm")
    listed = {(each.kind, each.label): each.id for each in Targets(machine)}
    assert listed["state", "Patrol"] == str(machine.node("Patrol").file_id)
    assert ("transition", "Any -> Exit") in listed and ("state", "Exit") in listed and ("state", "Any") not in listed


def test_a_branch_counts_a_way_that_leads_nowhere():
    graph = Graph()
    graph.start >> graph.branch(graph.var("armed", False), graph.add(tasks.End))
    measured = ub.coverage(graph)
    assert [each.message for each in measured.missed] == ["Branch on armed was never true"]


def test_each_line_of_a_speech_counts_until_it_is_cancelled():
    model = sample("dialog")
    lines = [dialog.TextRange(text=text) for text in ("Well", "Well", "Goodbye")]
    model.options[0].actions[:] = [dialog.TalkMultiple(entries=lines)]
    measured = ub.coverage(model, [[{"cancelAtWait": 1}]])
    assert [each.hits for each in measured.elements if each.kind == "line"][:3] == [1, 1, 0]


def test_a_tree_lists_only_the_results_that_its_classes_allow():
    sentry = sample("tree")
    listed = {label: outcomes(sentry, label) for label in ("Repeat", "Alarm?", "Walk", "Search", "Patrol")}
    both, success, failure = ["success", "failure"], ["success"], ["failure"]
    assert listed == {"Repeat": [], "Alarm?": both, "Walk": success, "Search": failure, "Patrol": success}


@pytest.mark.parametrize(
    ("base", "body", "expected"),
    [
        ("Task", "State update(D d) { return far ? State.Running : (State.Success); }", ["success"]),
        ("Task", "State update(D d) => n switch { 0 => State.Failed, _ => throw new E() };", ["failure"]),
        ("Task", "State update(D d) { F(() => { return 1; }); return G(); } State G() => State.Failed;", ["failure"]),
        ("Task", "State update(D d) { return last; }", ["success", "failure"]),
        ("Task", "State update(D d) { return other.update(d); }", ["success", "failure"]),
        ("Task", "void start(D d) { }", []),
        ("Middle", "State update(D d) { return base.update(d); }", ["failure"]),
        ("Conditions.ICondition", "State check(D d) { return State.Failed; }", ["failure"]),
    ],
)  # fmt: skip
def test_the_results_of_a_csharp_task_are_read_from_its_source(project, base, body, expected):
    guid, path = "1234abcd" * 4, project / "Assets/Own.asset"
    middle = "class Middle : Task { State update(D d) => State.Failed; }"
    (project / "Assets/Own.cs").write_text(f"namespace Behaviours.BT {{ class Own : {base} {{ {body} }} {middle} }}")
    (project / "Assets/Own.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    model = sample("tree")
    model.root.set_task(tree.Sequence())
    model.root.add(tree.Fail(), "Own")
    ub.save(model, path)
    path.write_text(path.read_text().replace(tree.Fail.script.guid, guid))
    assert outcomes(ub.load(path), "Own") == expected


def test_the_results_of_a_python_class_are_read_from_its_source():
    assert outcomes(sample("behavior3"), "Attack for 5") == ["success", "failure"]
    with ub.scope():

        class Attack(behavior3.Action):
            def tick(self, tick):
                return behavior3.SUCCESS if tick.target else behavior3.RUNNING

        class Gate(tree.ICondition):
            def check(self, run):
                return False

        assert outcomes(sample("behavior3"), "Attack for 5") == ["success"]
        model = sample("tree")
        model.root.add(Gate(), "Gate")
        assert outcomes(model, "Gate") == ["failure"]


@pytest.mark.parametrize("seed", range(60))
def test_no_result_that_a_random_tree_gives_is_left_out(seed):
    classes = [getattr(tree, name) for name in TREE_CLASSES.split()]
    made = system_named("tree").generator()({cls: cls.script for cls in classes}, Random(seed)).build()
    targets = Targets(made.model)
    results = [event for event in ub.run(made.model, made.scenario, seed=seed).events if event.kind == "result"]
    assert len(targets.hits(results)) == len(results)
