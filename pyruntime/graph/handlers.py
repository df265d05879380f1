"""The two ways to declare a handler, the method that the C# finds by the title of a port."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

MethodT = TypeVar("MethodT", bound=Callable[..., Any])


class Handler(NamedTuple):
    name: str
    method: Callable[..., Any]
    computed: bool = False


def handles(name: str) -> Callable[[MethodT], MethodT]:
    """Marks `method(self, run: TaskRun)` as the C# method `name`.

    It may return a `Cell`, a plain value, which goes into the task's own cell, or None.
    """
    return lambda method: _mark(Handler(name, method), method)


def computes(name: str) -> Callable[[MethodT], MethodT]:
    """The fast form of `handles`, for a value that always pulls each of the task's `operands` once and fires nothing.

    `method(self, slot, *pulls)` is called once for a plan and returns a function of the `GraphRun`. That function gets
    an operand by calling its pull with the run, and may keep a cell in `run.cells[slot]`.
    """
    return lambda method: _mark(Handler(name, method, computed=True), method)


def _mark(handler: Handler, method: MethodT) -> MethodT:
    vars(method).setdefault("handlers", []).append(handler)
    return method


def declared_handlers(cls: type) -> dict[str, Handler]:
    """By C# name. Overriding a marked method in a subclass replaces the handler, with or without the mark."""
    return {
        handler.name: handler._replace(method=getattr(cls, attribute))
        for base in reversed(cls.__mro__)
        for attribute, member in vars(base).items()
        if callable(member)
        for handler in getattr(member, "handlers", ())
        if isinstance(handler, Handler)
    }
