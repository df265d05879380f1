"""Ticks against py_trees and behavior3js, then reading, running, saving and checking a large file.

The rows for behavior3js need Node to find it: `npm install behavior3js`, here or in a folder on NODE_PATH.
"""

import json
import random
import shutil
import subprocess
from pathlib import Path

import unity_bridge as ub
from benchmarks.harness import FIXTURE, ROOT, Row, best, command_time, in_turns
from pyruntime import behavior3 as b3
from pyruntime.behavior3 import FAILURE, SUCCESS

BENCH_100 = ROOT / "tests" / "data" / "conformance" / "behavior3" / "bench-100.json"
PATROL = FIXTURE / "Assets" / "Behavior3" / "Patrol.json"
PEER = "py_trees"

try:
    import py_trees
except ImportError:
    py_trees = None


class Succeed(b3.Action):
    """A custom leaf that only gives its status."""

    def tick(self, tick):
        return SUCCESS


class Fail(b3.Action):
    def tick(self, tick):
        return FAILURE


class Count(b3.Action):
    """A custom leaf with three hooks, which works on its target."""

    def open(self, tick):
        tick.target["opened"] += 1

    def tick(self, tick):
        tick.target["ticked"] += 1
        return self.result

    def close(self, tick):
        tick.target["closed"] += 1


class CountAndSucceed(Count):
    result = b3.SUCCESS


class CountAndFail(Count):
    result = b3.FAILURE


LEAVES = {
    "built-in": {},
    "deciding": {"Succeeder": Succeed, "Failer": Fail},
    "counting": {"Succeeder": CountAndSucceed, "Failer": CountAndFail},
}
"""behavior3js.js has the same, under the same names."""


def peer_tree(node, counts):
    class PeerCount(py_trees.behaviour.Behaviour):
        def initialise(self):
            counts["opened"] += 1

        def update(self):
            counts["ticked"] += 1
            return self.result

        def terminate(self, new_status):
            counts["closed"] += 1

    def twin(node):
        children, memory = [twin(child) for child in node.links], node.name.startswith("Mem")
        if isinstance(node, Count):
            leaf = PeerCount(node.id)
            leaf.result = py_trees.common.Status[node.result.name]
            return leaf
        if isinstance(node, b3.Composite):
            composite = py_trees.composites.Sequence if "Sequence" in node.name else py_trees.composites.Selector
            return composite(node.id, memory, children)
        if isinstance(node, b3.Inverter):
            return py_trees.decorators.Inverter(node.id, *children)
        leaves = {"Succeeder": "Success", "Failer": "Failure", "Runner": "Running"}
        return getattr(py_trees.behaviours, leaves[node.name])(node.id)

    return twin(node)


