"""What every command has in common."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import unity_bridge as ub
from unity_bridge.cli import main

from support import cli

DAMAGE = "Assets/Graphs/Damage.asset"
COMMANDS = [[], *([name] for name in main.list_commands(None)), ["new", "graph"], ["new", "task"]]


@pytest.fixture(autouse=True)
def in_the_project(project, monkeypatch):
    monkeypatch.chdir(project)


def process(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "unity_bridge", *arguments], stdin=subprocess.DEVNULL, **streams)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_the_help_has_examples_in_one_style_and_nothing_cut_short(command):
    text = cli(*command, "--help").stdout
    heading, examples = re.search(r"^  (Examples?):\n((?:    unity-bridge .*\n)+)\n", text, re.MULTILINE).groups()
    assert heading == ("Example" if examples.count("\n") == 1 else "Examples")
    assert all(line.split()[1:][: len(command)] == command for line in examples.splitlines())
    assert not re.search(r"\w\.\.\.$", text.partition("Commands:")[2], re.MULTILINE)
    assert not re.search(r"INTEGER|RANGE", text)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--nope"], "`unity-bridge --help`"),
        (["run"], "`unity-bridge run --help`"),
        (["new", "task"], "`unity-bridge new task --help`"),
        (["run", DAMAGE, "--set", "hp"], "NAME=VALUE"),
        (["valdate"], "did you mean 'validate'?"),
        (["import", "Assets"], "`show`"),
        (["export"], "`convert`"),
        (["run", "Assets"], "a folder"),
    ],
)
def test_every_error_has_one_shape(arguments, said):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert re.fullmatch(r"error: .+\n  help: .+\n", result.stderr) and said in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        pytest.param(["--help"], 0, marks=pytest.mark.skipif(os.name == "nt", reason="click prints the help itself")),
        (["run", DAMAGE], 0),
        (["view", DAMAGE, "--format", "html"], 0),
        (["validate", DAMAGE], 0),
        (["diff", DAMAGE, "Assets/Graphs/Chest.asset"], 1),
        (["run", "Nowhere.asset"], 2),
    ],
)
def test_a_closed_pipe_does_not_change_the_exit_code(arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert process(*arguments, stdout=pipe, stderr=pipe).returncode == code


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_result_that_cannot_be_written_is_an_error():
    with Path("/dev/full").open("wb") as full:
        done = process("show", DAMAGE, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"error: cannot write the result: No space left on device\n")


def test_an_interruption_is_not_a_finding(monkeypatch):
    def interrupted(path):
        raise KeyboardInterrupt

    monkeypatch.setattr("unity_bridge.files.read_bytes", interrupted)
    assert cli("show", DAMAGE).exit_code == 130


@pytest.mark.parametrize(
    ("name", "value", "coloured"), [("A", "", True), ("NO_COLOR", "1", False), ("TERM", "dumb", False)]
)
def test_colour_on_a_terminal(name, value, coloured):
    environment = {"NO_COLOR": None, "TERM": None, name: value}
    result = CliRunner().invoke(main, ["run", "Assets"], env=environment, color=True)
    assert ("\x1b[" in result.stderr) == coloured


def test_click_does_not_expand_the_values_of_options_on_windows(monkeypatch):
    """It would turn `--stub "*"` into the names of the files in the working folder."""
    given = {}
    monkeypatch.setattr(click.Group, "main", lambda self, *arguments, **options: given.update(options))
    main()
    assert given == {"windows_expand_args": False}


def test_paths_are_expanded_where_the_shell_has_not_done_it(project, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(project))
    assert cli("show", f"~/{DAMAGE}").stdout.startswith("Graph Damage")
    (project / "Assets/Graphs").rename(project / "Assets/[Old]")
    assert "Checked 2 files" in cli("validate", "Assets/[Old]/A*.asset").stderr
    assert "Checked 1 file:" in cli("validate", "**/Damage.asset").stderr
    assert cli("validate", "Assets/*.nothing").exit_code == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["install"],
        ["new", "graph", "Assets/A"],
        ["new", "task", "Tally"],
        ["convert", DAMAGE, "./Out/Damage.json"],
        ["validate", "--write-baseline", "baseline.json"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_written_files_are_named_from_the_working_folder(project, arguments):
    (project / "Packages/com.unity-bridge.tasks/Runtime/And.cs").unlink()
    written = json.loads(cli(*arguments, "--format", "json").stdout)["written"]
    assert written and all(re.fullmatch(r"\w[\w./-]+", name) and (project / name).is_file() for name in written)


@pytest.mark.parametrize("text", ["x\n::error::forged", "::error::forged", "x\n  ::stop-commands::y", "x ##[error]y"])
@pytest.mark.parametrize("command", ["show", "run", "validate"])
def test_text_in_an_asset_cannot_give_a_ci_server_a_command(command, text, tmp_path):
    graph, layer, tree, dialog = ub.Graph(text), ub.Layer(text, default=text), ub.Tree(text), ub.Dialog(text)
    graph.start >> graph.log(text)
    tree.root.title = text
    dialog.option().say(text).ask(text, text)
    for model in (graph, layer, tree, dialog):
        model.var(text, text)
        ub.save(model, path := tmp_path / f"{model.system}.asset")
        printed = cli(command, path, *["--notes"] * (command == "validate")).output
        assert not any(line.lstrip().startswith("::") or "##[" in line for line in printed.splitlines()), printed


@pytest.mark.parametrize("command", ["run", "view"])
def test_a_second_scenario_is_refused_and_not_dropped(command):
    result = cli(command, DAMAGE, "--scenario", "a.yaml", "--scenario", "b.yaml")
    assert result.exit_code == 2 and "--scenario is given 2 times" in result.stderr


@pytest.mark.parametrize("kind", ["graph", "machine", "tree", "dialog"])
def test_a_new_asset_is_sound_and_runs(kind):
    assert cli("new", kind, "Assets/Orc").stdout == "Wrote Assets/Orc.asset\n"
    assert ub.validate("Assets/Orc.asset") == [] and ub.run("Assets/Orc.asset").error is None


def test_json_goes_with_a_preview_and_with_a_written_page():
    assert json.loads(cli("validate", "--diff", "--format", "json").stdout) == {"written": [], "diff": ""}
    assert json.loads(cli("view", DAMAGE, "-o", "a.svg", "--format", "json").stdout) == {"written": ["a.svg"]}
    assert Path("a.svg").read_text(encoding="utf-8").count("<svg") == 1


@pytest.mark.parametrize("command", ["run", "show", "view", "validate", "conform", "coverage", "explore"])
def test_a_misspelt_file_is_told_alike(command):
    result = cli(command, "Assets/Graphs/Damge.asset")
    assert result.exit_code == 2
    assert re.fullmatch(r"error: \S+: cannot read the file: .*\n  help: did you mean 'Damage.asset'\?\n", result.stderr)
