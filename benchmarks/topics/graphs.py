"""Loading, running and showing graphs. The comparison with the C# is in the topic `conformance`."""

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time, in_turns, peer_command, process_time
from pyruntime.graph import Plan


def wide_graph(nodes):
    """Chains of steps under Sequences, so that no chain is past the limit on depth."""
    g = ub.Graph("Wide")
    hp = g.var("hp", 1.0)
    steps = [g.set(hp, hp + number / 8) for number in range(nodes // 4)]
    g.start >> g.sequence(*(g.chain(*steps[at : at + 100]) for at in range(0, len(steps), 100)))
    return g


def measure(scale, scratch):
    small = FIXTURE / "Assets" / "Graphs" / "Damage.asset"
    unityflow = peer_command("unityflow")
    ours, theirs = in_turns(
        lambda: command_time("run", small), unityflow and (lambda: process_time(unityflow, "validate", small))
    )
    yield Row("`run` on a small graph, whole process", ours, "unityflow validate", theirs, 2)
    yield Row("`show` on a small graph, whole process", command_time("show", small))
    yield Row("`ub.load`, small graph", best(lambda: ub.load(small), repeat=50))
    graph = ub.load(small)
    yield Row("`ub.run`, small graph", best(lambda: ub.run(graph), number=200))
    plan = Plan(graph)
    yield Row("Create and start it from a `Plan`", best(lambda: plan.create().start(), number=2000))

    path, size = scratch / "Wide.asset", f"{5000 * scale:,} nodes"
    ub.save(wide_graph(5000 * scale), path)
    yield Row(f"`ub.load`, {size} ({path.stat().st_size / 1e6:.0f} MB)", best(lambda: ub.load(path), repeat=2))
    wide = ub.load(path)
    yield Row(f"`ub.run`, {size}", best(lambda: ub.run(wide), repeat=2))
    yield Row(f"`ub.show`, {size}", best(lambda: ub.show(wide), repeat=2))

    def edit_and_save():
        wide.variable("hp").value += 1
        ub.save(wide, path)

    yield Row(f"`ub.save` after one edit, {size}", best(edit_and_save, repeat=3))
    built = wide_graph(5000 * scale)
    yield Row(f"Save a built graph over it, {size}", best(lambda: ub.save(built, path, overwrite=True), repeat=1))
    yield Row(f"`run`, {size}, whole process", command_time("run", path, repeat=1))
