import inspect
import re
import subprocess
import sys
from functools import cached_property

import pytest

import unity_bridge as ub
from unity_bridge.cli import main
from unity_bridge.conformance.testing import Outcome, Unity

from support import FIXTURE, ROOT, cli


@pytest.mark.parametrize("name", ub.__all__)
def test_every_public_name_resolves_and_is_in_the_reference(name):
    assert callable(getattr(ub, name))
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", main.list_commands(None))
def test_every_command_has_an_example_and_json(command):
    text = cli(command, "--help").stdout + (cli("new", "task", "--help").stdout if command == "new" else "")
    assert f"unity-bridge {command} " in text.partition("Example")[2]
    assert "json" in text.partition("--format [")[2].partition("]")[0]


def test_a_plain_run_imports_nothing_heavy():
    graph = FIXTURE / "Assets" / "Graphs" / "Damage.asset"
    command = [sys.executable, "-X", "importtime", "-m", "unity_bridge", "run", graph]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "click" in imported
    assert imported & {"yaml", "rich", "tree_sitter", "multiprocessing", "deepdiff", "importlib.metadata"} == set()


@pytest.mark.parametrize(
    "function",
    [
        *(ub.validate, ub.conform, ub.coverage, ub.explore, ub.diff_behaviour, ub.refs, ub.install),
        *(
            member
            for cls in (ub.Project, Unity, Outcome)
            for name, member in inspect.getmembers(cls, inspect.isroutine)
            if not name.startswith("_") and not isinstance(member, cached_property)
        ),
    ],
    ids=lambda function: function.__qualname__,
)
def test_the_docstring_describes_each_parameter(function):
    names = inspect.signature(function).parameters.keys() - {"self"}
    assert [name for name in names if not re.search(rf"`{name}`|\b{name}: ", function.__doc__)] == []
