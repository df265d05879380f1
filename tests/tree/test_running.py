import pytest

import unity_bridge as ub
from pyruntime.dotnet import NullReferenceException
from pyruntime.randomness import RandomSource
from pyruntime.running import MAX_DEPTH
from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    Composite,
    Fail,
    ICondition,
    Invert,
    IService,
    Plan,
    Random,
    Selector,
    Sequence,
    Task,
    Timeout,
    Tree,
    Wait,
)

from support import FIXTURE, cli

SENTRY = FIXTURE / "Assets/Trees/Sentry.asset"


class Count(Task, guid="7e0000000000000000000000000000a1"):
    goal: int = 2

    def start(self, run):
        run.memory["done"] = 0

    def update(self, run, dt):
        run.memory["done"] += 1
        run.blackboard.set("total", run.blackboard.get("total", default=0) + 1)
        return SUCCESS if run.memory["done"] == self.goal else RUNNING

    def end(self, run):
        run.log(f"ended at {run.memory['done']}")


class IsHurt(ICondition, guid="7e0000000000000000000000000000a2"):
    def check(self, run):
        return run["hp"] < 5


class Bleed(IService, guid="7e0000000000000000000000000000a3"):
    def tick(self, run):
        run["hp"] -= 1
        return "running" if run["hp"] else False


class Last(Composite, guid="7e0000000000000000000000000000a4"):
    def start(self, run):
        run.switch(len(self.nodes) - 1, end_current=False)


def statuses(tree, frames, **options):
    trace = ub.run(tree, {"dt": 0.5, "scenario": [f"run {frames + 1} frames"]}, **options)
    return [frame.status for frame in trace.frames[1:]]


def chain(depth):
    tree = Tree("Chain", Invert())
    node = tree.root
    for _ in range(depth - 2):
        node = node.add(Invert())
    node.add(Fail())
    return tree


def with_unknown_scripts(tree, folder):
    ub.save(tree, folder / "Known.asset")
    (folder / "Unknown.asset").write_bytes((folder / "Known.asset").read_bytes().replace(b"guid: 7e00", b"guid: 8e00"))
    return ub.load(folder / "Unknown.asset")


def test_instances_of_one_plan_are_independent_and_share_its_nodes():
    plan = Plan(ub.load(SENTRY))
    calm, alarmed = plan.create(), plan.create({"alarm": True})
    assert [agent.update(0.1) for agent in (calm, alarmed) for _ in range(2)] == [None, RUNNING, None, RUNNING]
    assert calm.active == ["Repeat", "Decide", "Patrol", "Walk"]
    assert alarmed.active == ["Repeat", "Decide", "Respond", "Shout"]
    assert calm.active_nodes()[1] is alarmed.active_nodes()[1]
    calm.pause()
    assert (calm.update(1), calm.active) == (None, [])
    calm.resume()
    assert calm.active[-1] == "Alarm?"


def test_a_service_on_a_composite_ticks_while_a_leaf_below_it_runs():
    trace = ub.run(ub.load(SENTRY), {"set": {"alarm": True}, "dt": 0.25, "scenario": ["run 13 frames"]})
    assert [frame.titles[-1] for frame in trace.frames[10:12]] == ["Look around", "Walk"]


def test_a_plan_does_not_see_later_edits():
    tree = Tree("T", Wait(time=1))
    agent = Plan(tree).create()
    tree.root.task.time = 100
    assert [agent.update(1), agent.update(1)] == [None, SUCCESS]


def test_a_tree_that_cannot_be_set_up_raises_when_stepped_by_hand():
    with pytest.raises(NullReferenceException, match="no root"):
        Plan(Tree(root=None)).create()


def test_a_task_keeps_memory_and_uses_the_blackboard():
    tree = Tree("T", Sequence())
    tree.root.add(Count())
    tree.root.add(Count(goal=1))
    blackboard = ub.Blackboard()
    trace = ub.run(tree, {"scenario": ["run 4 frames"]}, blackboard=blackboard)
    assert (trace.status, blackboard.get("total")) == (SUCCESS, 3)
    assert [(line.message, line.frame) for line in trace.log] == [("ended at 2", 2)]


