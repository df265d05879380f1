"""What the tests share. Other people's files are read from a `shared` folder beside the checkout, if there is one."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from unity_bridge.cli import main

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
FIXTURE = ROOT / "fixtures" / "UnityProject"
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared folder")


def case_folder(system):
    """All the recorded cases of a system if `shared` is there; otherwise the selection in tests/data."""
    return (SHARED if SHARED.is_dir() else DATA) / "conformance" / system


def recorded_cases(system, ending=".asset"):
    """The input file of each recorded case, as pytest parameters."""
    results = sorted(case_folder(system).glob("*.expected.json"))
    assert results, f"no recorded cases for {system}"
    names = [result.name.removesuffix(".expected.json") for result in results]
    return [pytest.param(case_folder(system) / (name + ending), id=name) for name in names]


def expected(case):
    return json.loads(case.with_suffix(".expected.json").read_text(encoding="utf-8"))


def cli(*arguments, input=None):
    """Runs the command line in this process. A traceback fails the test."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=input, catch_exceptions=False)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def changed_lines(before, after):
    """The lines that only `before` has, and those that only `after` has, once the common ends are cut off."""
    old, new = before.decode().split("\n"), after.decode().split("\n")
    while old and new and old[-1] == new[-1]:
        old.pop(), new.pop()
    start = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    start = min(len(old), len(new)) if start is None else start
    return old[start:], new[start:]


def program(*names):
    """The first of these that is on PATH. With none, the test is skipped, or fails where tools are required."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    stop = pytest.fail if os.environ.get("UNITY_BRIDGE_REQUIRE_TOOLS") else pytest.skip
    return stop(f"there is no {names[0]} on PATH; on Debian, apt-get install {names[0]}")
