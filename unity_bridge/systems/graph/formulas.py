"""Describes a graph's tasks and the values that they pull: `Set hp = hp - 12.5 * 2`."""

import re
from functools import cache
from string import Formatter
from typing import NamedTuple

from pyruntime.graph import Output, Task
from pyruntime.vars import ValueType
from unity_bridge.structure.wording import literal, short_settings

_DANGLING = re.compile(r"( = | on | in | over |[ (])$")
_LONGEST_INLINE = 72  # A longer value gets a name, so chains and diamonds cannot make the text explode.


class FormulaText(NamedTuple):
    text: str
    precedence: int = 0


ELIDED = FormulaText("(...)")


class Formulas:
    def __init__(self, *, elide: bool = False) -> None:
        """With `elide`, a long value is not named but left out, and so is every value that holds one."""
        self._elide = elide
        self.definitions: list[str] = []
        self.mentioned: set[Task] = set()
        self._phrases: dict[Output, FormulaText] = {}

    def step(self, task: Task) -> str:
        self._word_all([source for source in _sources(task, task.as_step).values() if source])
        return self._fill(task, task.as_step, 0)

    def opening(self, task: Task) -> str:
        """`Log`, or `Set hp`: a step's words up to its first input."""
        template = task.as_step
        for name in _sources(task, template):
            template = template.partition(f"{{{name}}}")[0]
        return _DANGLING.sub("", self._fill(task, template, 0)) if template else task.class_name

    def definition(self, task: Task) -> str:
        """The value that a task gives, however long."""
        self._word_all([source for source in _sources(task, task.as_value).values() if source])
        return self._fill(task, task.as_value, task.precedence)

    def value(self, output: Output) -> str:
        self._word_all([output])
        return self._phrases[output].text

    def _word_all(self, stack: list[Output]) -> None:
        """Describes these outputs, operands first. It does not recurse, as chains can be long."""
        opened: set[Output] = set()
        while stack:
            output = stack[-1]
            if output in self._phrases:
                stack.pop()
            elif output in opened or output.task is None:
                self._phrases[output] = self._word(output)
            else:
                opened.add(output)
                sources = _sources(output.task, output.task.as_value).values()
                stack += [source for source in sources if source and source not in opened]

    def _word(self, output: Output) -> FormulaText:
        task = output.task
        if task is None:
            return FormulaText("(missing task)")
        if task.is_step and not task.as_value:
            return FormulaText(f"{_title(task)}.{output.title}")  # Its settings are told where it runs.
        text = self._fill(task, task.as_value, task.precedence)
        if output.is_execution or (len(task.value_outputs) > 1 and not task.as_value):
            text += f".{output.title}"
        sources = _sources(task, task.as_value).values()
        holds_elided = self._elide and any(self._operand(source) is ELIDED for source in sources)
        if not holds_elided and (len(text) <= _LONGEST_INLINE or not sources):
            return FormulaText(text, task.precedence)
        if self._elide:
            return ELIDED
        self.definitions.append(f"${len(self.definitions) + 1} = {text}")
        return FormulaText(f"${len(self.definitions)}")

    def _fill(self, task: Task, template: str, precedence: int) -> str:
        self.mentioned.add(task)
        sources = _sources(task, template)
        if not template:
            arguments = [f"{name}={text}" for name, text in _settings(task)]
            arguments += [f"{title}={self._operand(source).text}" for title, source in sources.items() if source]
            return f"{_title(task)}({', '.join(arguments)})" if arguments else _title(task)
        text, is_first = "", True
        for before, name, _, conversion in _parsed(template):
            text += before
            if name in sources:
                operand = self._operand(sources[name])
                if _takes_integer_for_float(task, name):
                    operand = FormulaText(f"Integer({operand.text})")
                # Float arithmetic is not associative, so on the right even an equal precedence needs brackets.
                binds_looser = 0 < operand.precedence < precedence + (not is_first)
                text += f"({operand.text})" if binds_looser else operand.text
                is_first = False
            elif name:
                text += str(getattr(task, name)) if conversion else literal(getattr(task, name))
        return text

    def _operand(self, source: Output | None) -> FormulaText:
        return FormulaText("(unlinked)") if source is None else self._phrases.get(source, FormulaText("(cycle)"))


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


def _takes_integer_for_float(task: Task, title: str) -> bool:
    """Such an input reads 0, so an Integer 2 must not be worded as a Float 2 is."""
    linked = ((port.output.type, port.type) for port in task.inputs if port and port.output and port.title == title)
    return (ValueType.INTEGER, ValueType.FLOAT) in linked


def _title(task: Task) -> str:
    return (task.script.short_name if task.unknown else "") or task.title or task.default_title


def _settings(task: Task) -> list[tuple[str, str]]:
    """The task's own fields. Those of a script without a Python class are known only as text."""
    names = {field.key: field.name for field in task.settings() if not task.unknown}
    return [
        (names.get(key, key), text if text.isprintable() else literal(text))
        for key, text in short_settings(task).items()
    ]


def _sources(task: Task, template: str) -> dict[str, Output | None]:
    """Returns the output linked to each value input that the template names, or to all if there is no template."""
    linked = {port.title: port.output for port in sorted(task.value_inputs, key=lambda port: port.output is not None)}
    if not template:
        return linked
    names = [name for _, name, _, _ in _parsed(template) if name and not hasattr(task, name)]
    return {name: linked.get(name) for name in names}