def random_tree(size, chance):
    """A succeeding tree of about `size` nodes, all of which are visited."""
    if size < 4:
        return b3.Succeeder()
    parts = chance.randint(2, 5)
    children = [random_tree(size // parts, chance) for _ in range(parts)]
    if chance.random() < 0.6:
        return chance.choice([b3.Sequence, b3.MemSequence])(children)
    return chance.choice([b3.Priority, b3.MemPriority])([*map(b3.Inverter, children[:-1]), children[-1]])


def race(work, tree, *, agents=1, number=200, target=None):
    """py_trees keeps state on its nodes, so it needs a tree for each agent."""
    tree.compile()
    counts = dict.fromkeys(("opened", "ticked", "closed"), 0)
    blackboards = [b3.Blackboard() for _ in range(agents)]
    roots = [peer_tree(tree.root, counts) for _ in range(agents)] if py_trees else None
    ours, theirs = in_turns(
        lambda: best(lambda: [tree.tick(counts, blackboard) for blackboard in blackboards], number=number, repeat=3),
        roots and (lambda: best(lambda: [root.tick_once() for root in roots], number=max(1, number // 10), repeat=3)),
    )
    assert not roots or roots[0].status.name == tree.tick(counts, blackboards[0]).name
    return Row(work, ours, PEER, theirs, target)


def first_ticks(tree):
    blackboard = b3.Blackboard()
    return best(lambda: tree.tick(None, blackboard), number=100)


def hooks_alone(tree):
    """The least that a tick could take: the hooks of the leaves that it visits, called from a bare loop."""
    counts, leaves = dict.fromkeys(("opened", "ticked", "closed"), 0), []
    tree.watcher = lambda hook, node, _: hook == "tick" and isinstance(node, Count) and leaves.append(node)
    tree.tick(counts, b3.Blackboard())
    tick = b3.Tick(tree, counts, b3.Blackboard())

    def call_all():
        for leaf in leaves:
            leaf.open(tick)
            leaf.tick(tick)
            leaf.close(tick)

    return Row(f"those hooks alone, for the {len(leaves)} leaves of a tick", best(call_all, number=1000))


def has_behavior3js():
    ask = ["node", "-e", "require.resolve('behavior3js')"]
    return bool(shutil.which("node")) and not subprocess.run(ask, capture_output=True, cwd=ROOT).returncode


def race_behavior3js(work, path, leaves, *, number=1000, target=None):
    tree, blackboard = ub.load(path).build(names=LEAVES[leaves]), b3.Blackboard()
    tree.compile()
    counts = dict.fromkeys(("opened", "ticked", "closed"), 0)
    command = ["node", Path(__file__).with_name("behavior3js.js"), path, leaves, str(number)]
    ours, theirs = in_turns(
        lambda: best(lambda: tree.tick(counts, blackboard), number=number, repeat=10),
        lambda: float(subprocess.check_output(command)),
    )
    return Row(work, ours, "behavior3js", theirs, target)


def measure(scale, scratch):
    bench = ub.load(BENCH_100)
    if has_behavior3js():
        yield race_behavior3js("one tick of bench-100", BENCH_100, "built-in", target=2)
        yield race_behavior3js("the same, with leaves that have a `tick`", BENCH_100, "deciding", target=1)
        yield race_behavior3js("the same, with leaves that have three hooks", BENCH_100, "counting", target=1)
        ub.save(b3.BehaviorTree(random_tree(1000, random.Random(2))), path := scratch / "random.json")
        yield race_behavior3js("a random tree, with leaves that have a `tick`", path, "deciding", number=100)
        yield race_behavior3js("the fixture's Patrol", PATROL, "built-in", number=20_000)
    yield Row("one tick of bench-100 before it is compiled", min(first_ticks(bench.build()) for _ in range(10)))
    yield Row("compiling bench-100", min(best(bench.build().compile, repeat=1) for _ in range(5)))
    yield race("one tick of bench-100", bench.build(), number=1000, target=10)
    custom = bench.build(names=LEAVES["counting"])
    yield race("one tick of bench-100, with leaves that have three hooks", custom, number=1000, target=2)
    yield hooks_alone(bench.build(names=LEAVES["counting"]))
    yield race("one tick for each of 1,000 agents on bench-100", bench.build(), agents=1000, number=1, target=2)
    small = b3.BehaviorTree(b3.Sequence([b3.Succeeder(), b3.Runner()]))
    yield race("one tick of a 3-node tree", small, number=10_000, target=2)

    large = b3.BehaviorTree(random_tree(10_000 * scale, random.Random(1)))
    size = f"{len(large.nodes()):,} nodes"
    yield race(f"one tick of a random tree of {size}", large, number=1, target=2)
    yield Row("100 recorded ticks of bench-100", best(lambda: ub.run(bench, {"ticks": 100})))

    path = scratch / "large.json"
    ub.save(large, path, overwrite=True)
    document = ub.load(path)
    floor = best(lambda: json.loads(path.read_bytes()))
    yield Row(f"load {size}", best(lambda: ub.load(path)), note=f"json.loads alone takes {floor:.3f} s")
    yield Row(f"build {size}", best(document.build, repeat=3))
    document.tree().walk()[-1].title = "Edited"
    yield Row(f"save {size} after an edit", best(lambda: ub.save(document, path), repeat=3))
    yield Row(f"validate {size}", best(lambda: ub.validate([path]), repeat=3))
    yield Row(f"`run` on {size}", command_time("run", path, repeat=3))
    yield Row("`run` on a small tree", command_time("run", PATROL))
