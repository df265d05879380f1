"""A pool of worker processes, and a way to give any worker the user's own rules and classes.

It does not use `multiprocessing`, which would run the caller's script again in each worker.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeVar

from pyruntime.errors import BridgeError
from pyruntime.registry import BUILT_IN, PROCESS, Scope, active_scopes, is_ours, using
from pyruntime.schema.scripts import declared_classes
from unity_bridge.assets import plugins
from unity_bridge.structure.rules import declaring as registry

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


class UserCode(NamedTuple):
    """The rules and classes that a worker needs in order to give the same results as the caller."""

    job_id: bytes
    """Keeps a worker that serves several jobs from reusing what it cached for an earlier one."""
    modules: tuple[str, ...]
    declared: frozenset[str]
    scopes: tuple[Scope, ...] = ()
    """The caller's scopes, for its threads. Another process gets none, and imports `modules` into a new scope."""

    @classmethod
    def current(cls) -> Self:
        return cls(os.urandom(8), tuple(plugins.imported), _declared_by_user(), active_scopes.get())

    def loaded(self) -> contextlib.AbstractContextManager[None]:
        """Makes the user's code active in this thread, and imports it if this is another process."""
        return using(*(self.scopes or _import(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return UserCode, (self.job_id, self.modules, self.declared)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(
    function: Callable[[ItemT], ResultT], items: Sequence[ItemT], count: int
) -> Generator[ResultT, None, None]:
    """Works like `map`, in `count` processes. An item that fails in a worker is done again in this process."""
    processes = _start_processes(count)
    idle, threads = processes.copy(), ThreadPoolExecutor(count)

    def ask_a_worker(item: ItemT) -> list[ResultT]:
        with contextlib.suppress(Exception):  # No worker is left, this one died, or something cannot be pickled.
            request, process = pickle.dumps((function, item)), idle.pop()
            assert process.stdin and process.stdout
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            result: ResultT = pickle.load(process.stdout)
            idle.append(process)
            return [result]
        return []

    try:
        for item, answer in zip(items, threads.map(ask_a_worker, items), strict=True):
            yield answer[0] if answer else function(item)
    finally:
        for process in processes:
            process.kill()
        threads.shutdown(cancel_futures=True)
        for process in processes:
            with contextlib.suppress(OSError), process:
                pass  # Leaving the block closes the pipes and reaps the process.


def serve() -> None:
    """The main loop of a worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process.
    # The user's code may use the standard streams, so the requests and replies move off them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    pending: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        """The input ends when the parent does, however it dies. The worker then ends too, even in mid-task."""
        try:
            while True:
                pending.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, item = pickle.loads(pending.get())
        pickle.dump(function(item), replies)
        replies.flush()


def _start_processes(count: int) -> "list[subprocess.Popen[bytes]]":
    """Starts `count` workers, or as many as the system allows."""
    command = [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    pipe, nowhere, processes = subprocess.PIPE, subprocess.DEVNULL, []
    # Where Python is embedded in another program, `executable` is that program.
    with contextlib.suppress(OSError):
        for _ in range(count if os.path.basename(command[0] or "").lower().startswith("py") else 0):  # noqa: PTH119
            processes.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment))
    return processes


@lru_cache(maxsize=64)
def _import(code: UserCode) -> tuple[Scope, ...]:
    with using(*(scopes := (Scope(), PROCESS, BUILT_IN))):
        for source in code.modules:
            if source not in plugins.imported:
                plugins.import_tasks(source)
        if code.declared - _declared_by_user():
            plugins.load_entry_points()
        if lacking := code.declared - _declared_by_user():
            raise BridgeError(
                f"the executor's workers lack {', '.join(sorted(lacking))}",
                help="put your rules and classes in a module, and load that with plugins= or `import_tasks`",
            )
    return scopes


def _declared_by_user() -> frozenset[str]:
    """The rules and classes that users have declared in this process."""
    rules = {rule.code for rule in registry.declared.values() if not is_ours(rule.check.__module__)}
    return frozenset(rules | {cls.__name__ for cls in declared_classes() if not is_ours(cls.__module__)})
