import ast
import pickle
import traceback

import pytest

import unity_bridge as ub
from pyruntime.dotnet import NullReferenceException, StackOverflowException
from pyruntime.graph import Graph, Plan, tasks, working

from .random_graphs import Meddle, outcomes, random_graph
from .test_runner import counter, diamonds, long_sum


def compiled(graph):
    plan = Plan(graph)
    plan.compile()
    return plan


@pytest.mark.parametrize("seed", range(120))
def test_methods_and_compiled_code_agree_with_and_without_a_trace(seed):
    graph = random_graph(seed)
    fast = compiled(graph)
    for limit in (300, 1 + seed % 12):
        makers = (Plan(graph).record, fast.record, Plan(graph).create, fast.create)
        agents = [make(seed=seed, max_calls=limit) for make in makers]
        expected, *others = map(outcomes, agents)
        assert others == [expected] * 3
        assert repr(agents[1].trace.events) == repr(agents[0].trace.events)


@pytest.mark.parametrize("seed", range(40))
def test_a_checkpoint_does_not_depend_on_which_form_ran(seed):
    plan = Plan(random_graph(seed))
    agent = plan.create(seed=seed, max_calls=300)
    outcomes(agent, 1)
    before, expected, after = agent.checkpoint(), outcomes(agent), agent.checkpoint()
    plan.compile()
    agent.rewind(before)
    assert (outcomes(agent), agent.checkpoint()) == (expected, after)


def frames_of_a_failure(plan):
    with pytest.raises(NullReferenceException) as caught:
        plan.create({"armed": True}).start()
    return traceback.extract_tb(caught.tb)


def test_a_plan_compiles_itself_only_after_many_runs_and_tracebacks_show_its_source():
    g = Graph()
    g.start >> g.branch(g.var("armed", False), g.add(tasks.VarFloat))
    plan = Plan(g)
    assert frames_of_a_failure(plan)[-1].name == "not_null"
    for _ in range(1000):
        plan.create().start()
    last = frames_of_a_failure(plan)[-1]
    assert last.line.startswith("raise ") and last.line == plan.source.splitlines()[last.lineno - 1].strip()
    assert pickle.loads(pickle.dumps(plan)).source == plan.source


def test_an_operation_that_would_fail_in_an_arm_that_is_never_taken_compiles():
    g = Graph()
    g.var("n", 1)
    g.start >> g.add(Meddle) >> (step := g.add(working.SetVariable, value_id="n"))
    g.link(g.add(tasks.String, value="text").output("Value"), step.input("Value"))
    assert outcomes(compiled(g).create()) == outcomes(Plan(g).create())


def test_a_change_that_a_users_task_makes_to_a_constant_is_seen_by_a_built_in_one():
    g = Graph()
    constant = g.add(tasks.Float, value=1.0).output("Value")
    g.start >> (meddle := g.add(Meddle)) >> g.set(g.var("n", 0.0), constant)
    meddle.input("Value").output = constant
    assert compiled(g).run().variables == {"n": 3}


def test_a_second_pull_overwrites_the_cell_that_the_first_gave():
    g = Graph()
    roll, twice = g.add(tasks.Add), g.add(tasks.Sub)
    roll.input("A").output = g.add(working.RandomRange).output("Result")
    g.node(working.RandomRange).input("Max").output = g.add(tasks.Float, value=9.0).output("Value")
    twice.input("A").output = twice.input("B").output = roll.output("Result")
    g.start >> g.set(g.var("n", 1.0), twice.output("Result"))
    assert compiled(g).run(seed=1).variables == {"n": 0}


def test_users_text_stays_text():
    text = "x'\"\\\nexit()\r{exit()} value_1 \u2028\0é"
    g = Graph(text)
    name = g.var(text, "")
    g.start >> g.set(name, text) >> g.log(name)
    g.node(tasks.LogValue).task.title = text
    plan = compiled(g)
    assert "exit" not in {node.id for node in ast.walk(ast.parse(plan.source)) if isinstance(node, ast.Name)}
    assert outcomes(plan.create()) == outcomes(Plan(g).create()) and plan.run().variables == {text: text}


@pytest.mark.parametrize("build", [counter, long_sum])
def test_a_long_chain_compiles(build):
    agent = compiled(build(600)).create()
    agent.start()
    assert agent["n"] == 600


def test_loops_nest_deeper_than_python_allows():
    g = Graph()
    n = g.var("n", 0.0)
    step = g.set(n, n + 1)
    for _ in range(120):
        loop = g.add(working.Loop)
        g.link(g.add(tasks.IntArray, values=[1]).output("Value"), loop.input("Array"))
        loop.output("Tick") >> step
        step = loop
    g.start >> step
    assert compiled(g).run().variables == {"n": 1}


def test_the_limits_are_exact_in_compiled_code():
    plan = compiled(diamonds(10))
    plan.create(max_calls=2048).start()
    with pytest.raises(ub.LimitError):
        plan.create(max_calls=2047).start()
    g = Graph()
    g.start >> (log := g.log(1))
    log.output("Sync").input = log.input("Sync")
    agents = [Plan(g).create(), compiled(g).create()]
    for agent in agents:
        with pytest.raises(StackOverflowException):
            agent.start()
    assert len(agents[0].log) == len(agents[1].log) == 9999
