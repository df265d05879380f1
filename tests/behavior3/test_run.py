import json

import pytest
from behavior3.trees import chain, node, project, tree

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.behavior3 import FAILURE, RUNNING, SUCCESS
from pyruntime.registry import scope
from pyruntime.schema import MissingScriptError

from support import FIXTURE, case_folder, cli

GUARD = FIXTURE / "Assets" / "Behavior3" / "Guard.b3"


def at_times(*times):
    return {"scenario": [{"time_ms": time} for time in times]}


def run_case(name):
    case = case_folder("behavior3") / f"{name}.json"
    return cli("run", case, "--scenario", case.with_suffix(".expected.json"))


def test_with_no_scenario_a_run_ends_with_the_root_or_after_100_ticks():
    assert ub.run(project(tree(a=node("Wait", milliseconds=150)))).statuses == [RUNNING, RUNNING, SUCCESS]
    assert len(ub.run(project(tree(a=node("Runner")))).ticks) == 100
    ticks = ub.run(project(tree(a=node("Failer"))), {"ticks": 3, "step_ms": 16}).ticks
    assert [tick.time_ms for tick in ticks] == [0, 16, 32]


def test_agents_start_with_their_own_copy_of_the_values_and_get_the_host():
    def note(tick):
        tick.blackboard.get("seen").append(tick.target)
        return SUCCESS

    scenario = {"set": {"seen": []}, "scenario": [{"agent": "a"}, {"agent": "b"}, {"agent": "a", "set": {"hp": 1}}]}
    first = ub.Blackboard()
    trace = ub.run(project(tree(a=node("Note"))), scenario, stubs={"Note": note}, host="door", blackboard=first)
    assert trace.variables == first.memory() == {"seen": ["door", "door"], "hp": 1}
    assert trace.blackboards["b"].get("seen") == ["door"]


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"senario": []}, "did you mean 'scenario'"),
        ({"scenario": [{"time": 1}]}, "did you mean 'time_ms'"),
        ({"scenario": [{"time_ms": "soon"}]}, "`time_ms` must be a number"),
        ({"scenario": [{"agent": [1]}]}, "`agent` must be"),
        ({"scenario": [], "ticks": 2}, "not both"),
        ({"ticks": 10**9}, "limit"),
        ({"version": 2}, "version 2"),
        ({"tree": "Mian"}, "did you mean 'Main'"),
    ],
)
def test_a_bad_scenario_is_refused(scenario, message):
    with pytest.raises(ub.BridgeError, match=message):
        ub.run(project(tree(a=node("Runner"))), scenario)


def test_a_node_without_a_class_blocks_a_run_only_if_it_is_connected():
    with pytest.raises(MissingScriptError, match="implements 'Nobody'"):
        ub.run(project(tree(a=node("Sequence", "b"), b=node("Nobody"))))
    loose = project(tree(a=node("Succeeder"), b=node("Nobody")))
    assert ub.run(loose).statuses == [SUCCESS]
    assert "Nobody" in ub.run(loose, missing_scripts="null").load_error


@scope()
def test_an_imported_class_replaces_a_built_in_only_where_the_file_declares_it():
    class Runner(b3.Failer):
        pass

    assert ub.run(project(tree(a=node("Runner"))), {"ticks": 1}).statuses == [RUNNING]
    assert ub.run(project(tree(a=node("Runner")), Runner="action")).statuses == [FAILURE]


@pytest.mark.parametrize(
    ("stubs", "status"),
    [
        ({"*": None}, SUCCESS),
        ({"*": "failure"}, RUNNING),
        ({"Sees player": True, "Attack for 5": b3.ERROR}, b3.ERROR),
        ({"*": False, "Patrol": lambda tick: FAILURE}, FAILURE),
        ({"*": FAILURE, b3.Wait: SUCCESS}, SUCCESS),
        ({"*": b3.Runner}, RUNNING),
    ],
)
def test_stubs(stubs, status):
    assert ub.run(ub.load(GUARD), {"ticks": 1}, stubs=stubs).statuses == [status]


def test_a_plain_stub_of_a_parent_runs_its_children():
    model = project(tree(a=node("Wrap", child="b"), b=node("Failer")), Wrap="decorator")
    assert ub.run(model, stubs={"Wrap": None}).statuses == [FAILURE]


def test_a_misspelt_stub_is_refused():
    with pytest.raises(ub.BridgeError, match="did you mean 'Attack'"):
        ub.run(ub.load(GUARD), stubs={"*": None, "Atack": None})
    with pytest.raises(ub.BridgeError, match="did you mean 'success'"):
        ub.run(ub.load(GUARD), stubs={"*": "SUCESS"})


def test_a_tree_made_in_python_runs_with_stubs_and_is_left_as_it_was():
    made = b3.BehaviorTree(b3.Inverter(b3.Wait(500)))
    assert ub.run(made, stubs={"Wait": SUCCESS}).statuses == [FAILURE]
    assert len(ub.run(made).ticks) == 7
    assert (made.watcher, type(made.root.child)) == (None, b3.Wait)


