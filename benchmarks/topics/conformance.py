"""`conform`, and the C# itself. For the live rows, UNITY_BRIDGE_ASSEMBLIES names a folder of compiled assemblies."""

import json
import os
import sys
from functools import partial

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time, process_time
from pyruntime import ASSET_SYSTEMS
from pyruntime.graph import Graph
from unity_bridge.live.game import game_for


def record(path, steps):
    """A graph, with Python's own trace as its recording. That is enough to time a comparison."""
    graph = Graph()
    hp = graph.var("hp", 100.0)
    graph.chain(graph.start, *(graph.set(hp, hp - step) for step in range(steps)), graph.log(hp))
    ub.save(graph, path)
    path.with_suffix(".expected.json").write_text(json.dumps(ub.run(graph).to_dict()), encoding="utf-8")
    return path


def conform_time(*paths, repeat=3, **options):
    def agree():
        assert ub.conform(paths, **options).passed

    return best(agree, repeat=repeat)


def measure(scale, scratch):
    cases, steps, folder = 100 * scale, 100 * scale, scratch / "cases"
    small = [record(folder / f"Case{number}.asset", 1 + number % 5) for number in range(cases)]
    large = record(scratch / "Large.asset", steps)
    yield Row("Replay one recording, whole command", command_time("conform", small[0], exits=(0,)))
    yield Row(f"Replay {cases:,} recordings", conform_time(folder))
    yield Row(f"Replay a graph of {4 * steps:,} nodes", conform_time(large))

    (scratch / "test_unrelated.py").write_text("def test_unrelated():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    pytest = (sys.executable, "-m", "pytest", "-q", scratch / "test_unrelated.py")
    with_plugin, without = (process_time(*pytest, *flags, exits=(0,)) for flags in ((), ("-p", "no:unity_bridge")))
    yield Row("An unrelated pytest run", with_plugin, "without the plugin", without)

    if assemblies := os.environ.get("UNITY_BRIDGE_ASSEMBLIES"):
        live = {"assemblies": assemblies, "runtime": "mono"}
        yield Row("One graph live, whole command", command_time("conform", small[0], "--assemblies", assemblies))
        yield Row(f"{cases:,} small graphs live", cases / conform_time(folder, **live), unit="graphs/s")
        yield Row(f"A graph of {4 * steps:,} nodes live", conform_time(large, **live))
        for system in filter(game_for(None, live).has, ASSET_SYSTEMS):
            seconds = conform_time(generate=5 * cases, systems=[system], out=scratch, repeat=1, **live)
            yield Row(f"Generate and compare {5 * cases:,} assets: {system}", 5 * cases / seconds, unit="assets/s")
        yield Row(
            "`run --csharp`, whole command", command_time("run", small[0], "--csharp", "--assemblies", assemblies)
        )
        for path in (FIXTURE / "Assets/Graphs/Volley.asset", FIXTURE / "Assets/Machines/Guard.asset"):
            again = partial(ub.run, ub.load(path), csharp=True, **live)
            yield Row(f"`ub.run(csharp=True)` of {path.stem}, again", best(again, repeat=21))
