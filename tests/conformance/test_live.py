"""Live runs against the test double. They test the host, and are no evidence of parity with the package."""

import json
import math
import re
import shutil
from xml.etree import ElementTree

import pytest
from conformance import twins

import unity_bridge as ub
from pyruntime.graph import Graph, tasks
from pyruntime.schema import AssetRef, Color

from support import cli


def only(*paths, **options):
    (result,) = ub.conform(paths, **options).results
    return result


def test_it_says_that_it_compared_with_the_live_code(sound, tmp_path):
    done = cli("conform", twins.damage_graph(tmp_path / "Damage.asset"), "--assemblies", sound)
    assert (done.exit_code, done.stdout) == (0, "Compared 1 case with the live C# under Mono: 1 agree.\n")


def test_the_projects_assemblies_are_the_default(sound, tmp_path):
    (tmp_path / "ProjectSettings").mkdir()
    (tmp_path / "Assets").mkdir()
    twins.damage_graph(tmp_path / "Assets/Damage.asset")
    shutil.copytree(sound, tmp_path / "Library/ScriptAssemblies")
    (tmp_path / "Library/Cached.asset").write_bytes(b"\0\0")
    assert only(tmp_path, record=True)[1:3] == ("agrees", "live")
    assert (tmp_path / "Assets/Damage.expected.json.meta").exists()
    assert only(tmp_path, recorded=True)[1:3] == ("agrees", "recorded")


def test_awkward_values_cross_unchanged(sound, tmp_path):
    graph = Graph()
    numbers = [-0.0, 1e-45, 3.4028235e38, 1234567.5, 0.1, math.inf, -math.inf, math.nan]
    values = [*numbers, -(2**31), True, "", 'é😀 "\\n" \n\t{0}', "007"]
    graph.chain(graph.start, *(graph.log(graph.var(f"{number:03}", value)) for number, value in enumerate(values)))
    ub.save(graph, tmp_path / "Values.asset")
    assert only(tmp_path, assemblies=sound).status == "agrees"
    swapped = {f"{number:03}": value for number, value in enumerate(reversed(numbers))}
    assert only(tmp_path, assemblies=sound, scenario={"set": swapped}, record=True).status == "agrees"
    recorded = json.loads((tmp_path / "Values.expected.json").read_text())["values"]
    assert [repr(value["float"]) for value in recorded[3:8]] == ["0.1", "1234567.5", "3.4028235e+38", "1e-45", "-0.0"]


def test_fields_are_filled_as_unity_fills_them(sound, tmp_path):
    fields = {
        "tint": Color(0, 0.25, 0, 1),
        "serial": 2**40,
        "target": AssetRef(twins.guid(99), 400000),
        "finishes": [twins.Finish.GLOSS, twins.Finish.MATT],
        "coats": [twins.Coat("base", 3)],
    }
    path = twins.step_graph(tmp_path / "Paint.asset", twins.Paint, **fields)
    assert only(path, assemblies=sound, record=True).status == "agrees"
    assert "0.25 1099511627776 True Gloss,Mattbase3 1" in (tmp_path / "Paint.expected.json").read_text()
    path.write_text(re.sub(r"  (tint|serial|finishes|  layers): .*\n", "", path.read_text()))
    assert only(path, assemblies=sound, record=True).status == "agrees"
    assert "1 0 True base2 1" in (tmp_path / "Paint.expected.json").read_text()


def test_the_objects_come_from_the_file_and_not_from_pythons_classes(sound, tmp_path):
    path = twins.value_graph(tmp_path / "Old.asset", twins.Renamed, quantity=7)
    path.write_text(path.read_text().replace("quantity: 7", "amount: 7"))
    assert only(path, assemblies=sound).parting[1:3] == ("Integer 7", "Integer 0")


def test_the_report_leads_with_the_node_the_port_and_both_values(wrong, tmp_path):
    path = twins.value_graph(tmp_path / "Round.asset", twins.RoundDown, Number=-2.5)
    task = ub.load(path).node(twins.RoundDown).task
    done = cli("conform", path, "--assemblies", wrong)
    assert done.exit_code == 1
    assert done.stdout.splitlines()[:5] == [
        f"{path}:{task.line}: differs from the live C#",
        f"  first difference: node RoundDown (&{task.file_id}), port Result: the value given to LogValue.Value",
        "    C#:       Float -2.0",
        "    Python:   Float -3.0",
        "  deepdiff:",
    ]
    assert "['message']: C# 'Value : Float = -2', Python 'Value : Float = -3'" in done.stdout

    data = json.loads(cli("conform", path, "--assemblies", wrong, "--format", "json").stdout)
    assert (data["passed"], data["against"], data["results"][0]["parting"]["task"]) == (False, ["live"], task.file_id)
    suite = ElementTree.fromstring(cli("conform", path, "--assemblies", wrong, "--format", "junit").stdout_bytes)
    assert suite.get("failures") == "1" and "Float -3.0" in suite.find(".//failure").text


