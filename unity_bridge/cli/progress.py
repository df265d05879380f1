"""A progress bar on standard error, for a terminal only."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3  # A quicker job shows no bar, and does not pay for importing rich.


@contextlib.contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `report(done, total)`. The bar is wiped at the end."""
    on_terminal, started = sys.stderr.isatty(), time.monotonic()
    bar: Progress | None = None
    with contextlib.ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and on_terminal and time.monotonic() - started > _QUIET_SECONDS:
                bar = stack.enter_context(_new_bar())
                bar.add_task(title, completed=done, total=total)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield report


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
