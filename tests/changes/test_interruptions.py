"""A `rename` or a `merge` that is killed at a step of its writing."""

import signal
import subprocess
import sys

import pytest

import unity_bridge as ub
from unity_bridge import files

from support import contents

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a new file has a name before it is whole")

RENAME = "ub.rename('hp', 'health', 'Assets')"
KILLED = """
import os, signal, unity_bridge as ub

def step(*arguments, real=os.{step}, calls=[], **options):
    calls.append(arguments)
    if len(calls) == {number}:
        signal.raise_signal({signal})
    return real(*arguments, **options)

signal.signal(signal.SIGINT, signal.default_int_handler)
os.{step} = step
{call}
"""


def kill(project, call, step, number, signal):
    script = KILLED.format(call=call, step=step, number=number, signal=int(signal))
    done = subprocess.run([sys.executable, "-c", script], cwd=project, capture_output=True, check=False)
    assert done.returncode == -signal, done.stderr


@pytest.fixture
def renamed(project):
    """The project's files as a whole rename leaves them."""
    rewrites = ub.rename("hp", "health", project / "Assets", write=False).rewrites
    by_path = {(project / name).resolve(): name for name in contents(project)}
    return contents(project) | {by_path[files.real_path(path)]: after for path, _, after in rewrites}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_rename_ends_its_writing_first(project, renamed, stop):
    kill(project, RENAME, "fsync", 1, stop)
    assert contents(project) == renamed


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_killed_rename_leaves_whole_files_and_a_second_one_finishes(project, renamed, step):
    before = contents(project)
    kill(project, RENAME, step, 2, signal.SIGKILL)
    now = contents(project)
    assert before != now != renamed and all(now[name] in (before[name], renamed[name]) for name in before)
    ub.rename("hp", "health", project / "Assets")
    assert contents(project) == renamed


def test_a_killed_merge_leaves_the_folder_as_it_was(project):
    (project / "ours").write_bytes(b"a: 2\nb: 1\n")
    before = contents(project)
    kill(project, r"ub.merge(b'a: 1\nb: 1\n', 'ours', b'a: 1\nb: 3\n', 'ours')", "fsync", 1, signal.SIGKILL)
    assert contents(project) == before
