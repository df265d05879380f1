"""A config names the project's code once, and it runs only for a user who has trusted it."""

import json
import shutil
import subprocess
import sys

import pytest

import unity_bridge as ub

from dotnet import compile_double
from support import cli

ATTACK = "Assets/Graphs/Attack.asset"
COMMANDS = [
    ("validate",),
    ("show", ATTACK),
    ("run", ATTACK),
    ("view", ATTACK),
    ("diff", ATTACK, ATTACK),
    ("convert", ATTACK, "Attack.json"),
    ("coverage", ATTACK),
    ("explore", ATTACK),
    ("conform", ATTACK),
    ("refs", "damage"),
    ("rename", "damage", "harm", ATTACK),
]


@pytest.fixture(autouse=True)
def game(project, monkeypatch, own_home):
    (project / "unity-bridge.toml").write_text('[code]\ntasks = ["tasks"]\n')
    (project / "tasks/witness.py").write_text("import pathlib\npathlib.Path(__file__).with_name('ran').touch()\n")
    monkeypatch.chdir(project)
    with ub.scope(inherit=False):
        yield


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_no_command_runs_the_code_until_it_is_trusted(project, command):
    assert "run `unity-bridge trust`" in cli(*command).stderr
    assert not (project / "tasks/ran").exists()
    assert cli("trust").stdout == "Commands now use the code that unity-bridge.toml names.\n"
    assert "unity-bridge trust" not in cli(*command).stderr
    assert (project / "tasks/ran").exists()


def test_the_config_is_the_one_above_the_asset(project, tmp_path, monkeypatch):
    ub.trust(project / ATTACK)
    (project / "Assets/unity-bridge.toml").write_text("[validate]\nnotes = true\n")
    monkeypatch.chdir(tmp_path)
    assert cli("run", project / ATTACK).exit_code == 0


def test_a_package_is_found_beside_the_config(project, monkeypatch):
    (project / "tasks/__init__.py").write_text("from . import roll_dice\n")
    ub.trust()
    monkeypatch.chdir("Assets/Graphs")
    assert cli("run", "Attack.asset").exit_code == 0


def test_trust_covers_neither_a_copy_nor_another_table(project, tmp_path):
    assert ub.trust().is_trusted
    copy = shutil.copytree(project, tmp_path / "Copy")
    assert cli("run", copy / ATTACK).exit_code == 2
    (project / "unity-bridge.toml").write_text('[code]\ntasks = ["tasks/witness.py"]\n')
    assert "was not used" in cli("validate").stderr
    assert not list(tmp_path.rglob("ran"))


def test_trust_outlasts_a_change_of_other_settings_but_not_revoking(project):
    ub.trust()
    (project / "unity-bridge.toml").write_bytes(
        b'\xef\xbb\xbf[validate]\r\nnotes = true\r\n[code]\r\ntasks=["tasks"]\r\n'
    )
    assert "was not used" not in cli("validate").stderr
    assert json.loads(cli("trust", "--revoke", "--format", "json").stdout)["trusted"] is False
    assert "was not used" in cli("validate").stderr


def test_git_gets_an_outline_whatever_the_config(project, monkeypatch):
    (project / "unity-bridge.toml").write_text("<<<<<<< HEAD\n")
    monkeypatch.setenv("GIT_EXEC_PATH", "git-core")
    assert cli("show", ATTACK).stdout.startswith("Graph Attack")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "nothing to trust"),
        ('tasks = ["tasks"]', "it belongs under [code]"),
        ('[code]\ntask = ["tasks"]', "did you mean 'tasks'"),
        ("[code]\ntasks = [1]", "must be a list of strings"),
    ],
)
def test_a_mistake_in_the_table_is_named(project, text, problem):
    (project / "unity-bridge.toml").write_text(text)
    result = cli("trust")
    assert result.exit_code == 2 and problem in result.stderr


def test_a_missing_module_is_blamed_on_the_config(project):
    (project / "unity-bridge.toml").write_text('[code]\ntasks = ["twins"]\n')
    ub.trust()
    assert "unity-bridge.toml: cannot import twins" in cli("validate").stderr


def test_assemblies_count_only_where_the_csharp_runs(project):
    compile_double(project / "Build", in_package=sorted(project.rglob("*.cs")))
    (project / "unity-bridge.toml").write_text('[code]\ntasks = ["tasks"]\nassemblies = ["Build"]\n')
    assert "no compiled assemblies" in cli("run", ATTACK, "--csharp").stderr
    ub.trust()
    assert cli("run", ATTACK, "--csharp").exit_code == cli("run", ATTACK).exit_code == 0
    assert "live C#" in cli("conform", ATTACK, "--record").stdout
    assert "with recordings" in cli("conform", ATTACK, "--recorded").stdout
    (project / "test_attack.py").write_text(f"def test_it(unity):\n    unity.run({ATTACK!r}, csharp=True)\n")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "test_attack.py"], check=True)


def test_pytest_needs_no_trust_and_a_conftest_may_import_the_classes_too(project):
    (project / "conftest.py").write_text("import tasks.roll_dice\n")
    (project / "test_attack.py").write_text(
        "from tasks.roll_dice import RollDice\n"
        f"def test_it(unity):\n    unity.run({ATTACK!r}, stubs={{RollDice: 4}}).assert_variables(damage=4)\n"
    )
    subprocess.run([sys.executable, "-m", "pytest", "-q", "test_attack.py"], check=True)
    assert (project / "tasks/ran").exists()


def test_trust_warns_of_what_is_not_there(project):
    table = '[code]\ntasks = ["taks", "tasks", "tasks.witness", "yaml"]\nassemblies = ["Built"]\n'
    (project / "unity-bridge.toml").write_text(table)
    result = cli("trust")
    assert [line.split()[3] for line in result.stderr.splitlines()] == ["taks,", "Built,"]
    assert result.exit_code == 0 and not (project / "tasks/ran").exists()


def test_an_error_names_its_file_from_the_working_folder(project):
    (project / "unity-bridge.toml").write_text("[code")
    assert cli("show", ATTACK).stderr.startswith("error: unity-bridge.toml: ")
