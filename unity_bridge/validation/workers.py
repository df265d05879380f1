"""Spreads files over processes.

The processes are our own, not `multiprocessing`'s, which would run the caller's script again in each of them.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.registry import BUILT_IN, PROCESS, Scope, active_scopes, is_ours, using
from pyruntime.schema.scripts import declared_classes
from unity_bridge.assets import plugins
from unity_bridge.structure.rules import declaring as registry
from unity_bridge.validation.discovery import ALWAYS_OURS
from unity_bridge.validation.inspection import Inspector, Outcome, Target

_WORTH_A_PROCESS = 2**21  # Bytes that take about as long to check as a process takes to start.
_BATCH = 2**19
_FILE_OVERHEAD = 2**11


class Job(NamedTuple):
    """What another process needs in order to give the same results as this one."""

    token: bytes
    modules: tuple[str, ...]
    extensions: frozenset[str]
    scopes: tuple[Scope, ...] = ()
    """The caller's, for its threads. Another process gets none, and imports `modules` into a scope of its own."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.token, self.modules, self.extensions)


def inspect_all(
    targets: Sequence[Target], inspector: Inspector, executor: Executor | None, jobs: int | None
) -> Generator[Outcome, None, None]:
    """In the order of `targets`."""
    batches, size = _batches(targets)
    job = Job(os.urandom(8), tuple(plugins.imported), _extensions(), active_scopes.get())
    processes = min(jobs or _cores(), len(batches), size // _WORTH_A_PROCESS)
    if executor is not None:
        for outcomes in executor.map(partial(inspect_batch, job), batches):
            yield from outcomes
    elif processes > 1:
        yield from _in_own_processes(job, batches, processes, inspector)
    else:
        yield from map(inspector.inspect, targets)


def inspect_batch(job: Job, targets: list[Target]) -> list[Outcome]:
    scopes, inspector = _set_up(job, threading.get_ident())
    with using(*scopes):
        return list(map(inspector.inspect, targets))


def serve() -> None:
    """The life of a worker. It ends when its input does, so it cannot outlive its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with contextlib.suppress(EOFError):
        while True:
            pickle.dump(inspect_batch(*pickle.load(requests)), replies)
            replies.flush()


def _in_own_processes(job: Job, batches: list[list[Target]], count: int, inspector: Inspector) -> Iterator[Outcome]:
    """Each thread feeds one process. A batch that no process can do is done here."""
    processes = _start_processes(count)
    idle, threads = processes.copy(), ThreadPoolExecutor(count)

    def ask(batch: list[Target]) -> list[Outcome]:
        with contextlib.suppress(IndexError, OSError, EOFError, pickle.UnpicklingError):
            process = idle.pop()
            assert process.stdin and process.stdout
            pickle.dump((job, batch), process.stdin)
            process.stdin.flush()
            outcomes: list[Outcome] = pickle.load(process.stdout)
            idle.append(process)
            return outcomes
        return []

    try:
        for batch, outcomes in zip(batches, threads.map(ask, batches), strict=True):
            yield from outcomes or map(inspector.inspect, batch)
    finally:
        for process in processes:
            process.kill()
        threads.shutdown(cancel_futures=True)
        for process in processes:
            with contextlib.suppress(OSError), process:
                pass  # Leaving the block closes the pipes and reaps the process.


def _start_processes(count: int) -> "list[subprocess.Popen[bytes]]":
    """As many of them as the system allows."""
    command = [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    pipe, nowhere, processes = subprocess.PIPE, subprocess.DEVNULL, []
    # Where Python is embedded in another program, `executable` is that program.
    with contextlib.suppress(OSError):
        for _ in range(count if os.path.basename(command[0] or "").lower().startswith("py") else 0):  # noqa: PTH119
            processes.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment))
    return processes


@lru_cache(maxsize=64)
def _set_up(job: Job, thread: int) -> tuple[tuple[Scope, ...], Inspector]:
    scopes = job.scopes or (Scope(), PROCESS, BUILT_IN)
    with using(*scopes):
        for source in job.modules:
            if source not in plugins.imported:
                plugins.import_tasks(source)
        if job.extensions - _extensions():
            plugins.load_entry_points()
        if lacking := job.extensions - _extensions():
            raise BridgeError(
                f"the executor's workers lack {', '.join(sorted(lacking))}",
                help="put your rules and classes in a module that they can import, and name it in plugins=",
            )
    return scopes, Inspector()


def _extensions() -> frozenset[str]:
    """The rules and classes that users have declared in this process."""
    rules = {rule.code for rule in registry.declared.values() if not is_ours(rule.check.__module__)}
    return frozenset(rules | {cls.__name__ for cls in declared_classes() if not is_ours(cls.__module__)})


def _batches(targets: Sequence[Target]) -> tuple[list[list[Target]], int]:
    """Batches of about the same work, and the work in all, counted in bytes."""
    batches: list[list[Target]] = []
    total, full_at = 0, 0
    for target in targets:
        if total >= full_at:
            batches.append([])
            full_at = total + _BATCH
        batches[-1].append(target)
        total += _FILE_OVERHEAD
        with contextlib.suppress(OSError):
            total += os.stat(target.path).st_size if target.path.endswith(ALWAYS_OURS) else 0  # noqa: PTH116
    return batches, total


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