def test_a_wrong_value_that_is_never_shown_is_found_live_and_recorded(wrong, tmp_path):
    graph = Graph()
    rounded = graph.value(twins.RoundDown, Number=2.5) * graph.value(twins.RoundDown, Number=-2.5)
    graph.start >> graph.log(rounded * 0.0)
    ub.save(graph, tmp_path / "Hidden.asset")
    live, recorded = only(tmp_path, assemblies=wrong, record=True), only(tmp_path)
    assert live.parting == recorded.parting and live.parting[:3] == (
        "the value given to Mul.B",
        "Float -2.0",
        "Float -3.0",
    )


def test_a_python_handler_that_fails_is_a_difference(wrong, tmp_path, monkeypatch):
    path = twins.value_graph(tmp_path / "Round.asset", twins.RoundDown, Number=1.0)
    monkeypatch.setattr(twins, "math", None)
    parting = only(path, assemblies=wrong).parting
    assert (parting.node, parting.reference) == ("RoundDown", "finishes") and "AttributeError" in parting.python


def test_ports_and_fields_that_differ_are_listed(troubled, tmp_path):
    result = only(twins.step_graph(tmp_path / "Shout.asset", twins.Misdeclared), assemblies=troubled)
    assert (result.status, result.parting) == ("differs", None)
    assert result.declarations == [
        "Misdeclared: the field speed is int in C#, and absent in Python",
        "Misdeclared: the input Power is Integer in C#, and Float in Python",
        "Misdeclared: the field sped is absent in C#, and int in Python",
        "Misdeclared: the output Done is absent in C#, and execution in Python",
    ]
    assert result.notes == ["Misdeclared: the title is 'Misdeclared' in C#, and 'Shout' in Python"]


def test_a_recording_holds_its_inputs_and_draws(sound, tmp_path):
    graph = Graph()
    hp = graph.var("hp", 1.0)
    graph.start >> graph.set(hp, hp + graph.value(twins.Luck, sides=1000) + graph.value(twins.Luck))
    ub.save(graph, tmp_path / "Assets/AI/Luck.asset")
    kept = tmp_path / "Recordings"
    live = ("conform", tmp_path / "Assets", "--assemblies", sound, "--recordings", kept, "--record")
    assert cli(*live, "--set", "hp=50", "--seed", 3).stdout.startswith("Wrote ")
    written = (kept / "Assets/AI/Luck.expected.json").read_bytes()
    assert json.loads(written)["set"] == {"hp": 50.0} and json.loads(written)["draws"][0][:3] == ["range_int", 0, 1000]

    assert cli("conform", kept).stdout == "Compared 1 case with recordings: 1 agree.\n"
    assert cli("conform", tmp_path / "Assets/AI/Luck.asset", "--recordings", kept).exit_code == 0
    assert cli(*live, "--seed", 4).exit_code == 0
    assert (kept / "Assets/AI/Luck.expected.json").read_bytes() == written


def test_recording_with_other_inputs_leaves_the_variants_alone(sound, tmp_path):
    asset, variant = twins.damage_graph(tmp_path / "Damage.asset"), tmp_path / "Damage.low.expected.json"
    variant.write_text('{"set": {"hp": 1}}')
    (tmp_path / "Damage.expected.json").write_text("{}")
    for path in (asset, tmp_path):
        assert cli("conform", path, "--assemblies", sound, "--record", "--set", "hp=5").exit_code == 0
        assert json.loads(variant.read_bytes()) == {"set": {"hp": 1}}
    cli("conform", variant, "--assemblies", sound, "--record", "--set", "hp=2")
    assert json.loads(variant.read_bytes())["set"] == {"hp": 2}


