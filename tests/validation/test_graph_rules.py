"""The graph rules, judged by the recorded C# results and by the runner."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.graph import Graph, Input, Output, Task, tasks, working
from pyruntime.graph.tasks.variables import VariableTask
from pyruntime.schema import AssetRef
from pyruntime.vars import Value, ValueType
from unity_bridge.validation.check import check_model

from support import FIXTURE, expected, recorded_cases


def found(graph, *, notes=False):
    return {(finding.name, finding.severity) for finding in check_model(graph, notes=notes)}


def wire(output, input):
    output.input, input.output = input, output


def chain(*steps):
    graph = Graph("Test")
    last = graph.start
    for step in steps:
        last >>= step(graph)
    return graph


def assert_agrees(findings, result):
    levels = {finding.severity for finding in findings if not finding.code.startswith("UNI")}
    assert "rule-failed" not in {finding.name for finding in findings}
    assert ("error" in levels) == bool(result["error"])
    assert levels or not any(line["level"] == "error" for line in result["log"] or ())


@pytest.mark.parametrize("case", recorded_cases("graph"))
def test_an_error_means_that_the_csharp_threw(case):
    assert_agrees(ub.validate([case]), expected(case))


@st.composite
def tangled_graphs(draw):
    graph = Graph("Tangle")
    for name, value_type in (("a", ValueType.FLOAT), ("b", draw(st.sampled_from(list(ValueType))))):
        graph.var(name, type=value_type)
    # The kinds that can throw are listed again, to be drawn more often.
    kinds = sorted(tasks.__all__) + ["VarFloat", "ForEach", "LogValue", "FloatArray", "Add", "Spawn"] * 5
    nodes = [graph.start, *(graph.add(kind) for kind in draw(st.lists(st.sampled_from(kinds), min_size=2, max_size=7)))]
    for task in (node.task for node in nodes):
        if isinstance(task, VariableTask):
            task.value_id = draw(st.sampled_from("aabc"))
        elif isinstance(task, tasks.FloatArray):
            task.values = [1.0] * draw(st.integers(0, 1))
        elif isinstance(task, tasks.Spawn):
            task.prefab = draw(st.sampled_from([AssetRef("ab" * 16, 1), None]))
    outputs = [port for node in nodes for port in node.task.outputs]
    inputs = [port for node in nodes for port in node.task.inputs]
    for port in inputs:
        alike = [output for output in outputs if (output.type == ValueType.NONE) == (port.type == ValueType.NONE)]
        if output := draw(st.sampled_from([*alike * 6, *outputs, None])):
            wire(output, port)
    for port in draw(st.lists(st.sampled_from(inputs + outputs), max_size=2)):
        damage = {"task": [None, *(node.task for node in nodes)], "title": ["Sync", "Value", "Result", "Finalize"]}
        damage |= {"type": [ValueType.NONE, ValueType.FLOAT], "output" if isinstance(port, Input) else "input": [None]}
        field = draw(st.sampled_from(sorted(damage)))
        setattr(port, field, draw(st.sampled_from(damage[field])))
    return graph


@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@settings(max_examples=250)
@given(tangled_graphs())
def test_an_error_means_that_a_run_throws(graph):
    assert_agrees(check_model(graph), ub.run(graph).to_dict())


def test_the_fixture_is_sound():
    assert ub.validate([FIXTURE]) == []


def test_the_builders_short_forms_are_sound():
    g = Graph("Sound")
    hp, hits, dead, hit = g.var("hp", 10.0), g.var("hits", 0), g.var("dead", False), g.var("hit", 0.0)
    body = g.set(hp, hp - hit**2 / 3) >> g.set(hits, hits + 1)
    arms = g.branch((hp <= 0) & ~dead, g.set(dead, True), g.log(g.random(1, 6)))
    g.start >> g.loop(hit, [1.0, 2.0], body) >> arms >> g.sequence(g.log("a"), g.spawn(AssetRef("ab" * 16, 1)))
    assert found(g) == set()


def test_a_new_graph_gets_only_notes():
    assert found(Graph("New"), notes=True) == {("start-unlinked", "note")}


@pytest.mark.parametrize(
    ("step", "name", "replacement"),
    [
        (lambda g: g.add(tasks.If), "chain-stops", "Branch"),
        (lambda g: g.add(tasks.SetVar), "chain-stops", "SetVariable"),
        (lambda g: g.add(tasks.ForEach, Array=[1.0]), "foreach-ticks-once", "Loop"),
        (lambda g: g.log(g.value(tasks.Div, A=1.0, B=2.0)), "div-adds", "Divide"),
        (lambda g: g.log(g.value(tasks.Random, a=1.0, b=2.0)), "output-gives-nothing", "RandomRange"),
    ],
)
def test_the_help_names_the_task_that_works(step, name, replacement):
    (finding,) = (finding for finding in check_model(chain(step)) if finding.name == name)
    assert finding.severity == "warning"
    assert f"use {replacement} " in finding.help


def retitle(graph):
    graph.node("LogValue").input("Value").title = "Old"


def drop_start(graph):
    graph.root.task.nodes.remove(graph.start)


@pytest.mark.parametrize(
    ("damage", "name", "severity"),
    [
        (lambda g: setattr(g, "root", None), "no-root", "error"),
        (drop_start, "no-start", "error"),
        (lambda g: g.unlink(g.start.output("Sync")), "start-unlinked", "warning"),
        (lambda g: g.add(tasks.Start), "several-starts", "warning"),
        (lambda g: g.root.task.nodes.append(None), "null-node", "error"),
        (lambda g: g.root.task.nodes.append(g.start), "node-listed-twice", "note"),
        (lambda g: g.add(None), "empty-node", "note"),
        (lambda g: g.add(tasks.Float), "unreachable-node", "warning"),
        (lambda g: setattr(g.start, "parent", None), "stale-back-reference", "note"),
        (lambda g: g.values.append(None), "null-variable", "error"),
        (lambda g: g.values.append(Value.of("hp", 1.0)), "duplicate-variable", "warning"),
        (lambda g: g.var("list", type=ValueType.ARRAY), "valueless-variable", "warning"),
        (lambda g: g.var("spare", 1.0), "unused-variable", "note"),
        (lambda g: setattr(g.values[0], "name", "HP"), "unknown-variable", "error"),
        (lambda g: setattr(g.values[0], "type", ValueType.INTEGER), "sets-non-float", "warning"),
        (lambda g: setattr(g.values[0], "type", ValueType.INTEGER), "wrong-type", "warning"),
        (lambda g: setattr(g.values[0], "type", ValueType.VECTOR2), "log-shows-no-contents", "warning"),
        (lambda g: g.unlink(g.node("Sub").input("B")), "unlinked-input", "warning"),
        (lambda g: g.unlink(g.node("Sub").output("Result")), "required-value-is-null", "error"),
        (lambda g: setattr(g.node("Sub").input("B"), "output", None), "one-sided-link", "warning"),
        (lambda g: setattr(g.start.output("Sync").input, "output", None), "one-sided-link", "note"),
        (lambda g: wire(g.start.output("Sync"), g.node("LogValue").input("Sync")), "execution-linked-twice", "warning"),
        (lambda g: wire(g.node("Float").output("Value"), g.node("Sub").input("A")), "value-used-twice", "note"),
        (lambda g: wire(g.node("Sub").output("Result"), g.node("Sub").input("A")), "endless-cycle", "error"),
        (
            lambda g: wire(g.node("LogValue").output("Sync"), g.node("Sub").input("A")),
            "execution-into-value",
            "warning",
        ),
        (lambda g: wire(g.add("Int").output("Value"), g.log(1).input("Sync")), "value-into-execution", "warning"),
        (lambda g: wire(g.add("Div").output("Sync"), g.log(1).input("Sync")), "output-never-fires", "warning"),
        (lambda g: wire(g.add("ForEach").output("Value"), g.node("Sub").input("A")), "no-element", "warning"),
        (lambda g: g.root.task.nodes.remove(g.node("Sub")), "link-leaves-graph", "error"),
        (lambda g: setattr(g.node("Sub").output("Result"), "task", None), "link-without-task", "warning"),
        (lambda g: setattr(g.node("Sub").input("A"), "task", g.start.task), "port-of-another-task", "warning"),
        (lambda g: g.node("Sub").task.inputs.append(None), "null-port", "warning"),
        (lambda g: g.node("LogValue") >> g.add("Spawn"), "spawn-without-prefab", "error"),
        (lambda g: g.add("Spawn"), "spawn-without-prefab", "warning"),
        (lambda g: g.add("Pow"), "pow-titled-mul", "note"),
        (retitle, "ports-drifted", "warning"),
    ],
)
def test_each_trap_has_its_rule(damage, name, severity):
    g = Graph("Damage")
    hp = g.var("hp", 100.0)
    g.start >> g.set(hp, hp - 2) >> g.log(hp)
    assert (name, severity) not in found(g, notes=True)
    damage(g)
    assert (name, severity) in found(g, notes=True)


@pytest.mark.parametrize(("listed", "winner", "loser"), [("ab", "b", "a"), ("aba", "a", "b")])
def test_the_last_start_wins_in_the_builder_the_runner_and_the_rules(listed, winner, loser):
    graph = Graph("Test")
    graph.remove(graph.start)
    starts = {title: graph.add(tasks.Start, title=title) for title in "ab"}
    ran = graph.var("ran", "")
    for title, start in starts.items():
        start >> graph.set(ran, title)
    graph.root.task.nodes += [starts[title] for title in listed[2:]]
    assert graph.start is starts[winner]
    assert ub.run(graph).variables == {"ran": winner}
    assert [finding.message for finding in check_model(graph)] == [
        f"Start {loser!r} never runs, as a later Start takes its place"
    ]


def test_a_loose_formula_is_one_finding():
    g = chain(lambda g: g.log(1))
    g.log(g.var("hp", 1.0) * 2)
    assert [finding.message for finding in check_model(g)] == ["no run reaches LogValue, nor 3 more linked to it"]


def test_what_follows_a_broken_node_is_not_also_unreachable():
    g = chain(lambda g: g.add(tasks.Delay), lambda g: g.log(1))
    assert found(g) == {("chain-stops", "warning")}


@pytest.mark.parametrize(("arm", "findings"), [("OnTrue", set()), ("Finished", {("endless-cycle", "error")})])
def test_a_cycle_through_an_arm_of_a_branch_is_a_loop(arm, findings):
    g = Graph("Count")
    turns = g.var("turns", 0.0)
    step, branch = g.set(turns, turns + 1), g.add(working.Branch, Condition=turns < 3)
    g.start >> step >> branch
    branch.output(arm).input = step.input("Set")
    assert found(g) == findings
    assert bool(ub.run(g).error) == bool(findings)


def test_a_long_chain_does_not_recurse_and_too_long_a_one_is_an_error(monkeypatch):
    g = Graph("Long")
    total = g.var("x", 0.0)
    for _ in range(1200):
        total = total + 1
    g.start >> g.log(total)
    assert found(g) == set()
    monkeypatch.setattr("unity_bridge.systems.graph.rules.links.MAX_DEPTH", 1000)
    assert found(g) == {("chain-too-deep", "error")}


class TestCustomTasks:
    @pytest.fixture
    def script(self, project):
        return project / "Assets/GraphTasks/RollDice.cs"

    @pytest.fixture
    def asset(self, project):
        g = Graph("Roll")
        roll = g.add(ub.Project(project).task("RollDice"), Bonus=1.0)
        g.start >> roll >> g.log(roll.output("Total"))
        ub.save(g, project / "Assets/Roll.asset")
        return project / "Assets/Roll.asset"

    @pytest.mark.parametrize(
        ("old", "new", "names"),
        [
            ("", "", []),
            ("void Sync(", "void Run(", ["chain-stops"]),
            ("void Sync(", "public void Sync(", ["chain-stops"]),
            ("void Sync(", "void Say() {\n#if A\nA();\n#else\nB();\n#endif\n} public void Sync(", ["chain-stops"]),
            ("void Sync(RuntimeTaskData data", "void Sync(", ["method-cannot-be-called"]),
            ("void Sync(", "void Sync() {} void Sync(", ["method-cannot-be-called"]),
            ("RuntimeValueData Total(", "RuntimeValueData total(", ["output-gives-nothing"]),
            ('"Bonus", Type = ValueType.Float', '"Bonus", Type = ValueType.Integer', ["ports-drifted"]),
            ('[Input(Title = "Bonus"', '[Input(Title = "Extra"', ["ports-drifted"]),
            ("RollDice : Task\n    {", "RollDice : FromSomeDll\n    {\n void Other() {}", []),
        ],
    )
    def test_are_checked_against_their_csharp(self, asset, script, old, new, names):
        source = script.read_text(encoding="utf-8")
        assert old in source
        script.write_text(source.replace(old, new), encoding="utf-8")
        assert [finding.name for finding in ub.validate([asset])] == names

    def test_are_trusted_outside_their_project(self, asset, tmp_path):
        (tmp_path / "Roll.asset").write_bytes(asset.read_bytes())
        assert ub.validate([tmp_path / "Roll.asset"]) == []

    def test_load_as_null_once_their_script_is_certainly_gone(self, asset, script, project):
        script.unlink()
        script.with_suffix(".cs.meta").unlink()
        assert ub.validate([asset]) == []
        (project / "Library/PackageCache").mkdir(parents=True)
        assert {"missing-script", "link-without-task"} <= {finding.name for finding in ub.validate([asset])}

    def test_may_overflow_in_a_circle_of_values(self):
        g = chain(lambda g: g.add(tasks.LogValue))
        task = g.add(None).task = Task(title="Smooth")
        task.unknown, task.script = True, task.script._replace(guid="ab" * 16)
        task.inputs = [Input(title="In", type=ValueType.FLOAT, task=task)]
        task.outputs = [Output(title="Out", type=ValueType.FLOAT, task=task)]
        for port in (task.inputs[0], g.node("LogValue").input("Value")):
            wire(task.outputs[0], port)
        assert found(g) == {("endless-cycle", "warning")}
