"""Loading, running and showing graphs. For the rows beside the C#, UNITY_BRIDGE_ASSEMBLIES names its assemblies."""

import contextlib
import operator
import os
import time
from functools import partial
from random import Random
from statistics import geometric_mean

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time, in_turns, peer_command, process_time
from pyruntime.graph import Plan
from unity_bridge.live.documents import Documents
from unity_bridge.live.game import game_for
from unity_bridge.live.toolchain import dotnet_root


def formulas(count, seed):
    """Sets six variables to formulas of five operations each, and logs one."""
    g, random = ub.Graph(f"Formulas{count}"), Random(seed)
    variables = [g.var(name, random.uniform(0.5, 2)) for name in "abcdef"]

    def formula():
        value = random.choice(variables)
        for operation in random.choices([operator.add, operator.sub, operator.mul], k=5):
            value = operation(value, random.choice(variables) if random.random() < 0.5 else random.random())
        return value

    g.chain(g.start, *(g.set(random.choice(variables), formula()) for _ in range(count)), g.log(variables[0]))
    return g


def start_time(plan):
    """As the C# is timed: `start()` alone, on new agents, in the best of 31 batches."""
    times = []
    for _ in range(31):
        agents = [plan.create() for _ in range(100)]
        began = time.perf_counter()
        for agent in agents:
            agent.start()
        times.append((time.perf_counter() - began) / len(agents))
    return min(times)


def beside_the_csharp(paths, assemblies, runtime, peer):
    game, pairs = game_for(None, {"assemblies": assemblies, "runtime": runtime}), []
    with contextlib.closing(game.new_process(watched=False)) as process:

        def their_time(request):
            return process.ask(request)["nanoseconds"] / 1e9

        for path in paths:
            graph = ub.load(path)
            files = {"asset": Documents(game, None, "error", ()).of("asset", ub.UnityFile.load(path))}
            request = {"do": "time", "files": files, "asset": {"guid": "asset", "fileID": graph.file_id}, "dt": 0}
            pairs.append(in_turns(partial(start_time, Plan(graph)), partial(their_time, request), rounds=3))
            yield Row(f"`start()` of {path.stem}", pairs[-1][0], peer, pairs[-1][1])
    ours, theirs = map(geometric_mean, zip(*pairs, strict=True))
    yield Row("`start()`, the geometric mean of those", ours, peer, theirs, target=2)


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
    for name, stubs in (("Damage", None), ("Volley", None), ("Volley", {"LogValue": None}), ("Ambush", None)):
        run = partial(ub.run, ub.load(small.with_stem(name)), stubs=stubs)
        yield Row(f"`ub.run` of {name}{', with a stub' if stubs else ''}", best(run, number=200))
    plan = Plan(ub.load(small))
    yield Row("Create and start Damage from a `Plan`", best(lambda: plan.create().start(), number=2000))

    # Ambush and Attack need the game's prefab and task. Chest's C# would ask Python for its draw, which flatters ours.
    typical = [small.with_stem(name) for name in ("Damage", "LevelUp", "Volley")]
    for count in (5, 25):
        typical.append(scratch / f"Formulas{count}.asset")
        ub.save(formulas(count, seed=count), typical[-1])
    for path in (typical[2], typical[-1]):
        plan = Plan(ub.load(path))
        yield Row(f"Create and start {path.stem}", best(lambda plan=plan: plan.create().start(), number=2000))
        yield Row(f"`plan.run` of {path.stem}, with its trace", best(plan.run, number=500))
    if assemblies := os.environ.get("UNITY_BRIDGE_ASSEMBLIES"):
        yield from beside_the_csharp(typical, assemblies, "mono", "Mono")
        if dotnet_root():
            yield from beside_the_csharp(typical, assemblies, "coreclr", ".NET")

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

    def add_and_save():
        wide.var(f"added{len(wide.values)}", 1)
        ub.save(wide, path)

    yield Row(f"`ub.save` after adding a variable, {size}", best(add_and_save, repeat=3))
    wide.remove(wide.root.task.nodes[-1])
    yield Row(f"`ub.save` after removing a node, {size}", best(lambda: ub.save(wide, path), repeat=1))
    yield Row(f"`ub.describe`, {size}", best(lambda: ub.describe(wide), repeat=3))
    yield Row(f"`model.copy()`, {size}", best(wide.copy, repeat=3))
    built = wide_graph(5000 * scale)
    yield Row(f"Save a built graph over it, {size}", best(lambda: ub.save(built, path, overwrite=True), repeat=1))
    yield Row(f"`run`, {size}, whole process", command_time("run", path, repeat=1))
