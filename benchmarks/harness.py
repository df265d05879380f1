"""What the topics share. A topic is a module with `measure(scale, scratch)`, which yields `Row`s."""

import gc
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from unity_bridge.unityyaml.tokens import shared_tokens

ROOT = Path(__file__).parent.parent
FIXTURE = ROOT / "fixtures" / "UnityProject"
SHARED = ROOT.parent / "shared"


class Row(NamedTuple):
    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    """The least that `theirs / ours` should be."""
    unit: str = "s"
    note: str = ""


def best(action, *, repeat=5, number=1):
    """The shortest time in seconds for one call. Other load on the machine can only add to a time."""
    times = []
    for _ in range(repeat):
        gc.collect()
        shared_tokens.clear()  # Nothing that the scanner has learned is carried over.
        start = time.perf_counter()
        for _ in range(number):
            action()
        times.append((time.perf_counter() - start) / number)
    return min(times)


def in_turns(ours, theirs, *, rounds=5):
    """The shortest of each of two timings. They take turns, so that a slow spell of the machine hits both."""
    times = [(ours(), theirs and theirs()) for _ in range(rounds)]
    return min(mine for mine, _ in times), min(other for _, other in times) if theirs else None


def process_time(*command, repeat=5, exits=(0, 1)):
    """The shortest time for a whole process, with its bytecode cached as an installed package's is."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run():
        done = subprocess.run(list(map(str, command)), capture_output=True, env=environment)
        if done.returncode not in exits:
            raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')}")

    return best(run, repeat=repeat)


def command_time(*arguments, **options):
    return process_time(sys.executable, "-m", "unity_bridge", *arguments, **options)


def peer_command(name):
    """A peer's program, if it is installed beside this Python."""
    path = Path(sys.executable).with_name(name)
    return path if path.exists() else None
