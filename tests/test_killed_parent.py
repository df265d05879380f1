"""No child process outlives a parent that is killed, even while the child is stuck in the user's code."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# A worker imports this again, and hangs in it.
HANG = """
import os, pathlib
if os.environ.setdefault("FIRST", str(os.getpid())) != str(os.getpid()):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    while True:
        pass
"""
SMALL_BATCHES = "import unity_bridge.validation.workers as w; w._WORTH_A_PROCESS = w._BATCH = 1\n"


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.mark.parametrize("command", ["validate", "explore"])
def test_workers_end_with_their_parent(command, project):
    (project / "hang.py").write_text(SMALL_BATCHES + HANG)
    arguments = [sys.executable, "-m", "unity_bridge", command, "Assets", "--jobs", "2", "--tasks", "hang.py"]
    with subprocess.Popen(arguments, cwd=project) as parent:
        wait_until(lambda: len(list(project.glob("*.pid"))) == 2)
        parent.kill()
    workers = [int(path.stem) for path in project.glob("*.pid")]
    try:
        assert len(workers) == 2
        assert wait_until(lambda: not any(map(is_running, workers)))
    finally:
        for pid in filter(is_running, workers):
            os.kill(pid, signal.SIGKILL)
