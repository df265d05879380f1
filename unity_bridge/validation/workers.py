"""Checks many files: in this process, in several, or in the caller's executor."""

import contextlib
import os
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import chain

from unity_bridge.validation.discovery import ALWAYS_OURS
from unity_bridge.validation.inspection import FileResult, FileToCheck, Inspector
from unity_bridge.validation.processes import UserCode, core_count, map_in_processes

_WORTH_A_PROCESS = 2**21  # Bytes that take about as long to check as a process takes to start.
_BATCH = 2**19
_FILE_OVERHEAD = 2**11


def inspect_all(
    targets: Sequence[FileToCheck], inspector: Inspector, executor: Executor | None, jobs: int | None
) -> Generator[FileResult, None, None]:
    """Gives the results in the order of `targets`."""
    batches, size = _batches(targets)
    inspect = partial(_inspect_batch, UserCode.current())
    processes = min(jobs or core_count(), len(batches), size // _WORTH_A_PROCESS)
    if executor is not None:
        yield from chain.from_iterable(executor.map(inspect, batches))
    elif processes > 1:
        with contextlib.closing(map_in_processes(inspect, batches, processes)) as results:
            yield from chain.from_iterable(results)
    else:
        yield from map(inspector.inspect, targets)


def _inspect_batch(code: UserCode, targets: list[FileToCheck]) -> list[FileResult]:
    with code.loaded():
        return list(map(_inspector_for(code.job_id, threading.get_ident()).inspect, targets))


@lru_cache(maxsize=64)
def _inspector_for(_job_id: bytes, _thread: int) -> Inspector:
    """Each thread has its own, and keeps it for all its batches of one job."""
    return Inspector()


def _batches(targets: Sequence[FileToCheck]) -> tuple[list[list[FileToCheck]], int]:
    """Batches of about the same work, and the work in all, counted in bytes."""
    batches: list[list[FileToCheck]] = []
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
