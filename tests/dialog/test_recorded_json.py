"""The dialog's own JSON, held to what the package's exporter and importer gave."""

import json

import pytest

import unity_bridge as ub
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.systems.dialog.json.exporter import Export
from unity_bridge.systems.dialog.json.format import import_of, read
from unity_bridge.systems.dialog.json.newtonsoft import dumps

from support import expected, recorded_cases


def export_text(dialog, externals=None):
    """What `ExportToJson` returns, given the `externals` of a recorded case."""
    paths = {guid: external.get("path") for guid, external in (externals or {}).items()}
    return dumps(Export(dialog, paths.get, import_of(dialog), keep_unlinked=False).data)


def import_result(source):
    """What `ImportFromJson` does, as a recorded import holds it."""
    try:
        document = parse_json(source)
        if not isinstance(document.data, dict):
            raise ub.BridgeError("the JSON is not an object")
        dialog = read(document)
    except ub.BridgeError as error:
        failure = {"level": "error", "message": f"Failed to import dialog from JSON: {error.message}"}
        return {"reexport": None, "nextOperands": None, "log": [failure]}
    return {
        "reexport": parse_json(export_text(dialog).encode()).data,
        "nextOperands": [int(at.next_operand) for option in dialog.options for at in option.conditions if at],
        "log": [{"level": "warning", "message": text} for text in import_of(dialog).warnings],
    }


@pytest.mark.parametrize("case", recorded_cases("dialog"))
def test_an_export_gives_the_recorded_bytes(case):
    text = export_text(ub.load(case), expected(case).get("externals"))
    assert text.encode() == case.with_suffix(".export.json").read_bytes()


@pytest.mark.parametrize("case", recorded_cases("dialog/import", ".input.json"))
def test_an_import_gives_the_recorded_result(case):
    recorded = json.loads(case.with_name(case.name.replace(".input.", ".expected.")).read_bytes())
    del recorded["note"]
    result = import_result(case.read_bytes())
    for line in (*result["log"], *recorded["log"]):
        if line["level"] == "error":  # The rest is Newtonsoft's own wording.
            line["message"] = line["message"].partition(":")[0]
    assert json.dumps(result) == json.dumps(recorded)
