import json

import pytest

import unity_bridge as ub
from unity_bridge.systems.dialog.json import format as dialog_json

from support import cli, expected, recorded_cases


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_a_run_gives_the_recorded_result(case):
    recorded = expected(case)
    results = {key: recorded[key] for key in ("steps", "saved", "log", "error")}
    assert json.dumps(ub.run(ub.load(case), recorded).to_dict()) == json.dumps(results)


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_an_export_gives_the_recorded_bytes(case):
    text = dialog_json.export_text(ub.load(case), expected(case).get("externals"))
    assert text.encode() == case.with_suffix(".export.json").read_bytes()


@pytest.mark.parametrize("case", recorded_cases("dialog/import", ".input.json"))
def test_an_import_gives_the_recorded_result(case):
    recorded = json.loads(case.with_name(case.name.replace(".input.", ".expected.")).read_bytes())
    del recorded["note"]
    result = dialog_json.import_result(case.read_bytes())
    for line in (*result["log"], *recorded["log"]):
        if line["level"] == "error":  # The rest is Newtonsoft's own wording.
            line["message"] = line["message"].partition(":")[0]
    assert json.dumps(result) == json.dumps(recorded)


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_a_save_gives_the_same_bytes_also_by_way_of_json(case, tmp_path):
    ub.save(ub.load(case), tmp_path / case.name)
    ub.save(ub.load(case), tmp_path / "model.json")
    ub.save(ub.load(tmp_path / "model.json"), tmp_path / "back.asset")
    assert (tmp_path / case.name).read_bytes() == (tmp_path / "back.asset").read_bytes() == case.read_bytes()


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_exactly_the_cases_that_throw_get_an_error(case):
    has_error = any(finding.severity == "error" for finding in ub.validate([case]))
    assert has_error == (expected(case)["error"] is not None)


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_a_case_can_be_shown_and_reported(case):
    assert case.stem.lower() in cli("show", case).stdout.splitlines()[0].lower()
    done = cli("run", case, "--scenario", case.with_suffix(".expected.json"), "--missing-scripts", "null", "-v")
    error = expected(case)["error"]
    assert done.exit_code == bool(error)
    assert (f"error: {error['type']}" if error else "step ") in done.stdout