def test_a_service_and_a_condition_work_with_variables():
    tree = Tree("T", Selector())
    tree.var("hp", 2)
    tree.root.add().add_service(Bleed(ticks_per_second=2))
    tree.root.add(IsHurt())
    assert statuses(tree, 3) == [RUNNING, RUNNING, SUCCESS]


def test_a_composite_picks_its_own_child():
    tree = Tree("T", Last())
    tree.root.add(Fail())
    tree.root.add(ICondition())
    assert statuses(tree, 1) == [SUCCESS]


def test_a_result_that_is_no_state_names_its_source():
    class Sloppy(Task):
        def update(self, run, dt):
            pass

    with pytest.raises(ub.BridgeError, match=r"Sloppy\.update gave None"):
        ub.run(Tree("T", Sloppy()))


@pytest.mark.parametrize(
    ("stub", "results"),
    [
        (None, [RUNNING] * 3),
        ("success", [SUCCESS] * 3),
        (False, [FAILED] * 3),
        (["Running", FAILED], [RUNNING, FAILED, FAILED]),
        (1, [RUNNING, SUCCESS, SUCCESS]),
        (lambda run: run.elapsed > 1 or None, [RUNNING, RUNNING, SUCCESS]),
    ],
)
@pytest.mark.parametrize("key", ["*", "Count", "Tally"])
def test_an_unknown_task_can_be_stubbed(key, stub, results, tmp_path):
    assert statuses(with_unknown_scripts(Tree("T", Count(), "Tally"), tmp_path), 3, stubs={key: stub}) == results


def test_unknown_scripts_are_named_and_an_unknown_composite_keeps_its_children(tmp_path):
    tree = Tree("T", Last())
    tree.root.add(Count(goal=7)).add_service(Bleed())
    tree = with_unknown_scripts(tree, tmp_path)
    assert "Last\n  Count (goal 7); service Bleed at 1/s\n" in ub.show(tree)
    with pytest.raises(ub.BridgeError, match=r"no Python class implements.*Last"):
        ub.run(tree)
    assert ub.run(tree, stubs={"*": None}).active == ["Last", "Count"]


def test_a_stub_can_stand_in_for_a_whole_branch():
    assert ub.run(ub.load(SENTRY), stubs={"Respond": "running"}).active == ["Repeat", "Decide", "Respond"]


def test_a_chain_runs_up_to_the_depth_limit_and_overflows_past_it():
    assert statuses(chain(MAX_DEPTH), 1) == [SUCCESS]
    assert ub.run(chain(MAX_DEPTH + 1)).to_dict()["error"] == {"type": "StackOverflowException", "frame": -1}


def test_a_cycle_overflows():
    tree = Tree("T", Sequence(), "Top")
    tree.root.add(Sequence()).task.nodes.append(tree.root)
    assert ub.run(tree).error == ("StackOverflowException", "create", -1, "'Top' is among its own descendants")


def test_stacked_shared_children_hit_the_call_limit():
    tree = Tree("T", Sequence())
    node = tree.root
    for _ in range(80):
        child = node.add(Sequence())
        node.task.nodes.append(child)
        node = child
    with pytest.raises(ub.LimitError, match="10,000,000"):
        ub.run(tree)


def test_a_constant_random_source_hits_the_call_limit():
    class Stuck(RandomSource):
        def range_int(self, low, high):
            return 0

    tree = Tree("T", Random())
    for _ in range(3):
        tree.root.add(Wait())
    agent = Plan(tree).create(random=Stuck(), max_calls=100)
    agent.update(0)
    with pytest.raises(ub.LimitError):
        agent.restart()


def test_a_seed_fixes_the_draws():
    tree = Tree("T", Wait(time=9))
    tree.root.add_service(Timeout(timeout_time_max=5))
    assert ub.run(tree, seed=1).draws == ub.run(tree, seed=1).draws != ub.run(tree, seed=2).draws


def test_the_timeline_tells_of_a_finished_root_and_an_ignored_result(tmp_path):
    tree = Tree("T", Wait(time=0.1), "Nap")
    tree.root.add_service(Timeout(timeout_result=SUCCESS))
    ub.save(tree, tmp_path / "T.asset")
    printed = cli("run", tmp_path / "T.asset").stdout
    for words in ("enter Nap", "the root returns Success", "ignores its timeoutResult", "keeps polling"):
        assert words in printed
