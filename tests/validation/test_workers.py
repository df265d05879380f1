"""Other processes, and users' own rules. Each script runs by itself, so that its rules do not stay declared here."""

import inspect
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import unity_bridge as ub
from pyruntime.registry import scope
from unity_bridge.validation import workers
from unity_bridge.validation.check import check

from support import DATA

CASES = DATA / "conformance/graph"
RULE = '''
from pyruntime.graph import Graph
from unity_bridge.validation import Finding, Severity, at, rule

@rule("OUR001", "always", Severity.WARNING)
def always(graph: Graph):
    """Finds every graph."""
    print("chatter")
    yield Finding(at(graph, "name"), "a graph", "none needed")
'''
SPREAD = "import unity_bridge as ub, unity_bridge.validation.workers as w\nw._WORTH_A_PROCESS = w._BATCH = 1\n"


@pytest.fixture
def started(monkeypatch):
    """The workers that get started, with every job counting as large."""
    processes = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    monkeypatch.setattr(workers, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(workers, "_BATCH", 1)
    monkeypatch.setattr(subprocess, "Popen", Watched)
    return processes


@pytest.fixture(autouse=True)
def without_other_tests_classes():
    with scope(inherit=False):
        yield


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


def test_workers_find_the_same_and_are_gone_afterwards(started, monkeypatch):
    alone = ub.validate([CASES], notes=True, jobs=1)
    assert alone and not started
    monkeypatch.setattr(workers.Inspector, "inspect", lambda *_: pytest.fail("a worker should have done this"))
    assert ub.validate([CASES], notes=True, jobs=2, select=["GRF"]) == [at for at in alone if at.code[:3] == "GRF"]
    assert [process.poll() is None for process in started] == [False, False]


def test_the_work_of_a_worker_that_dies_is_not_lost(started):
    def kill_all(done, total):
        for process in started:
            process.kill()

    assert ub.validate([CASES], jobs=2, progress=kill_all) == ub.validate([CASES], jobs=1)


def test_an_interrupt_leaves_no_process(started):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ub.validate([CASES], jobs=2, progress=interrupt)
    assert [process.poll() is None for process in started] == [False, False]


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda size: ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))]
)
def test_any_executor_will_do(pool, monkeypatch):
    with pool(2) as executor:
        executor.submit(int).result()
        monkeypatch.chdir(DATA)
        assert ub.validate(["conformance/graph"], executor=executor) == ub.validate(["conformance/graph"])


def test_a_script_needs_no_main_guard_and_keeps_its_rules(project):
    count = "print(len(ub.validate(['Assets/Graphs'], jobs=2)))\n"
    (project / "script.py").write_text(SPREAD + count + RULE + count)
    counts = [line for line in python(project, "script.py").stdout.split() if line != "chatter"]
    assert counts == ["0", str(len(list(project.glob("Assets/Graphs/*.asset"))))]


def test_workers_import_the_plugins(project):
    (project / "ours.py").write_text(RULE)
    done = python(project, "-c", SPREAD + "print(ub.validate('Assets/Graphs', jobs=2, plugins=['ours.py'])[0].name)")
    assert done.stdout == "always\n"


def test_a_rule_that_fails_stops_nothing_else(project):
    broken = '\n@rule("OUR002", "broken", Severity.NOTE)\ndef broken(graph: Graph):\n    yield 1 / 0\n'
    (project / "ours.py").write_text(RULE + broken)
    done = python(project, "-m", "unity_bridge", "validate", "Assets/Graphs", "--rules", "ours.py", "--select", "OUR")
    assert "the rule broken failed: ZeroDivisionError" in done.stdout
    assert "OUR001 a graph" in done.stdout


def test_validate_and_check_take_the_same_arguments():
    assert inspect.signature(ub.validate).parameters == inspect.signature(check).parameters
