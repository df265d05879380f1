import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import unity_bridge as ub
from pyruntime.graph import Graph, Host, In, Out, Plan, Task, handles, tasks
from pyruntime.schema import AssetRef
from pyruntime.vars import ValueType


def counter(steps):
    g = Graph("Counter")
    n = g.var("n", 0.0)
    g.chain(g.start, *(g.set(n, n + 1) for _ in range(steps)))
    return g


def long_sum(terms):
    g = Graph("Sum")
    n = total = g.var("n", 0.0)
    for _ in range(terms):
        total = total + 1
    g.start >> g.set(n, total)
    return g


def diamonds(levels):
    """Each Add pulls the one below it twice."""
    g = Graph("Diamonds")
    below = g.add(tasks.Float, value=1.0).output("Value")
    for _ in range(levels):
        node = g.add(tasks.Add)
        node.input("A").output = node.input("B").output = below
        below = node.output("Result")
    log = g.add(tasks.LogValue)
    log.input("Value").output = below
    g.start >> log
    return g


@pytest.mark.parametrize("build", [counter, long_sum])
def test_a_chain_of_5000_nodes_runs_on_any_thread_and_is_shown(build):
    graph, limit = build(5000), sys.getrecursionlimit()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(ub.run, graph).result().variables == {"n": 5000}
    assert sys.getrecursionlimit() >= limit
    assert len(ub.show(graph)) < 40 * 5000


def test_a_chain_past_the_stated_depth_overflows():
    assert ub.run(long_sum(10_001)).to_dict()["error"] == {"type": "StackOverflowException", "phase": "start"}


def test_the_call_limit_is_exact():
    assert len(ub.run(diamonds(10), max_calls=2048).calls) == 2048
    with pytest.raises(ub.LimitError, match="2,047 handler calls"):
        ub.run(diamonds(10), max_calls=2047)


def test_an_exponential_graph_is_refused_but_shown():
    with pytest.raises(ub.LimitError, match="10,000,000"):
        ub.run(diamonds(200))
    assert len(ub.show(diamonds(200))) < 20_000


class Countdown(Task, guid="5e1f00000000000000000000000000b1"):
    ports = (In("Sync"), Out("Again"), Out("Left", ValueType.INTEGER))

    times: int = 3

    @handles("Sync")
    def sync(self, run):
        run.memory["left"] = run.memory.get("left", self.times) - 1
        if run.memory["left"] >= 0:
            run.fire("Again")

    @handles("Left")
    def left(self, run):
        return run.memory["left"]


def test_entering_a_task_again_is_no_overflow():
    g = Graph("Again")
    countdown = g.add(Countdown)
    log = g.log(countdown.output("Left"))
    g.start >> countdown
    g.link(countdown.output("Again"), log.input("Sync"))
    log.output("Sync").input = countdown.input("Sync")
    assert [line.message[-1] for line in ub.run(g).run_log] == ["2", "1", "0"]


def test_runs_of_one_plan_are_independent_across_threads():
    plan = Plan(long_sum(200))
    with ThreadPoolExecutor(8) as pool:
        totals = pool.map(lambda start: plan.run({"n": start}).variables["n"], range(300))
    assert list(totals) == [start + 200 for start in range(300)]


def test_a_plan_does_not_see_later_edits_but_run_does():
    graph = counter(1)
    plan = Plan(graph)
    graph.node(tasks.Float).task.value = 5
    graph.variable("n").value = 100
    assert (plan.run().variables, ub.run(graph).variables) == ({"n": 1}, {"n": 105})


def test_a_second_start_keeps_the_variables_and_calls_are_optional():
    run = Plan(counter(2)).create()
    run.start()
    run.start()
    assert (run["n"], run.calls) == (4, [])


def test_the_host_receives_spawns():
    g, prefab, host = Graph("Spawner"), AssetRef("ab" * 16, 1), Host()
    g.start >> g.spawn(prefab) >> g.spawn(prefab)
    ub.run(g, host=host)
    assert host.spawned == [prefab, prefab]


def test_a_seed_repeats_a_run_and_its_draws_replay_it():
    g = Graph("Dice")
    g.start >> g.set(g.var("roll", 0.0), g.random(0.0, 1.0))
    first = ub.run(g, seed=1)
    assert first.variables == ub.run(g, seed=1).variables != ub.run(g, seed=2).variables
    assert ub.run(g, {"draws": first.draws}).variables == first.variables


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"set": {"N": 1}}, "did you mean 'n'"),
        ({"set": {"n": "many"}}, "cannot set the Float variable 'n'"),
        ({"sets": {}}, "did you mean 'set'"),
        ({"set": [1]}, "must map"),
        ({"draws": [["coin"]]}, "not a draw"),
    ],
)
def test_a_wrong_scenario_is_refused(scenario, message):
    with pytest.raises(ub.BridgeError, match=message):
        ub.run(counter(1), scenario)


def test_a_trace_of_an_unsaved_graph_has_the_ids_that_a_save_gives(tmp_path):
    graph = counter(2)
    before = ub.run(graph).to_dict()
    ub.save(graph, tmp_path / "Counter.asset")
    assert ub.run(ub.load(tmp_path / "Counter.asset")).to_dict() == before


def test_a_run_is_freed_without_the_garbage_collector():
    graph = Graph()
    graph.start >> graph.log(1)
    run = Plan(graph).create()
    run.start()
    alive = weakref.ref(run)
    del run
    assert alive() is None
