"""What a user declares or imports in a scope ends with it."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

import pytest

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.graph import Task
from pyruntime.registry import scope
from pyruntime.schema.scripts import Script, class_of
from unity_bridge.assets.plugins import import_tasks, imported
from unity_bridge.structure.rules import declaring as rules
from unity_bridge.validation import workers

RULE = """
from pyruntime.graph import Graph
from unity_bridge.validation import Finding, Severity, analysis, at, rule
from studio_words import WORD

@analysis
class Facts:
    def __init__(self, graph: Graph):
        self.graph = graph

@rule("OUR001", "always", Severity.WARNING)
def always(facts: Facts):
    yield Finding(at(facts.graph, "name"), WORD, "none needed")
"""
POOLS = {
    "own workers": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    **{
        method: lambda method=method: ProcessPoolExecutor(1, multiprocessing.get_context(method))
        for method in {"spawn", "fork"} & set(multiprocessing.get_all_start_methods())
    },
}


@pytest.fixture(autouse=True)
def studio(project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    Path("studio_rules.py").write_text(RULE)
    Path("studio_words.py").write_text("WORD = 'one'")
    with scope(inherit=False):
        yield


def messages(**options):
    return {found.message for found in ub.validate("Assets/Graphs", **options) if found.code == "OUR001"}


def test_classes_end_with_their_scope_and_hide_outer_ones_until_then():
    outer = type("Hop", (Task,), {}, guid="ab" * 16)
    with scope():
        assert class_of(Script("ab" * 16)) is outer
        inner, node = type("Hop", (Task,), {}, guid="ab" * 16), type("Hop", (b3.Action,), {"tick": b3.Failer.tick})
        assert (class_of(Script("ab" * 16)), b3.nodes.declared["Hop"]) == (inner, node)
    assert class_of(Script("ab" * 16)) is outer and "Hop" not in b3.nodes.declared


@pytest.mark.parametrize("source", ["studio_rules.py", "studio_rules", "."])
def test_a_new_scope_sees_an_edit(source):
    path = list(sys.path)
    for word in ("one", "two"):
        Path("studio_words.py").write_text(f"WORD = {word!r}")
        with scope():
            import_tasks(source)
            assert messages() == {word}
        assert not messages() and not imported and sys.path == path
        assert not {"studio_rules", "studio_words"} & sys.modules.keys()


def test_a_module_of_a_package_that_stays_declares_again(monkeypatch):
    Path("studio").mkdir()
    Path("studio_rules.py").rename("studio/checks.py")
    monkeypatch.syspath_prepend(Path.cwd())
    package = import_module("studio")
    for _ in range(2):
        with scope():
            exec("from studio import checks")
            assert "OUR001" in rules.declared
        assert "OUR001" not in rules.declared and sys.modules["studio"] is package
    del sys.modules["studio"], sys.modules["studio_words"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("pool", sorted(POOLS))
def test_plugins_reach_every_worker_and_stay_in_none(pool, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(workers, "_BATCH", 1)
    with POOLS[pool]() as executor:
        for word in ("one", "two"):
            Path("studio_words.py").write_text(f"WORD = {word!r}")
            assert messages(plugins=["studio_rules.py"], executor=executor, jobs=2) == {word}
            assert not messages(executor=executor, jobs=2)


def test_scopes_that_overlap_in_two_threads_each_get_the_rules():
    both_inside = threading.Barrier(2, timeout=60)

    def sees_the_rule():
        with scope():
            import_tasks("studio_rules.py")
            both_inside.wait()
            return "OUR001" in rules.declared

    with ThreadPoolExecutor(2) as threads:
        assert all(future.result() for future in [threads.submit(sees_the_rule) for _ in range(2)])
    assert "studio_rules" not in sys.modules


def test_built_ins_and_libraries_that_are_first_imported_in_a_scope_survive_it():
    Path("studio_words.py").write_text("import colorsys\nWORD = 'one'")
    script = """
import sys, unity_bridge as ub
first = ub.validate("Assets", notes=True, plugins=["studio_rules.py"])
rest = [found for found in first if found.code != "OUR001"]
assert rest and rest != first and ub.validate("Assets", notes=True) == rest and "colorsys" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
