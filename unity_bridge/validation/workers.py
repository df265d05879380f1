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
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache
from typing import NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.schema.scripts import declared_classes
from unity_bridge.assets import plugins
from unity_bridge.structure import rules as registry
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


def inspect_all(
    targets: Sequence[Target], inspector: Inspector, executor: Executor | None, jobs: int | None
) -> Generator[Outcome, None, None]:
    """In the order of `targets`."""
    batches, size = _batches(targets)
    job = Job(os.urandom(8), tuple(plugins.imported), _extensions())
    processes = min(jobs or _cores(), len(batches), size // _WORTH_A_PROCESS)
    if executor is not None:
        yield from _mapped(executor, inspect_batch, job, batches)
    elif processes > 1:
        with _Pool(processes, inspector) as pool:
            yield from _mapped(pool, pool.inspect_batch, job, batches)
    else:
        yield from map(inspector.inspect, targets)


def inspect_batch(job: Job, targets: list[Target]) -> list[Outcome]:
    return list(map(_inspector_for(job, threading.get_ident()).inspect, targets))


def serve() -> None:
    """The life of a worker. It ends when its input does, so it cannot outlive its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with contextlib.suppress(EOFError):
        while True:
            pickle.dump(inspect_batch(*pickle.load(requests)), replies)
            replies.flush()


class _Pool(ThreadPoolExecutor):
    """Each thread feeds one process. Work that a process cannot do is done here."""

    def __init__(self, size: int, inspector: Inspector) -> None:
        super().__init__(size)
        self._inspector, self._fallback = inspector, threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._closing = False
        command = [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        # Where Python is embedded in another program, `executable` is that program.
        with contextlib.suppress(OSError):
            for _ in range(size if os.path.basename(command[0] or "").lower().startswith("py") else 0):  # noqa: PTH119
                self._idle.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment))
        self._processes = list(self._idle)

    def inspect_batch(self, job: Job, targets: list[Target]) -> list[Outcome]:
        with contextlib.suppress(IndexError, OSError, EOFError, pickle.UnpicklingError):
            process = self._idle.pop()
            assert process.stdin and process.stdout
            pickle.dump((job, targets), process.stdin)
            process.stdin.flush()
            outcomes: list[Outcome] = pickle.load(process.stdout)
            self._idle.append(process)
            return outcomes
        with self._fallback:
            return [self._inspector.inspect(target) for target in targets if not self._closing]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closing = True
        for process in self._processes:
            process.kill()
        super().shutdown(wait, cancel_futures=True)
        for process in self._processes:
            with contextlib.suppress(OSError), process:
                pass  # Leaving the block closes the pipes and reaps the process.


def _mapped(
    executor: Executor, inspect: Callable[[Job, list[Target]], list[Outcome]], job: Job, batches: list[list[Target]]
) -> Iterator[Outcome]:
    futures = [executor.submit(inspect, job, batch) for batch in batches]
    try:
        for future in futures:
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()


@lru_cache(maxsize=64)
def _inspector_for(job: Job, thread: int) -> Inspector:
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
    return Inspector()


def _extensions() -> frozenset[str]:
    """The rules and classes that users have declared in this process."""
    rules = {rule.code for rule in registry.declared.values() if not _is_ours(rule.check.__module__)}
    return frozenset(rules | {cls.__name__ for cls in declared_classes() if not _is_ours(cls.__module__)})


def _is_ours(module: str) -> bool:
    return module.startswith(("pyruntime.", "unity_bridge."))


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
