import codecs
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.dialog import Action, Dialog
from pyruntime.dotnet import float32
from unity_bridge.systems.dialog.json import newtonsoft

from support import FIXTURE, case_folder, cli, expected

CASES = case_folder("dialog")
INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"


@pytest.fixture
def with_clips(project):
    for guid, external in expected(CASES / "talk_actions.asset")["externals"].items():
        (project / external["path"]).parent.mkdir()
        (project / external["path"]).touch()
        (project / f"{external['path']}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    return project


@pytest.mark.parametrize("name", ["talk_actions", "input_action"])
def test_clips_and_cutscenes_go_through_the_project_both_ways(name, with_clips, tmp_path):
    recorded, asset = CASES / f"{name}.export.json", with_clips / f"Assets/{name}.asset"
    assert cli("convert", recorded, asset).exit_code == 0
    scenario = expected(CASES / f"{name}.asset")
    assert ub.run(ub.load(asset), scenario).to_dict()["steps"] == scenario["steps"]
    assert cli("convert", asset, tmp_path / "out.json", "--to", "dialog-json").exit_code == 0
    assert (tmp_path / "out.json").read_bytes() == recorded.read_bytes()


@pytest.mark.parametrize("name", ["talk_actions", "set_action", "eligibility"])
@pytest.mark.parametrize("variant", [bytes, lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"\r\n"])
def test_an_export_saves_to_the_same_bytes(name, variant, tmp_path):
    (tmp_path / "in.json").write_bytes(source := variant((CASES / f"{name}.export.json").read_bytes()))
    ub.save(ub.load(tmp_path / "in.json"), tmp_path / "out.json")
    assert (tmp_path / "out.json").read_bytes() == source


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("eligibility.asset", "out.json", "options[1].conditions[1]: an Or becomes an And"),
        ("talk_actions.asset", "out.json", "no project here has the audio clip a0d1"),
        ("error_unlisted_value.asset", "out.json", "would not find the condition's variable 'ghost'"),
        ("talk_actions.export.json", "out.asset", "no project here has 'Assets/Audio/hello.wav'"),
        ("import/coercion.input.json", "out.asset", "date-like text '2024-03-05T10:20:30'"),
        ("import/coercion.input.json", "out.json", "values[1].value: 2.5 is rounded to 2"),
        ("import/unknown_things.input.json", "out.asset", "nextOperand: an Or becomes an And"),
        ("import/unknown_things.input.json", "out.asset", "the action 'DialogActionBase'"),
        ("import/unknown_things.input.json", "out.json", "extra: the importer does not read this key"),
    ],
)
def test_a_loss_is_refused_by_name_unless_lossy(source, target, words, tmp_path):
    command = ["convert", CASES / source, tmp_path / target, *(["--to", "dialog-json"] * target.endswith("json"))]
    refused = cli(*command)
    assert (refused.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert words in refused.stderr
    assert cli(*command, "--lossy").exit_code == 0


@pytest.mark.parametrize("name", ["coercion", "defaults", "empty_object", "unknown_things"])
def test_a_lossy_conversion_gives_the_recorded_import(name, tmp_path):
    assert cli("convert", CASES / f"import/{name}.input.json", tmp_path / "out.json", "--lossy").exit_code == 0
    recorded = json.loads((CASES / f"import/{name}.expected.json").read_bytes())
    assert json.loads((tmp_path / "out.json").read_bytes()) == recorded["reexport"]


def test_a_custom_action_and_a_date_are_refused_on_export(tmp_path):
    class Bow(Action):
        depth: float

    dialog = Dialog("D")
    dialog.option().say("2024-03-05T10:20:30").add(Bow())
    with pytest.raises(ub.BridgeError, match=r"(?s)custom action Bow.*actions\[0\]\.text: an import turns"):
        ub.save(dialog, tmp_path / "D.json", format="dialog-json")
    ub.save(dialog, tmp_path / "D.json", format="dialog-json", lossy=True)
    assert json.loads((tmp_path / "D.json").read_bytes())["options"][0]["actions"][1] == {"type": "Bow"}


def test_a_null_action_cannot_be_exported_at_all(tmp_path):
    dialog = ub.load(INNKEEPER)
    dialog.options[1].actions.append(None)
    with pytest.raises(ub.BridgeError, match=r"options\[1\]\.actions\[1\]: the entry is null"):
        ub.save(dialog, tmp_path / "D.json", format="dialog-json", lossy=True)


def test_a_failed_import_names_the_value():
    with pytest.raises(ub.BridgeError, match=r":1: .*options\[0\]\.actions\[0\]\.duration: expected a number"):
        ub.load(CASES / "import/null_number.input.json")


def test_show_run_and_validate_tell_what_the_import_lost(tmp_path):
    path = shutil.copy(CASES / "import/coercion.input.json", tmp_path)
    assert all("lost on import: values[1].value" in cli(command, path).stdout for command in ("show", "run"))
    assert [found.line for found in ub.validate([path]) if found.name == "lost-on-import"] == [13, 18, 41]


def test_other_json_is_no_dialog(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "x", "version": "1", "options": ["fast"]}')
    with pytest.raises(ub.BridgeError, match="not a model"):
        ub.load(tmp_path / "package.json")


# The right-hand sides are what Newtonsoft.Json 13 gave under Mono 6.8.
@pytest.mark.parametrize(
    ("number", "text"),
    [(1e7, "1E+07"), (123456789, "123456792.0"), (0.10000001, "0.100000009"), (1e-5, "1E-05"), (-0.0, "0.0")],
)
def test_a_float_is_printed_as_newtonsoft_does(number, text):
    assert newtonsoft.dumps(newtonsoft.Single(float32(number))) == text


@pytest.mark.parametrize(
    ("token", "text"),
    [
        ("2024-03-05", "2024-03-05"),
        ("2024-02-30T10:20:30", "2024-02-30T10:20:30"),
        ("2024-03-05T10:20:30.12345678", "2024-03-05T10:20:30.12345678"),
        ("2024-03-05T10:20:30-0230", "03/05/2024 12:50:30"),
        ("2024-03-05T24:00:00", "03/06/2024 00:00:00"),
        ("/Date(1000)/", "01/01/1970 00:00:01"),
        (1e15, "1E+15"),
        (1.0, "1"),
    ],
)
def test_a_value_becomes_text_as_newtonsoft_has_it(token, text):
    assert newtonsoft.to_text(token) == text


@given(st.floats(width=32, allow_nan=False))
def test_a_printed_float_reads_back(number):
    assert newtonsoft.to_float(json.loads(newtonsoft.dumps(newtonsoft.Single(number)))) == number


def test_a_repeated_key_is_a_loss(tmp_path):
    (tmp_path / "in.json").write_text('{"options": [{"actions": [{"type": "DialogActionTalk"}],\n"actions": []}]}')
    with pytest.raises(ub.BridgeError, match=r"(?s)in.json:2: .*options\[0\].actions: the key is repeated"):
        ub.save(ub.load(tmp_path / "in.json"), tmp_path / "out.asset")
