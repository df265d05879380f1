import shutil

import pytest

import unity_bridge as ub
from pyruntime.graph import tasks
from pyruntime.schema import MissingScriptError

from support import DATA, changed_lines, cli

CASES = DATA / "conformance" / "graph"


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copy(CASES / f"{name}.asset", tmp_path / f"{name} é.asset")


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        (lambda graph: setattr(graph, "name", "a: b"), "  m_Name: 'a: b'"),
        (lambda graph: setattr(graph, "root", None), "  root: {fileID: 0}"),
        (lambda graph: setattr(graph.root.rect, "x", 0.5), "    x: 0.5"),
        (lambda graph: setattr(graph.node(tasks.Vector2Const).task.value, "y", 7), "  value: {x: 1.5, y: 7}"),
        (lambda graph: setattr(graph.root.task.inputs[0], "type", 7), "  type: 7"),
    ],
)
def test_an_edited_field_is_a_one_line_diff(copy, edit, line):
    before = (path := copy("const_vector2")).read_bytes()
    edit(graph := ub.load(path))
    ub.save(graph, path)
    old, new = changed_lines(before, path.read_bytes())
    assert (len(old), new) == (1, [line])


def test_a_dangling_reference_survives_an_edit_to_its_list(copy):
    before = (path := copy("dangling_input")).read_bytes()
    graph = ub.load(path)
    task = next(node.task for node in graph.nodes() if None in node.task.inputs)
    task.inputs.append(None)
    ub.save(graph, path)
    assert changed_lines(before, path.read_bytes()) == ([], ["  - {fileID: 0}"])


def test_a_model_is_not_saved_over_a_file_that_changed(copy):
    graph = ub.load(path := copy("new_graph"))
    path.write_bytes(path.read_bytes().replace(b"x: 100", b"x: 101"))
    with pytest.raises(ub.BridgeError, match="changed on disk"):
        ub.save(graph, path, overwrite=True)


def test_an_unknown_script_can_be_inspected_but_blocks_a_run():
    graph = ub.load(CASES / "unknown_script.asset")
    (task,) = [node.task for node in graph.nodes() if node.task.unknown]
    assert [port.title for port in task.inputs] == ["Sync", "Value"]
    assert task.raw["m_Script"]["guid"] == task.script.guid
    with pytest.raises(MissingScriptError, match=task.script.guid) as raised:
        ub.run(graph)
    assert raised.value.line == task.line
    assert ub.run(graph, stubs={"*": None}).error is None


def test_an_unreferenced_object_never_blocks_a_run(copy):
    path = copy("new_graph")
    script = "  m_Script: {fileID: 11500000, guid: %s, type: 3}\n"
    with path.open("a", newline="") as stream:
        stream.write("--- !u!114 &9223372036854775806\nMonoBehaviour:\n" + script % ("ab" * 16))
        stream.write("--- !u!114 &9223372036854775807\nMonoBehaviour:\n" + script % tasks.Float.script.guid)
        stream.write("  value: not a number\n")
    before = path.read_bytes()
    graph = ub.load(path)
    assert ub.run(graph).error is None
    ub.save(graph, path)
    assert path.read_bytes() == before


def test_an_object_in_another_file_is_not_taken_for_null(copy):
    file = ub.UnityFile.load(copy("new_graph"))
    file[11400000].fields["values"] = [{"fileID": 5, "guid": "ab" * 16, "type": 2}]
    file.save()
    with pytest.raises(MissingScriptError, match="in another file"):
        ub.run(ub.load(file.path))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("varfloat_accumulates", "  Start -> Set x = x + 0.1 -> Log x -> Set x = x + 0.1"),
        ("cycle_exec", "  Start -> [1] Log 1 -> Log 2 -> go to [1]"),
        ("cycle_value", "(cycle)"),
        ("if_has_no_method", '    OnTrue -> Log "never"'),
        ("math_div_adds", "Div adds its operands"),
        ("root_null", "no root"),
    ],
)
def test_show_words_a_graph(name, line):
    assert line in cli("show", CASES / f"{name}.asset").stdout


def test_show_brackets_only_what_needs_it():
    g = ub.Graph("G")
    a = g.var("a", 1.0)
    g.start >> g.log((a + 1) * 2 - (a - 3) + a * 4)
    assert "Log (a + 1) * 2 - (a - 3) + a * 4" in ub.show(g)


def test_show_lists_the_objects_of_any_other_file():
    assert 'pick -> MonoBehaviour "Odd"' in cli("show", DATA / "reports" / "wide-file-ids.asset").stdout


def test_run_keeps_the_set_up_lines_for_verbose_and_mentions_a_trap():
    quiet, verbose = (cli("run", CASES / "math_div_adds.asset", *flags).stdout for flags in ((), ("-v",)))
    assert quiet.startswith("Value : Float = 9\n")
    assert quiet.endswith("note: Div adds its operands\n")
    assert "NULL output" in verbose


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        (["varfloat_accumulates.asset", "--set", "x=2"], 0, "x = 2.2999997"),
        (["varfloat_accumulates.asset", "--set", "X=2"], 2, "did you mean 'x'"),
        (["start_missing.asset"], 1, "NullReferenceException"),
        (["start_missing.asset", "--format", "json"], 1, '"phase": "start"'),
        (["unknown_script.asset"], 2, "--missing-scripts null"),
        (["nothing.asset"], 2, "cannot read"),
    ],
)
def test_run_s_exit_codes(arguments, code, text):
    done = cli("run", CASES / arguments[0], *arguments[1:])
    assert done.exit_code == code
    assert text in (done.stderr if code == 2 else done.stdout)


def test_text_from_a_file_cannot_steer_the_terminal(tmp_path):
    g = ub.Graph("G")
    g.start >> g.log("\x1b[2Jgone")
    ub.save(g, tmp_path / "G.asset")
    assert "\\x1b[2Jgone" in cli("run", tmp_path / "G.asset").stdout
