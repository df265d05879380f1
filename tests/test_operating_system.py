"""Named pipes, errors of the machine, and a process that is killed partway."""

import os
import subprocess
import sys

import pytest

import unity_bridge as ub

from support import FIXTURE

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="it needs named pipes and signals")


def command(*arguments, prelude="", **options):
    """In a process of its own, so that a hang or a kill costs only this test."""
    code = f"{prelude}\nfrom unity_bridge.__main__ import main\nmain()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 30} | options
    return subprocess.run([sys.executable, "-B", "-c", code, *arguments], check=False, **options)


def at_rename(number, action):
    return f"""
import itertools, os, sys
renames = itertools.count(1)
def hook(event, _):
    if event == "os.rename" and next(renames) == {number}:
        {action}
sys.addaudithook(hook)"""


def contents(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@needs_posix
@pytest.mark.parametrize("rename", [1, 2, 3, 4])
def test_a_killed_export_is_completed_by_the_next(rename, project):
    before, target = contents(project), project / "Assets/New/Deeper/Copy.asset"
    assert command("convert", DAMAGE, target, prelude=at_rename(rename, "os.kill(os.getpid(), 9)")).returncode == -9
    partway = contents(project)
    ub.save(ub.load(DAMAGE), target)
    assert before.items() <= partway.items() <= contents(project).items()
    added = sorted(path.name for path in contents(project).keys() - before)
    assert added == ["Copy.asset", "Copy.asset.meta", "Deeper.meta", "New.meta"]


@needs_posix
def test_a_named_pipe_in_a_folder_is_passed_over(project):
    os.mkfifo(project / "Assets/Pipe.asset")
    assert "Pipe.asset" not in command("conform", project, "--recorded", "-v").stdout


@needs_posix
def test_a_named_pipe_is_no_target_and_no_meta(project):
    os.mkfifo(project / "Pipe.json")
    assert "not a file" in command("convert", DAMAGE, project / "Pipe.json").stderr
    (meta := project / "Assets/Graphs/Damage.asset.meta").unlink()
    os.mkfifo(meta)
    assert "not a file" in command("validate", project).stdout


@pytest.mark.parametrize(
    ("error", "words"), [("MemoryError", "not enough memory"), ("OSError(5, 'I/O error', 'Gone')", "Gone: I/O error")]
)
def test_a_failure_of_the_machine_is_no_traceback(error, words):
    prelude = f"import unity_bridge.files\ndef fail(path): raise {error}\nunity_bridge.files.read_bytes = fail"
    result = command("show", DAMAGE, prelude=prelude)
    assert (result.returncode, words in result.stderr, "Traceback" in result.stderr) == (2, True, False)
