import ast
import pickle
import sys
import traceback
from copy import deepcopy
from unittest import mock

import pytest

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.behavior3 import FAILURE, RUNNING, SUCCESS, BehaviorTree, Blackboard, Plan
from pyruntime.dotnet import StackOverflowException

from .random_trees import outcomes, random_tree
from .trees import chain


class Fragile(b3.Action):
    def tick(self, tick):
        return tick.target() if callable(tick.target) else SUCCESS


def compiled(root, **options):
    tree = BehaviorTree(root, **options)
    tree.compile()
    return tree


def runs_compiled_code(action):
    files = set()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        action()
    finally:
        sys.setprofile(None)
    return any(name.startswith("<compiled plan") for name in files)


def status_of(tree):
    return tree.tick(None, Blackboard())


@pytest.mark.parametrize("seed", range(150))
def test_methods_and_compiled_code_agree(seed):
    tree = random_tree(seed)
    expected = outcomes(tree, seed)
    tree.compile()
    assert outcomes(tree, seed) == expected


def test_a_plan_compiles_itself_only_after_many_ticks_and_tracebacks_show_its_source():
    plan = Plan(BehaviorTree(b3.Sequence([Fragile() for _ in range(50)])))
    assert not runs_compiled_code(lambda: plan.create().tick(0))
    for _ in range(2100):
        plan.create().tick(0)
    with pytest.raises(ZeroDivisionError) as caught:
        plan.create(host=lambda: 1 / 0).tick(0)
    (frame,) = [each for each in traceback.extract_tb(caught.tb) if each.filename.startswith("<compiled plan")]
    assert frame.line == plan.source.splitlines()[frame.lineno - 1].strip() == "status1 = fragile_1.tick(tick)"


def test_a_compiled_plan_can_be_traced_rewound_and_pickled():
    plan = Plan(BehaviorTree(b3.MemSequence([b3.Wait(100), b3.Inverter(b3.Wait(100))])))
    traced, agent = plan.run().to_dict(), plan.create()
    agent.tick(0)
    before, expected, after = agent.checkpoint(), [agent.tick(150), agent.tick(300)], agent.checkpoint()
    plan.compile()
    agent.rewind(before)
    assert ([agent.tick(150), agent.tick(300)], agent.checkpoint()) == (expected, after)
    assert runs_compiled_code(lambda: agent.tick(400))
    assert plan.run().to_dict() == traced
    assert pickle.loads(pickle.dumps(plan)).source == plan.source


def test_a_copy_of_a_compiled_tree_runs_its_own_nodes():
    twin = deepcopy(compiled(b3.Inverter(b3.Failer())))
    twin.root.child = b3.Runner()
    assert status_of(twin) is RUNNING


def test_the_branches_of_custom_nodes_and_repeaters_are_compiled():
    tree = compiled(b3.Repeater(b3.Sequence([Fragile()]), 2))
    assert runs_compiled_code(lambda: status_of(tree))


@pytest.mark.parametrize(
    "edit",
    [
        lambda root: root.children.append(b3.Failer()),
        lambda root: root.children[1].children.insert(0, b3.Error()),
        lambda root: root.children[1].children.clear(),
        lambda root: setattr(root, "children", [b3.Runner()]),
        lambda root: setattr(root.children[0], "child", b3.Runner()),
        lambda root: setattr(root.children[0].child, "tick", lambda tick: RUNNING),
        lambda root: setattr(root.children[2], "open", lambda tick: tick.node_memory["opened"].clear()),
        lambda root: setattr(root.children[2], "id", "renamed"),
        lambda root: setattr(root.children[3], "milliseconds", -1),
    ],
)
@pytest.mark.parametrize("compiles_again", [False, True])
def test_an_edit_counts_after_compiling(edit, compiles_again):
    def make():
        leaves = [b3.Inverter(b3.Failer()), b3.Priority([b3.Succeeder()]), Fragile(), b3.Wait(0)]
        tree = BehaviorTree(b3.MemSequence(leaves))
        tree.fix_ids()
        return tree

    def edited(tree):
        edit(tree.root)
        for number, node in enumerate(node for node in tree.nodes() if node.id_owner == ""):
            node.id = f"new{number}"
        return tree

    fast = make()
    fast.compile()
    edited(fast)
    if compiles_again:
        fast.compile()
    assert outcomes(fast) == outcomes(edited(make())) != outcomes(make())


def test_a_patch_of_a_class_counts_after_compiling_and_so_does_its_end():
    tree = compiled(b3.Sequence([b3.Succeeder(), Fragile()]))
    with mock.patch.object(b3.Succeeder, "tick", lambda self, tick: FAILURE):
        assert status_of(tree) is FAILURE
        tree.compile()
        assert status_of(tree) is FAILURE
    tree.compile()
    with mock.patch.object(Fragile, "exit", create=True) as on_exit:
        assert (status_of(tree), on_exit.call_count) == (SUCCESS, 1)


def test_other_changes_leave_the_code_in_use():
    tree = compiled(b3.Sequence([leaf := Fragile(), wait := b3.Wait(5)]))
    leaf.uses, wait.milliseconds = 1, 10
    compiled(b3.Inverter(b3.Failer())).root.child = None
    assert runs_compiled_code(lambda: status_of(tree))


def test_a_child_that_is_replaced_by_an_equal_one_counts():
    class Same(b3.Action):
        def __eq__(self, other):
            return True

        def tick(self, tick):
            return self.properties["result"]

    tree = compiled(b3.Sequence([Same(result=SUCCESS)]))
    tree.root.children[0] = Same(result=FAILURE)
    assert status_of(tree) is FAILURE


def test_text_from_the_tree_never_becomes_code():
    text = 'x\']\nraise SystemExit\r#"""\\'
    plan = Plan(BehaviorTree(b3.Sequence([b3.Runner(id=text, title=text)], id=text * 2, name=text, title=text)))
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(plan.source)))
    plan.compile()
    assert plan.create().tick(0) is RUNNING


def test_the_limit_on_calls_stays_and_names_the_node():
    endless = b3.Repeater(b3.Inverter(b3.Failer(), id="b"), title="Forever", id="a")
    for tree in (BehaviorTree(endless, max_calls=5000), compiled(endless, max_calls=5000)):
        with pytest.raises(ub.LimitError, match=r"calls, at the node '(Inverter|Failer)' .*, under 'Forever' \(a\)"):
            status_of(tree)
    assert status_of(compiled(b3.Sequence([b3.Succeeder(), b3.Failer()]), max_calls=15)) is FAILURE
    with pytest.raises(ub.LimitError):
        status_of(compiled(b3.Sequence([b3.Succeeder(), b3.Failer()]), max_calls=14))


def test_wide_deep_and_cyclic_trees_compile():
    wide = compiled(b3.Sequence([b3.Sequence([Fragile() for _ in range(size)]) for size in (127, 500)]))
    assert status_of(wide) is SUCCESS
    nested = Fragile()
    for _ in range(30):
        nested = b3.MemSequence([nested])
    assert status_of(compiled(nested)) is SUCCESS
    assert status_of(compiled(chain(10_000).build().root)) is RUNNING
    cycle = b3.Sequence([b3.Succeeder()])
    cycle.children.append(b3.Inverter(cycle))
    for root in (cycle, chain(10_001).build().root):
        with pytest.raises(StackOverflowException, match="has a cycle, or more than 10,000"):
            status_of(compiled(root))
