"""Building, saving and converting graphs. The time for each node should not grow with their number."""

import unity_bridge as ub
from benchmarks.harness import Row, best, command_time


def chain(nodes):
    g = ub.Graph("Chain")
    hp, last = g.var("hp", 100.0), g.start
    for number in range(nodes // 4):
        last = last >> g.set(hp, hp - number)
    return g


def long_sum(nodes):
    g = ub.Graph("Sum")
    g.start >> g.log(sum(g.var(f"item{number}", 1.5) for number in range(nodes // 2)))
    return g


def measure(scale, scratch):
    for nodes in (1_000, 10_000 * scale):
        for build in (chain, long_sum):
            yield from _rows(build, nodes, scratch / f"{build.__name__}_{nodes}.asset")


def _rows(build, nodes, path):
    script, repeat = path.with_suffix(".py"), 3 if nodes <= 1_000 else 1

    def row(work, seconds):
        return Row(f"{work}: {build.__name__}, {nodes:,} nodes", seconds, note=f"{seconds / nodes * 1e6:.0f} µs a node")

    yield row("build", best(lambda: build(nodes), repeat=repeat))
    unsaved = [build(nodes) for _ in range(repeat)]
    yield row("lay out and save", best(lambda: ub.save(unsaved.pop(), path, overwrite=True), repeat=repeat))
    loaded = ub.load(path)
    yield row("convert to .py", best(lambda: ub.save(loaded, script, overwrite=True), repeat=repeat))
    yield row("`convert` to .py", command_time("convert", path, script, "--force", repeat=repeat, exits=(0,)))
