"""Stands in for any task in a test."""

from collections.abc import Mapping
from typing import Any, Self

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.graph.handlers import Handler
from pyruntime.graph.model import Task
from pyruntime.graph.state import TaskRun
from pyruntime.vars import Cell, ValueType


class Stub(Task, abstract=True):
    """Passes execution on through its first execution output, and answers pulls with what it was given.

    The behaviour is None; a value, for every value output; a function of the `TaskRun`, for every handler; or a mapping
    from port titles to values and functions.
    """

    _behaviour: Any

    @classmethod
    def of(cls, task: Task, behaviour: Any) -> Self:
        if isinstance(behaviour, Mapping):
            titles = [port.title for port in (*task.inputs, *task.outputs) if port]
            for title in behaviour.keys() - titles:
                raise BridgeError(f"the stub for {task.title!r} names no port {title!r}; {did_you_mean(title, titles)}")
        stub = cls()
        stub._behaviour = behaviour
        return stub

    def handler(self, name: str) -> Handler:
        behaviour = self._behaviour.get(name) if isinstance(self._behaviour, Mapping) else self._behaviour
        if callable(behaviour):
            return Handler(name, lambda _, run: behaviour(run))
        outputs = [port for port in self.outputs if port]
        pulled = next((port for port in outputs if port.title == name and port.type != ValueType.NONE), None)
        if pulled:
            # An Int would read as 0 at a Float input, which no one who writes `{"Roll": 4}` means.
            value = float(behaviour) if pulled.type == ValueType.FLOAT and type(behaviour) is int else behaviour
            return Handler(name, lambda _, run: value.value if isinstance(value, Cell) else value)
        onward = [port.title for port in outputs if port.type == ValueType.NONE]

        def pass_on(_: Task, run: TaskRun) -> None:
            if onward:
                run.fire(onward[0])

        return Handler(name, pass_on)
