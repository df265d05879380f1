"""Stands in for any task in a test."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.graph.handlers import Handler
from pyruntime.graph.model import Output, Task
from pyruntime.graph.state import TaskRun
from pyruntime.running.cues import listed
from pyruntime.schema import Serialized, Vector2, Vector3, kinds
from pyruntime.vars import Cell, ValueType

_KINDS: dict[ValueType, kinds.Kind] = {
    ValueType.BOOL: kinds.BOOL,
    ValueType.INTEGER: kinds.INT,
    ValueType.FLOAT: kinds.FLOAT,
    ValueType.STRING: kinds.STRING,
    ValueType.ARRAY: kinds.Primitive("a list", None, lambda value: isinstance(value, list | tuple), list),
    ValueType.VECTOR2: kinds.Inline(Vector2),
    ValueType.VECTOR3: kinds.Inline(Vector3),
}


def stub_for(original: Serialized, behaviour: Any) -> Serialized | None:
    if not isinstance(original, Task):
        return None
    if isinstance(behaviour, Mapping):
        behaviour = {title: _scripted(each) for title, each in behaviour.items()}
        titles = [port.title for port in (*original.inputs, *original.outputs) if port]
        for title in behaviour.keys() - titles:
            raise BridgeError(f"the stub for {original.title!r} names no port {title!r}; {did_you_mean(title, titles)}")
        for title in behaviour.keys() - {port.title for port in original.value_outputs}:
            if not (behaviour[title] is None or callable(behaviour[title])):
                raise BridgeError(
                    f"the stub for {original.title!r} has a value for {title}, which is not a value output"
                )
    return Stub(_behaviour=behaviour)


class Stub(Task, abstract=True):
    """Passes execution on through its first execution output, and answers pulls with what it was given.

    The behaviour is None; a value, for every value output; a function of the `TaskRun`, for every handler; or a mapping
    from port titles to values and functions.
    """

    _behaviour: Any

    def handler(self, name: str) -> Handler:
        """Only linked ports are asked for, so one value need not fit the outputs that the graph leaves unused."""
        behaviour = self._behaviour.get(name) if isinstance(self._behaviour, Mapping) else self._behaviour
        if pulled := next((port for port in self.value_outputs if port.title == name), None):
            if callable(behaviour):
                return Handler(name, lambda _, run: self._fitted(behaviour(run), pulled))
            if behaviour is None:
                return Handler(name, lambda _, run: self._note_no_value(run, name))
            value = self._fitted(behaviour, pulled)
            return Handler(name, lambda _, run: value.value if isinstance(value, Cell) else value)
        if callable(behaviour):
            return Handler(name, lambda _, run: behaviour(run))
        onward = [port.title for port in self.execution_outputs]

        def pass_on(_: Task, run: TaskRun) -> None:
            if onward:
                run.fire(onward[0])

        return Handler(name, pass_on)

    def _note_no_value(self, run: TaskRun, port: str) -> None:
        note = (
            f"the stub for {self.class_name} gave no value at {port}, so a task that reads it may warn or throw; "
            f"to give one, write --stub {self.class_name}=VALUE"
        )
        if (trace := run.graph.recording) and note not in trace.notes:
            trace.notes.append(note)

    def _fitted(self, value: Any, port: Output) -> Any:
        """The value as the port's type. The tasks downstream would read one of any other type as 0."""
        if value is None or isinstance(value, Cell) or port.type not in _KINDS:
            return value
        if isinstance(value, list) and isinstance(_KINDS[port.type], kinds.Inline):
            value = tuple(value)  # The command line can give a vector only as a JSON list.
        is_whole = port.type == ValueType.INTEGER and isinstance(value, float) and value.is_integer()
        try:
            return _KINDS[port.type].check(int(value) if is_whole else value)
        except BridgeError as error:
            raise BridgeError(
                f"the stub for {self.class_name}.{port.title} is not of the type {port.type.label}: {error.message}",
                help=f'to give each output its own value, write a mapping such as {{"{port.title}": ...}}',
            ) from None


def _scripted(behaviour: Any) -> Any:
    """Makes a handler from `{pull: [inputs], fire: [outputs], give: value}`, since a file holds no functions."""
    if not (isinstance(behaviour, Mapping) and behaviour and behaviour.keys() <= {"pull", "fire", "give"}):
        return behaviour
    return partial(_follow_script, behaviour)


def _follow_script(script: Mapping[str, Any], run: TaskRun) -> Any:
    for title in listed(script.get("pull")):
        run.pull(str(title))
    for title in listed(script.get("fire")):
        run.fire(str(title))
    return script.get("give")
