"""The dialog's own JSON, held to what the package's exporter and importer gave."""

import json

import pytest

import unity_bridge as ub
from unity_bridge.systems.dialog.json import format as dialog_json

from support import expected, recorded_cases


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
