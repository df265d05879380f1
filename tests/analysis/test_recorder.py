"""Coverage of whatever a test suite runs."""

import gc
import pickle
import shutil
from xml.etree import ElementTree

import pytest
from contract.samples import FILES, PACKAGES, advance, every_system, plan_of, sample, stubs_for

import unity_bridge as ub
from pyruntime.running import observing
from unity_bridge.analysis.coverage_recorder import Recorder
from unity_bridge.analysis.coverage_sources import Sources
from unity_bridge.analysis.targets import Targets

from support import FIXTURE


@pytest.fixture
def measure():
    recorder = Recorder()
    recorder.start()
    yield lambda path: recorder.report(Sources([FIXTURE / "Assets" / path]))
    recorder.stop()


def hits(measured):
    return sorted(each.id for each in measured.elements for _ in range(each.hits))


@every_system
def test_a_run_counts_once(measure, system):
    trace = ub.run(sample(system), stubs=stubs_for(system))
    assert hits(measure(FILES[system])) == sorted(Targets(sample(system)).hits(trace.events))


@every_system
def test_stepped_agents_count_whether_or_not_they_record_or_are_alive(measure, monkeypatch, system):
    monkeypatch.setattr(observing, "_BATCH", 1)
    plan, heard = plan_of(system), []
    agents = [plan.record(seed=0), plan.create(seed=0), plan.create(seed=0, listener=lambda *told: heard.append(told))]
    for _ in range(8):
        list(map(advance, agents))
    once = Targets(sample(system)).hits(agents[0].trace.events)
    del agents[1]
    gc.collect()
    assert hits(measure(FILES[system])) == sorted(once * 3) and heard
    assert pickle.loads(pickle.dumps(plan)).create().emit is None


@every_system
def test_an_agent_emits_nothing_while_nobody_measures(system):
    assert plan_of(system).create().emit is None


@every_system
def test_an_edited_model_does_not_count_for_its_file(measure, system):
    model = sample(system)
    if system == "behavior3":
        model.tree().data["title"] = "Another"
    else:
        model.var("added", 1)
    PACKAGES[system].Plan(model, stubs=stubs_for(system)).run()
    measured = measure(FILES[system])
    assert measured.covered == 0 and "differs from this file" in measured.notes[0]


def test_a_run_counts_only_while_the_file_holds_what_ran(measure, project):
    path = project / "Assets/Machines/Guard.asset"
    stale, edited = ub.load(path), ub.load(path)
    ub.run(stale)
    edited.var("added", 1)
    ub.save(edited, path)
    ub.run(stale)
    assert measure(path).covered == 0
    ub.run(edited)
    assert hits(measure(path)) == [edited.node("Patrol").element_id]


@pytest.mark.parametrize("format", ["json", "dialog-json"])
def test_a_model_from_json_counts(measure, tmp_path, format):
    ub.save(sample("dialog"), tmp_path / "Inn.json", format=format, lossy=True)
    ub.run(tmp_path / "Inn.json")
    assert measure(tmp_path / "Inn.json").covered == 5


def test_validating_a_dialog_does_not_cover_it(measure):
    ub.validate([FIXTURE / "Assets" / FILES["dialog"]], notes=True)
    assert measure(FILES["dialog"]).covered == 0


def test_exploring_an_asset_does_not_cover_it(measure, tmp_path):
    path = FIXTURE / "Assets" / FILES["hfsm"]
    ub.explore(path, write=tmp_path)
    ub.diff_behaviour(path, path)
    assert measure(FILES["hfsm"]).covered == 0


@pytest.fixture
def suite(pytester):
    shutil.copytree(FIXTURE, pytester.path / "Game")
    pytester.makeini("[pytest]\nunity_project = Game\nunity_coverage_exclude = Graphs Behavior3")
    pytester.makeconftest("""
        import pytest, unity_bridge as ub
        from pyruntime.tree import Plan
        PLAN = Plan(ub.load("Game/Assets/Trees/Sentry.asset"))

        @pytest.fixture
        def sentry():
            return PLAN.create()
    """)
    pytester.makepyfile("""
        import pytest

        @pytest.mark.parametrize("sees", [True, False] * 2)
        def test_guard(unity, sees):
            unity.run("Assets/Machines/Guard.asset", set={"seesPlayer": sees})

        def test_sentry(sentry):
            sentry.update(0.1)
    """)
    return pytester


def test_pytest_reports_the_same_with_workers(suite):
    lines = []
    for workers in ("0", "2"):
        done = suite.runpytest_subprocess("-n", workers, "--unity-coverage-xml=c.xml", "--unity-coverage-html=pages")
        done.stdout.fnmatch_lines(["*state Search was never entered", "*Innkeeper*never run", "*Sentry*4 of 20*"])
        assert done.ret == 0 and (suite.path / "pages/index.html").exists()
        lines.append([line.attrib for line in ElementTree.parse(suite.path / "c.xml").iter("line")])
    assert lines[0] == lines[1]


def test_pytest_fails_under_the_threshold(suite):
    done = suite.runpytest_subprocess("--unity-coverage", "--unity-coverage-fail-under", "90")
    assert done.ret == 1 and "under the required 90%" in done.stdout.str()
    assert suite.runpytest_subprocess("--unity-coverage-fail-under=most").ret == pytest.ExitCode.USAGE_ERROR


def test_pytests_gate_fails_on_a_damaged_asset(suite):
    (suite.path / "Game/Assets/Wolf.asset").write_bytes((FIXTURE / "Assets" / FILES["hfsm"]).read_bytes()[:900])
    done = suite.runpytest_subprocess("--unity-coverage-fail-under=1", "--unity-coverage-xml=c.xml")
    done.stdout.fnmatch_lines(["error: *Wolf.asset:*truncated*", "Wrote c.xml", "FAILED: coverage is not known*"])
    assert done.ret == 1


def test_pytest_finds_the_project_around_its_rootdir(pytester, monkeypatch):
    tests = shutil.copytree(FIXTURE, pytester.path / "Game") / "tests"
    tests.mkdir()
    (tests / "pytest.ini").write_text("[pytest]")
    (tests / "test_guard.py").write_text(
        "def test_both_ways(unity):\n"
        "    unity.run('Assets/Machines/Guard.asset')\n"
        "    unity.run('../Assets/Trees/Sentry.asset')\n"
    )
    monkeypatch.chdir(tests)
    done = pytester.runpytest_subprocess("--unity-coverage-exclude=Assets/Graphs")
    done.stdout.fnmatch_lines(["*Guard.asset * of 13 *%", "*Sentry.asset * of 20 *%"])
    assert done.ret == 0 and "Damage" not in done.stdout.str()
