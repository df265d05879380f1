import json
import subprocess
import sys

import pytest
from conformance import twins

import unity_bridge as ub
from pyruntime.graph import Graph, tasks

from support import FIXTURE


@pytest.fixture
def damage(tmp_path):
    return twins.damage_graph(tmp_path / "Damage.asset")


def test_assertions_that_hold(unity, damage):
    outcome = unity.run(damage, set={"hp": 12.6})
    outcome.assert_variables({"label": "guard"}, hp=pytest.approx(0.1, abs=1e-6)).assert_logged("Float = 0.1")
    outcome.assert_not_logged(level="warning").assert_not_logged("NULL output")
    assert outcome.messages("log") == ["Value : Float = 0.1000004"]
    unity.run(unity.load(damage), stubs={"Sub": 0.1}).assert_variables(hp=0.1)


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (lambda outcome: outcome.assert_variables(hp=90), "hp is 87.5, not 90\n\nThe run of .*\nValue : Float = 87.5"),
        (lambda outcome: outcome.assert_variables(hpp=1), "did you mean 'hp'"),
        (lambda outcome: outcome.assert_logged("87.5", "Float"), 'after "87.5" has "Float"'),
        (lambda outcome: outcome.assert_logged("87.5", level="error"), "no error message has"),
        (lambda outcome: outcome.assert_not_logged("87"), "was logged"),
    ],
)
def test_a_failure_says_what_the_run_did(unity, damage, check, message):
    with pytest.raises(AssertionError, match=message):
        check(unity.run(damage))


def test_a_run_that_throws_fails_unless_that_is_expected(unity, damage):
    graph = Graph()
    graph.start >> graph.add(tasks.Spawn)
    assert unity.run(graph, throws="ArgumentException").trace.error.phase == "start"
    with pytest.raises(AssertionError, match=r"(?s)threw ArgumentException.*no prefab"):
        unity.run(graph)
    with pytest.raises(AssertionError, match="threw nothing, not ArgumentException"):
        unity.run(damage, throws="ArgumentException")


def test_a_users_suite(pytester):
    path = twins.damage_graph(pytester.path / "Game/Assets/Damage.asset")
    result = ub.run(ub.load(path)).to_dict()
    about = {"recorded": {"asset": "../Game/Assets/Damage.asset"}}
    recordings = {"good": result | about, "bad": result | about | {"set": {"hp": 1}}, "empty": about, "orphan": result}
    for name, recording in recordings.items():
        pytester.makefile(".expected.json", **{f"recordings/{name}": json.dumps(recording)})
    pytester.makeini("[pytest]\nunity_project = Game")
    pytester.makepyfile("""
        def test_hit(unity):
            unity.run("Assets/Damage.asset", set={"hp": 20}).assert_variables(hp=7.5)

        def test_typo(unity):
            unity.run("Assets/Damag.asset")
    """)
    plain = pytester.runpytest_subprocess()
    plain.assert_outcomes(passed=1, failed=1)
    assert "cannot read the file" in plain.stdout.str() and "testing.py" not in plain.stdout.str()
    replayed = pytester.runpytest_subprocess("--unity-recorded", "recordings")
    replayed.assert_outcomes(passed=1, failed=3)
    replayed.stdout.fnmatch_lines(["*first difference: node LogValue*"])


def test_the_plugin_imports_next_to_nothing():
    code = "import sys, unity_bridge.conformance.pytest_plugin; print(*sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    heavy = ("unity_bridge.assets", "unity_bridge.conformance.testing", "pyruntime.schema", "deepdiff", "pythonnet")
    assert not [name for name in loaded if name.startswith(heavy)]


def test_what_a_dialog_said(unity):
    outcome = unity.run(FIXTURE / "Assets/Dialogs/Innkeeper.asset", ["play", "choose No"])
    outcome.assert_said("Welcome", "A room").assert_not_said("Up the stairs").assert_not_logged(level="error")
    with pytest.raises(AssertionError, match='no line that was said after "A room" has "Welcome"'):
        outcome.assert_said("A room", "Welcome")
    with pytest.raises(AssertionError, match=r'Copper Kettle\." was said'):
        outcome.assert_not_logged("Welcome")


def test_the_state_at_the_end(unity):
    outcome = unity.run(FIXTURE / "Assets/Machines/Guard.asset", ["set seesPlayer to true"])
    outcome.assert_state("Combat").assert_state("Aim").assert_state("Combat/Aim")
    for wrong in ("Patrol", "Ai", "Aim/Combat"):
        with pytest.raises(AssertionError, match=f"ended in Combat/Aim, not in {wrong}"):
            outcome.assert_state(wrong)
