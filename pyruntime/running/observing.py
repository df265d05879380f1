"""Lets a tool hear the events of every plan that is made while it listens. This is how coverage is measured."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from weakref import WeakSet

from pyruntime.running.events import Event, Listener
from pyruntime.running.trace import Trace

Sink = Callable[[Iterable[Event]], object]
"""Takes the events of one or more whole steps."""
Observer = Callable[[Any], Sink | None]
"""Takes the model of a new plan. It gives None if that plan is of no interest."""

_BATCH = 3_000

observers: list[Observer] = []
"""A stack: only the last observer hears of new plans."""

_is_suspended = ContextVar("is_suspended", default=False)
_taps: "WeakSet[Tap]" = WeakSet()


def sink_for(model: Any) -> Sink | None:
    return observers[-1](model) if observers and not _is_suspended.get() else None


@contextmanager
def unobserved() -> Iterator[None]:
    """Hides the plans made inside it from coverage, so that a search such as `explore` does not count as a test."""
    token = _is_suspended.set(True)
    try:
        yield
    finally:
        _is_suspended.reset(token)


def flush() -> None:
    """Hands over what the agents that are still alive have done."""
    for tap in list(_taps):
        tap.flush()


class Tap:
    """Takes the place of an agent's listener, and passes every event on to a sink."""

    def __init__(self, sink: Sink, buffer: Trace[Any], listener: Listener | None) -> None:
        self._sink, self._buffer, self._listener, self._step = sink, buffer, listener, 0
        _taps.add(self)

    def __call__(self, kind: str, subject: Any) -> None:
        if self._listener:
            self._listener(kind, subject)

    def hear(self, step: int, event: tuple[str, Any, Any]) -> None:
        if step != self._step and len(self._buffer.emitted) > _BATCH:
            self.flush()
        self._step = step
        self._buffer.emitted += event

    def flush(self) -> None:
        if self._buffer.emitted:
            self._sink(self._buffer.events)
            self._buffer.emitted.clear()

    __del__ = flush