def test_draws_that_do_not_fit_are_refused(sound, tmp_path):
    path = twins.value_graph(tmp_path / "Luck.asset", twins.Luck)
    assert only(path, assemblies=sound, scenario={"draws": [["range_int", 0, 6, 4], ["value", 0.1]]}).status == "agrees"
    assert "other random draws" in only(path, assemblies=sound, scenario={"draws": [["value", 0.1]]}).problem.message


def test_python_asking_for_other_draws_is_a_difference(sound, tmp_path):
    path = twins.value_graph(tmp_path / "Luck.asset", twins.Luck)
    assert only(path, assemblies=sound, record=True).status == "agrees"
    path.write_text(path.read_text().replace("sides: 6", "sides: 7"))
    parting = only(path).parting
    assert (parting.node, parting.what) == ("Luck", "random draw 1") and "0, 7" in parting.python
    assert "record it again" in only(path, assemblies=sound).notes[0]


def test_recording_to_a_folder_leaves_other_recordings_alone(sound, tmp_path):
    beside = twins.damage_graph(tmp_path / "cases/Damage.asset").with_suffix(".expected.json")
    beside.write_text('{"error": null}')
    assert only(beside.parent, assemblies=sound, record=True, recordings=tmp_path / "kept").status == "agrees"
    assert beside.read_text() == '{"error": null}' and (tmp_path / "kept" / beside.name).exists()
    assert cli("conform", beside, "--assemblies", sound, "--record", "--recordings", tmp_path / "kept").exit_code == 2


def test_two_assets_never_share_a_recording(sound, tmp_path):
    first, second = (twins.damage_graph(tmp_path / folder / "Damage.asset") for folder in "ab")
    report = ub.conform([first, second], assemblies=sound, record=True, recordings=tmp_path / "kept")
    assert [result.status for result in report.results] == ["agrees", "error"]


@pytest.mark.parametrize("missing_scripts", ["error", "null"])
@pytest.mark.parametrize("lacking", ["the assemblies have no class Arcade.PythonOnly", "no Python class implements"])
def test_a_script_that_one_side_lacks_is_an_error(troubled, tmp_path, lacking, missing_scripts):
    path = twins.step_graph(tmp_path / "Lack.asset", twins.PythonOnly)
    if "Python class" in lacking:
        named = "m_EditorClassIdentifier: Assembly-CSharp::Arcade.Untwinned"
        pattern = rf"{twins.guid(11)}(.*\n.*\n  )m_EditorClassIdentifier: "
        path.write_text(re.sub(pattern, rf"{twins.guid(98)}\1{named}", path.read_text()))
    done = cli("conform", path, "--assemblies", troubled, "--record", "--missing-scripts", missing_scripts)
    assert done.exit_code == 2 and lacking in done.stdout
    assert not list(tmp_path.glob("*.json"))


def test_a_script_that_both_sides_lack_is_gone_only_on_request(sound, tmp_path):
    path = twins.step_graph(tmp_path / "Gone.asset", twins.PythonOnly)
    path.write_text(path.read_text().replace(twins.guid(11), twins.guid(97)))
    assert cli("conform", path, "--assemblies", sound, "--record").exit_code == 2
    assert only(path, assemblies=sound, missing_scripts="null").status == "agrees"


def test_an_unused_object_blocks_nothing(sound, tmp_path):
    graph = ub.load(twins.damage_graph(tmp_path / "Damage.asset"))
    graph.stored = [*graph.stored, twins.PythonOnly()]
    ub.save(graph, graph.path)
    assert twins.guid(11) in graph.path.read_text() and only(graph.path, assemblies=sound).status == "agrees"


def test_a_long_chain_runs_and_a_cycle_overflows(sound, tmp_path):
    graph = Graph()
    steps = [graph.add(tasks.LogValue) for _ in range(600)]
    graph.chain(graph.start, *steps)
    ub.save(graph, tmp_path / "Chain.asset")
    steps[1].output("Sync").input = steps[0].input("Sync")
    ub.save(graph, tmp_path / "Cycle.asset")
    assert ub.conform(tmp_path, assemblies=sound, record=True).counts["agrees"] == 2
    errors = [json.loads(path.read_text())["error"] for path in sorted(tmp_path.glob("*.json"))]
    assert errors == [None, {"type": "StackOverflowException", "phase": "start"}]
    assert (
        "limit of 100 handler calls" in only(tmp_path / "Chain.asset", assemblies=sound, max_calls=100).problem.message
    )
