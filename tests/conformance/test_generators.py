"""The search in every system. The "C#" here is the Python runtime with a planted fault, so no .NET is needed."""

import json
from contextlib import nullcontext
from random import Random
from unittest.mock import patch

import pytest

import unity_bridge as ub
from pyruntime import dialog, tree
from pyruntime.errors import BridgeError
from pyruntime.graph import tasks
from pyruntime.hfsm import compiled
from pyruntime.registry import scope
from pyruntime.schema.scripts import declared_classes
from unity_bridge.assets.writer import write_asset
from unity_bridge.conformance import search
from unity_bridge.conformance.equality import same
from unity_bridge.conformance.live import CSharpClass
from unity_bridge.conformance.results import Result
from unity_bridge.live.errors import LackError, SetUpError
from unity_bridge.systems import system_named

SYSTEMS = ("hfsm", "tree", "dialog")


@pytest.fixture(autouse=True)
def isolated(monkeypatch):
    """Without the classes of other tests, and with a recording that is the fake's trace as it is."""
    monkeypatch.setattr(search, "write_recording", lambda path, _, trace, runtime: path.write_text(json.dumps(trace)))
    with scope(inherit=False):
        yield


class FakeLive:
    project, runtime = None, "mono"

    def __init__(self, fault=nullcontext, has=lambda script: True):
        self.fault, self.has = fault, has

    def csharp_class(self, script):
        return CSharpClass(script.name, self.has(script))

    def trace(self, model, scenario, *, seed, max_calls):
        self.seed, self.scenario = seed, scenario
        with self.fault():
            return scenario | outcome(model, scenario, seed)

    def compare(self, name, model, trace, *, max_calls, is_generated):
        agrees = same(trace, self.scenario | outcome(model, self.scenario, self.seed))
        return Result(name, "agrees" if agrees else "differs", "live")


def outcome(model, scenario, seed=0):
    trace = ub.run(model, scenario, seed=seed)
    return trace.to_dict() | {"draws": list(trace.draws)}


def samples(system, count):
    generator = system_named(system).generator()
    classes = {cls: cls.script for cls in sorted(filter(generator.can_use, declared_classes()), key=str)}
    return [generator(classes, Random(seed)).sample() for seed in range(count)]


def last_wins_a_tie():
    ranked = compiled._ranked
    return patch.object(compiled, "_ranked", lambda edges, table: ranked(edges[::-1], table))


def wait_is_strict():
    def update(self, run, dt):
        return tree.RUNNING if (result := original(self, run, dt)) and run.elapsed == self.time else result

    original = tree.Wait.update
    return patch.object(tree.Wait, "update", update)


def set_skips_false():
    constant = dialog.Set.constant
    return patch.object(dialog.Set, "constant", lambda *given: None if constant(*given) is False else constant(*given))


def sub_adds():
    return patch.object(tasks.Sub, "operation", tasks.Add.operation)


@pytest.mark.parametrize(
    ("system", "noun", "fault", "elements", "steps"),
    [
        ("hfsm", "state machine", last_wins_a_tie, 5, 1),
        ("tree", "tree", wait_is_strict, 1, 3),
        ("dialog", "dialog", set_skips_false, 3, 1),
        ("graph", "graph", sub_adds, 5, 0),
    ],
)
def test_a_planted_fault_is_found_and_shrunk(system, noun, fault, elements, steps, tmp_path):
    *_, result = search.RandomSearch(FakeLive(fault), 1, tmp_path).results(system, 300)
    (found,) = tmp_path.glob("difference-*.asset")
    assert (result.status, result.name) == ("differs", str(found))
    assert len(result.notes) == 1 and result.notes[0].startswith(f"shrunk from generated {noun} ")
    model, recording = ub.load(found), json.loads(found.with_suffix(".expected.json").read_text())
    assert len(ub.describe(model).elements) - 1 <= elements and len(recording.get("scenario", ())) <= steps
    assert len(model.stored) == len(model.owned_objects())  # The cuts left no orphans.
    assert ub.conform(found, recorded=True).counts["differs"] == 1
    with fault():
        assert ub.conform(found, recorded=True).passed


@pytest.mark.parametrize("system", SYSTEMS)
def test_samples_run_the_same_from_a_file_and_as_a_recording(system, tmp_path):
    for number, (model, scenario) in enumerate(samples(system, 8)):
        model.name = f"Sample{number}"
        expected = outcome(model, scenario)
        ub.save(model, path := tmp_path / f"{model.name}.asset")
        recording = json.loads(json.dumps(scenario | expected, allow_nan=False))
        assert same(expected, outcome(ub.load(path), recording))


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_seed_gives_the_same_samples(system):
    first, second = ([(write_asset(model).to_bytes(), repr(run)) for model, run in samples(system, 3)] for _ in "12")
    assert first == second and len(set(first)) == 3


@pytest.mark.parametrize("system", SYSTEMS)
def test_most_samples_move_and_few_throw(system):
    moving = throwing = 0
    for model, scenario in samples(system, 50):
        trace, by_id = ub.run(model, scenario, seed=0), ub.describe(model).by_id
        started = {event.element for event in trace.events if event.kind == "start"}
        moving += sum(by_id[element].kind != "action" for element in started) >= 3
        throwing += trace.error is not None
    assert moving >= 30 and throwing <= 8


def test_a_users_class_is_favoured_and_dropped_if_the_engine_lacks_something(tmp_path):
    class Shout(tree.Task, guid="5" * 32):
        times: int

    class Lacking(FakeLive):
        def trace(self, model, scenario, **options):
            if any(isinstance(node.task, Shout) for node in model.nodes()):
                raise LackError("stand-in", "UnityEngine.AudioSource", "Shout")
            return super().trace(model, scenario, **options)

    used = [type(node.task) for model, _ in samples("tree", 30) for node in model.nodes()]
    assert used.count(Shout) > 2 * used.count(tree.Wait)
    statuses = [result.status for result in search.RandomSearch(Lacking(), 1, tmp_path).results("tree", 10)]
    assert sorted(statuses) == ["agrees"] * 9 + ["error"] and not list(tmp_path.iterdir())


def test_a_crash_is_saved_with_its_scenario_and_the_third_ends_the_search(tmp_path):
    def crash():
        raise BridgeError("the C# crashed")

    finder = search.RandomSearch(FakeLive(crash), 1, tmp_path)
    results = list(finder.results("dialog", 10))
    assert len(results) == 3 and finder.notes[-1] == "the search stopped at dialog 3 of 10"
    assert ub.run(results[0].name, results[0].name.replace(".asset", ".scenario.json")).steps


@pytest.mark.parametrize("system", ["graph", *SYSTEMS])
def test_assemblies_without_the_system_are_refused(system, tmp_path):
    with pytest.raises(SetUpError, match="can be made of the classes that both sides have"):
        list(search.RandomSearch(FakeLive(has=lambda script: False), 1, tmp_path).results(system, 1))
