"""The command, and its reports."""

import json
from xml.etree import ElementTree

import pytest
from contract.samples import sample

import unity_bridge as ub

from support import cli, contents

GUARD, SENTRY = "Assets/Machines/Guard.asset", "Assets/Trees/Sentry.asset"
STUBS = "--stub", "RollDice=9", "--stub", "SeesPlayer", "--stub", "Attack"


@pytest.fixture(autouse=True)
def in_the_project(project, monkeypatch):
    monkeypatch.chdir(project)
    (project / "runs").mkdir()
    (project / "runs/ambush.yaml").write_text("- set seesPlayer to true\n- run for 2 s\n")


def report(*arguments):
    return json.loads(cli("coverage", *arguments, "--format", "json").stdout)


def were_run(*arguments):
    return [asset["path"] for asset in report(*arguments)["assets"] if asset["run"]]


def test_scenarios_add_up_and_nothing_is_written(project):
    before = contents(project)
    elements = report(GUARD, "--scenario", "runs/ambush.yaml", "--scenario", "runs")["elements"]
    hits = {each["label"]: each["hits"] for each in elements}
    assert (hits["Patrol"], hits["Patrol -> Combat"], hits["Search"]) == (2, 2, 0)
    assert contents(project) == before


def test_a_line_is_where_the_element_is(project):
    for each in report("Assets", *STUBS)["elements"]:
        line = (project / each["path"]).read_text(encoding="utf-8").splitlines()[each["line"] - 1]
        if each["kind"] == "choice":
            assert each["label"] in line
        elif each["kind"] == "option":
            assert line.startswith("  - ")
        elif each["kind"] in ("state", "transition", "node", "line"):
            assert each["element"] in line


def test_the_text_names_what_was_missed_but_not_the_results_of_what_never_ran():
    text = cli("coverage", SENTRY).stdout
    assert "Alarm? under Respond never succeeded\n" in text and "Shout under Respond never ran\n" in text
    assert "Shout under Respond never succeeded" not in text and text.endswith("13 of 20   65.0%\n")


@pytest.mark.parametrize(("required", "exit_code"), [(65, 0), (65.01, 1), (101, 2)])
def test_fail_under(required, exit_code):
    assert cli("coverage", SENTRY, "--fail-under", required).exit_code == exit_code


def test_a_scenario_goes_to_the_assets_that_accept_it_or_to_its_namesake(project):
    folders = "Assets/Machines", "Assets/Trees", "Assets/Dialogs"
    assert were_run(*folders, "--scenario", "runs") == [GUARD]
    for name, expected in {"idle.yaml": [GUARD, SENTRY], "Sentry.idle.yaml": [SENTRY]}.items():
        (project / name).write_text("- run for 1 s\n")
        assert were_run(*folders, "--scenario", name) == expected


@pytest.mark.parametrize("name", ["typo.yaml", "Guard.yaml"])
@pytest.mark.parametrize("paths", [[GUARD], [GUARD, SENTRY]])
def test_a_scenario_that_suits_nothing_is_an_error(project, paths, name):
    (project / name).write_text("- run for 1 s\n- set seesPlayr to true\n")
    done = cli("coverage", *paths, "--scenario", name)
    assert done.exit_code == 2 and f"{name}:2: " in done.stderr and "did you mean 'seesPlayer'" in done.stderr


def test_a_stub_goes_to_the_assets_that_have_its_class():
    assert cli("coverage", "Assets", *STUBS).exit_code == 0
    typo = cli("coverage", "Assets", *STUBS, "--stub", "RolDice")
    assert typo.exit_code == 2 and "'RolDice' matches nothing" in typo.stderr


def test_what_cannot_be_read_or_run_in_a_folder_is_an_error(project):
    path = project / "Assets/Graphs/Damage.asset"
    path.write_text(path.read_text().replace("  m_Name", "<<<<<<< HEAD\n  m_Name", 1))
    done = cli("coverage", "Assets/Graphs")
    assert done.exit_code == 2 and "error: Assets/Graphs/Damage.asset:" in done.stderr and "RollDice" in done.stderr
    assert len(report("Assets/Graphs")["errors"]) == 2 and "not known" in ub.coverage("Assets/Graphs").shortfall(0)
    assert cli("coverage", "Assets/Graphs", "--exclude", "Damage.*", "--exclude", "Attack.*").exit_code == 0
    assert cli("coverage", path).exit_code == cli("coverage", "runs").exit_code == 2


def test_a_run_that_throws_counts_as_far_as_it_got():
    model = sample("dialog")
    model.options[0].actions.insert(1, None)
    measured = ub.coverage(model)
    assert measured.covered == 2 and "threw NullReferenceException" in measured.problems[0]


def test_a_scene_covers_the_assets_of_its_components(project):
    scene = next(project.rglob("*.unity"))
    models = ub.run(scene).scene.running_models().values()
    measured = ub.coverage(scene)
    assert {asset.path for asset in measured.assets} == {model.path for model in models} and measured.covered


def test_cobertura_has_the_same_totals_and_replaces_no_other_file(project):
    totals = report("Assets", *STUBS, "--xml", "out/coverage.xml")
    root = ElementTree.parse("out/coverage.xml").getroot()
    sums = [int(root.get(f"lines-{kind}")) + int(root.get(f"branches-{kind}")) for kind in ("covered", "valid")]
    assert sums == [totals["covered"], totals["total"]]
    alarm = next(each["line"] for each in totals["elements"] if each["label"] == "Alarm?")
    line = root.find(f".//class[@filename='{SENTRY}']//line[@number='{alarm}']")
    assert line.get("condition-coverage") == "50% (1/2)"
    assert cli("coverage", GUARD, "--xml", "out/coverage.xml").exit_code == 0
    before = contents(project)
    assert cli("coverage", GUARD, "--xml", GUARD).exit_code == 2 and contents(project) == before


def test_pages_keep_namesakes_apart_and_replace_only_their_own(project):
    ub.save(sample("tree"), project / "Assets/Machines/b&.asset")
    ub.save(sample("tree"), project / "Assets/Trees/Guard.asset")
    arguments = "coverage", "Assets/Machines", "Assets/Trees", "--html", "out/pages"
    assert cli(*arguments).exit_code == cli(*arguments).exit_code == 0
    index = project / "out/pages/index.html"
    assert '"b%26.asset.html">Assets/Machines/b&amp;.asset<' in index.read_text()
    assert "Alarm?" in index.with_name("Guard.asset.2.html").read_text(encoding="utf-8")
    index.write_text("Mine")
    assert cli(*arguments).exit_code == 2 and index.read_text() == "Mine"


def test_one_pattern_to_exclude_needs_no_list():
    covered = ub.coverage("Assets", exclude="Assets/Graphs/*", missing_scripts="null")
    assert {asset.system for asset in covered.assets} >= {"hfsm", "tree"}
    assert not [asset for asset in covered.assets if "Graphs" in asset.name]
