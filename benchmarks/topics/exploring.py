"""`explore` and `diff --behaviour` on generated state machines."""

import operator
import tracemalloc
from functools import reduce
from random import Random

import unity_bridge as ub
from benchmarks.harness import Row, best, command_time
from pyruntime.hfsm import ITimedState


def machine(size, seed=0):
    """Twenty variables, three transitions a state with two conditions each, and one state that is unreachable."""
    random, layer = Random(seed), ub.Layer("Large", default="State 0")
    variables = [layer.var(f"v{number}", (0.0, 0, False)[number % 3]) for number in range(20)]
    states = [layer.node("State 0")]
    states += [layer.add(f"State {at}", ITimedState(duration=1) if at % 2 else None) for at in range(1, size)]

    def test(variable):
        if isinstance(variable.value, bool):
            return variable == (random.random() < 0.5)
        return random.choice((operator.gt, operator.lt))(variable, random.randrange(100))

    def condition():
        return reduce(operator.and_, map(test, random.sample(variables, 2)))

    for at, state in enumerate(states):
        for target in (states[(at + 1) % size], *random.choices(states, k=2)):
            state.to(target, condition(), exit_time=random.choice((None, 0.5, 1)) if at % 2 else None)
    for target in random.sample(states, 3):
        layer.node("Any").to(target, condition())
    states[-1].to(layer.add("Ghost"), (variables[0] > 50) & (variables[0] < 20))
    return layer


def measure(scale, scratch):
    size = 100 * scale
    model, changed = machine(size), machine(size)
    changed.node("State 1").title = "Renamed"
    ub.save(model, path := scratch / "Large.asset")
    work = f"a machine of {size:,} states and 20 variables"
    unknown = len(ub.explore(model).with_verdict("unknown"))
    yield Row(f"`ub.explore`, {work}", best(lambda: ub.explore(model), repeat=3), note=f"{unknown} unknown")
    yield Row("`explore` of it", command_time("explore", path, repeat=3))
    yield Row("`ub.diff_behaviour`, with a state renamed", best(lambda: ub.diff_behaviour(model, changed), repeat=3))
    tracemalloc.start()
    ub.explore(model, budget=60)
    yield Row("Peak memory of `ub.explore`", tracemalloc.get_traced_memory()[1] / 2**20, unit="MB")
    tracemalloc.stop()
