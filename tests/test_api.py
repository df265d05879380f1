import inspect
import re
import subprocess
import sys

import pytest

import unity_bridge as ub
from unity_bridge.cli import main

from support import FIXTURE, ROOT, cli

REFERENCE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ub.__all__)
def test_every_public_name_resolves_and_is_in_the_reference(name):
    assert callable(getattr(ub, name))
    assert f"`{name}" in REFERENCE


@pytest.mark.parametrize("name", [name for name in ub.__all__ if inspect.isfunction(getattr(ub, name))])
def test_the_reference_gives_each_signature_as_it_is(name):
    """A row that ends in `...` gives only the first parameters, and some of the keywords."""
    shown = re.search(rf"^\| `{name}\((.*?)\)`", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), re.MULTILINE)[
        1
    ]
    documented = inspect.signature(eval(f"lambda {shown.removesuffix(', ...')}: None")).parameters
    real = inspect.signature(getattr(ub, name)).parameters
    for key, parameter in documented.items():
        assert (parameter.kind, parameter.default) == (real[key].kind, real[key].default)
    assert list(documented) == [key for key in real if key in documented or not shown.endswith("...")]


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
