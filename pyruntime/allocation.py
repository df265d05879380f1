"""Speeds up the building of many objects at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

new_tuple = tuple.__new__
"""`new_tuple(cls, fields)` makes a NamedTuple in half the time of `cls(*fields)`. It fills in no defaults."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turns the garbage collector off, as it would walk a growing structure again and again. Also a decorator."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