def test_each_use_of_a_subtree_runs_as_a_pasted_copy():
    wait = node("Wait", milliseconds=100)
    twice = project(tree(a=node("Sequence", "b", "c"), b=node("rest"), c=node("rest")), tree("rest", w=wait))
    pasted = project(tree(a=node("Sequence", "w@1", "w@2"), **{"w@1": wait, "w@2": wait}))
    times = at_times(0, 101, 150, 260, 300)
    assert ub.run(twice, times).statuses == [RUNNING, RUNNING, RUNNING, SUCCESS, RUNNING]
    assert ub.run(twice, times).to_dict() == ub.run(pasted, times).to_dict()
    assert ub.run(b3.Document(twice.build().dump()), times).to_dict() == ub.run(pasted, times).to_dict()


@pytest.mark.parametrize(
    ("model", "thrown"),
    [
        (project(tree(a=node("Sequence", "gone"))), "TypeError"),
        (project(tree()), "TypeError"),
        (project(tree(a=node("empty")), tree("empty")), "TypeError"),
        (project(tree(a=node("Sequence", "a"))), "StackOverflowException"),
        (project(tree(a=node("main"))), "StackOverflowException"),
        (project(tree(a=node("Sequence", "b"), b=node("sub")), tree("sub", a=node("main"))), "StackOverflowException"),
        (chain(10_001), "StackOverflowException"),
    ],
)
def test_what_behavior3js_throws_is_in_the_trace(model, thrown):
    assert ub.run(model).to_dict() == {"ticks": [], "error": {"type": thrown, "tick": 0}}


def test_the_deepest_tree_runs_shows_and_dumps():
    deep = chain(10_000)
    assert ub.run(deep, {"ticks": 1}).ticks[0].node_count == 10_000
    assert ub.show(deep).endswith("Runner")
    assert len(deep.build().dump()["nodes"]) == 10_000


def test_a_tick_that_never_ends_meets_the_limit():
    with pytest.raises(ub.LimitError, match="5,000 handler calls"):
        ub.run(project(tree(a=node("Repeater", child="b"), b=node("Failer"))), max_calls=5000)
    assert len(ub.run(chain(2), {"ticks": 3}, max_calls=10).ticks) == 3
    with pytest.raises(ub.LimitError):
        ub.run(chain(3), max_calls=10)


def test_subtrees_that_double_at_each_level_meet_the_limit():
    levels = [
        tree(f"t{at}", a=node("Sequence", "b", "c"), b=node(f"t{at + 1}"), c=node(f"t{at + 1}")) for at in range(60)
    ]
    with pytest.raises(ub.LimitError, match="200,000 nodes"):
        ub.run(project(*levels, tree("t60", a=node("Failer"))))


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("limiter-never-limits", "note: 'Limit 2 Activations' never limits"),
        ("sequence-restarts-wait", "note: 'Wait 100ms' was abandoned but not closed"),
        ("close-hits-running-node", "note: 'Wait 100ms' was closed while it was running"),
        ("agents-independent", "agent 1: RUNNING"),
    ],
)
def test_the_report_tells_what_the_run_met(case, text):
    assert text in run_case(case).stdout
    assert text not in run_case("wait-zero").stdout


def test_exit_codes():
    refused = run_case("load-error-maxtime-default")
    assert (refused.exit_code, "obligatory parameter" in refused.stdout) == (1, True)
    done = cli("run", GUARD, "--stub", "*=SUCCESS", "--format", "json")
    assert (done.exit_code, json.loads(done.stdout)["ticks"][0]["status"]) == (0, "SUCCESS")
    assert cli("run", GUARD).exit_code == 2


def test_the_outline_shows_what_is_broken():
    model = project(tree(a=node("Sequence", "a", "gone"), b=node("Inverter", child="c"), c=node("Go", to="x")))
    assert ub.show(model).split("\n")[1:] == [
        "nodes:",
        "  Sequence",
        "    Sequence (again; see above)",
        "    (no node has the id gone)",
        "unconnected:",
        "  Inverter",
        '    Go (to = "x")',
    ]


@pytest.mark.parametrize(("text", "visits"), [("\ufeff2", 2), ("\x852", 0), ("\x1f0x2", 0), (" 0x2\n", 2)])
def test_a_numeric_string_is_trimmed_as_javascript_trims_it(text, visits):
    trace = ub.run(project(tree(a=node("Repeater", child="b", maxLoop=text), b=node("Succeeder"))))
    assert trace.ticks[0].events.count(("enter", "b")) == visits


@pytest.mark.parametrize(
    ("name", "key"), [("Sequence", "children"), ("Limiter", "child"), ("Repeater", "maxLoop"), ("Failer", None)]
)
def test_null_properties_stop_the_load_of_a_node_that_reads_them(name, key):
    trace = ub.run(project(tree(a=node(name) | {"properties": None})))
    assert trace.load_error == (key and f"Cannot read properties of null (reading '{key}')")


@pytest.mark.parametrize(("name", "key"), [("Sequence", "children"), ("Inverter", "child")])
def test_a_property_that_javascript_takes_for_a_link_is_refused(name, key):
    with pytest.raises(ub.BridgeError, match=f"takes the property '{key}' for a link"):
        ub.run(project(tree(a=node(name) | {"properties": {key: 1}})))


def test_nodes_load_in_the_order_of_javascripts_keys():
    model = project(tree(**{"b": node("Bee"), "10": node("Ten"), "9": node("Nine"), "01": node("One")}))
    assert '"Nine"' in ub.run(model, missing_scripts="null").load_error
