import json

import pytest

import unity_bridge as ub

from support import cli, expected, recorded_cases


@pytest.mark.parametrize("case", recorded_cases("tree"))
def test_a_run_gives_the_recorded_result(case):
    recorded = expected(case)
    trace = ub.run(ub.load(case), recorded, missing_scripts="null")
    assert json.dumps(trace.to_dict()) == json.dumps({key: recorded[key] for key in ("frames", "log", "error")})
    assert list(trace.draws) == recorded["draws"]


@pytest.mark.parametrize("case", recorded_cases("tree"))
def test_a_save_gives_the_same_bytes_also_by_way_of_json(case, tmp_path):
    ub.save(ub.load(case), tmp_path / case.name)
    ub.save(ub.load(case), tmp_path / "model.json")
    ub.save(ub.load(tmp_path / "model.json"), tmp_path / "back.asset")
    assert (tmp_path / case.name).read_bytes() == (tmp_path / "back.asset").read_bytes() == case.read_bytes()


@pytest.mark.parametrize("case", recorded_cases("tree"))
def test_exactly_the_cases_that_throw_get_an_error(case):
    has_error = any(finding.severity == "error" for finding in ub.validate([case]))
    assert has_error == (expected(case)["error"] is not None)


@pytest.mark.parametrize("case", recorded_cases("tree"))
def test_a_case_can_be_shown_and_reported(case):
    assert case.stem.lower() in cli("show", case).stdout.splitlines()[0].lower()
    done = cli("run", case, "--scenario", case.with_suffix(".expected.json"), "--missing-scripts", "null", "-v")
    error = expected(case)["error"]
    assert done.exit_code == bool(error)
    assert (f"error: {error['type']}" if error else "after ") in done.stdout
