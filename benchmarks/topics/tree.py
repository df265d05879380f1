"""Behaviour trees: updates, instances, and how each feature grows with the tree."""

from contextlib import suppress

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time
from pyruntime.tree import CheckBool, Plan, Repeat, Selector, Sequence, Tree, Wait

SENTRY = FIXTURE / "Assets" / "Trees" / "Sentry.asset"
DT = 1 / 60
FRAMES = 6000


def rota(size):
    """Selectors in a loop. Each tries a guarded branch that fails, then waits."""
    tree = Tree("Rota", Repeat())
    tree.var("alarm", False)
    shifts = tree.root.add(Sequence())
    for number in range(size // 5):
        shift = shifts.add(Selector(), f"Shift {number}")
        respond = shift.add(Sequence())
        respond.add(CheckBool(var_name="alarm", var_value=True))
        respond.add(Wait())
        shift.add(Wait(time=0.1))
    return tree


def py_trees_rota(size):
    """The same tree. Its leaves count ticks, as py_trees' own timer reads the clock."""
    from py_trees import behaviours, common, composites, decorators

    def wait(ticks):
        return behaviours.TickCounter("Wait", ticks, common.Status.SUCCESS)

    def shift():
        respond = composites.Sequence("Respond", True, [behaviours.Failure("Alarm"), wait(60)])
        return composites.Selector("Shift", True, [respond, wait(6)])

    return decorators.Repeat("Repeat", composites.Sequence("Shifts", True, [shift() for _ in range(size // 5)]), -1)


def update_time(tree):
    agent = Plan(tree).create()
    return best(lambda: agent.update(DT), number=FRAMES)


def update_row(size):
    row = Row(f"Tree: one update of {size:,} nodes", update_time(rota(size)))
    with suppress(ImportError):
        row = row._replace(peer="py_trees", theirs=best(py_trees_rota(size).tick_once, number=200), target=2)
    return row


def measure(scale, scratch):
    sentry = ub.load(SENTRY)
    plan = Plan(sentry)
    yield Row("Tree: one update of Sentry", update_time(sentry), "200,000 a second", 1 / 200_000, 1)
    yield Row("Tree: create and start 1,000 Sentries", best(lambda: [plan.create().update(DT) for _ in range(1000)]))
    yield Row("Tree: run Sentry for 5 s, command", command_time("run", SENTRY))
    frames = 20_000 * scale
    long_run = {"scenario": [f"run {frames} frames"]}
    yield Row(f"Tree: run and trace {frames:,} frames", best(lambda: ub.run(sentry, long_run), repeat=3))

    size = 1000 * scale
    yield from map(update_row, (20, size))
    large, path = rota(size), scratch / f"Rota{size}.asset"
    ub.save(large, path)
    for work, action in {
        "build": lambda: rota(size).lay_out(),
        "compile": lambda: Plan(large),
        "show": lambda: ub.show(large),
        "validate": lambda: ub.validate([path], notes=True),
    }.items():
        yield Row(f"Tree: {work} {size:,} nodes", best(action, repeat=3))
    yield Row(f"Tree: run {size:,} nodes, command", command_time("run", path, repeat=3))
