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
    """`handles`, for a value that always pulls each of the task's `operands` once and uses no other port.

    It returns a `Cell`, None, or a number, which goes into the float slot of the task's own cell.
    """
    return lambda method: _mark(Handler(name, method, computed=True), method)


def _mark(handler: Handler, method: MethodT) -> MethodT:
    vars(method).setdefault("handlers", []).append(handler)
    return method


def declared_handlers(cls: type) -> dict[str, Handler]:
    """By C# name. Overriding a marked method in a subclass replaces the handler, with or without the mark.

    An override may use any port, so it is `computed` only if it says so itself.
    """
    return {
        handler.name: handler if getattr(cls, attribute) is member else Handler(handler.name, getattr(cls, attribute))
        for base in reversed(cls.__mro__)
        for attribute, member in vars(base).items()
        if callable(member)
        for handler in getattr(member, "handlers", ())
        if isinstance(handler, Handler)
    }
