"""What the runs of a plan execute: at first the tasks' methods, and compiled code once that is worth its cost."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from pyruntime.allocation import collector_paused
from pyruntime.graph.binding import Binder
from pyruntime.graph.graph import Graph
from pyruntime.graph.linking import Wiring, link
from pyruntime.graph.state import GraphRun, VariableDefinition
from pyruntime.running import SHALLOW_DEPTH, allow_deep_recursion
from pyruntime.vars import Cell
from pyruntime.vars.model import SLOTS

if TYPE_CHECKING:
    from pyruntime.graph.compiler.survey import Survey
    from pyruntime.graph.compiler.writer import Writer

Function = Callable[[GraphRun], Cell | None]

_CALLS_WORTH_A_COMPILE = 200
"""Compiling a task takes about as long as calling it this often."""


class LinkedGraph:
    def __init__(self, graph: Graph, binder: Binder) -> None:
        self.name, self.size = graph.name, len(binder.members)
        self.entry = link(binder.members, binder.entry)
        self.variables: list[VariableDefinition] = [
            (value.type, SLOTS.get(value.type, "p_value"), value.value, value.name) for value in graph.values if value
        ]
        self.indexes = {name: index for index, (*_, name) in reversed(list(enumerate(self.variables)))}
        """The index of each variable, by name. Of several with one name, the first wins."""

    @cached_property
    def survey(self) -> "Survey":
        from pyruntime.graph.compiler.survey import Survey

        assert self.entry
        return Survey(self.entry)


class Program:
    """The code of one graph. A plan has one for runs that emit events and one for the rest, which stay fast."""

    def __init__(self, graph: LinkedGraph, *, emits: bool) -> None:
        self.graph, self._emits = graph, emits
        self.functions: dict[Wiring, Function] = {}
        """What takes the place of a handler's method."""
        self.unchecked: Function | None = None
        """A whole start that checks no limit. It is for the runs that may make `most_calls` calls."""
        self.most_calls = 0
        self._calls_until_compiled = _CALLS_WORTH_A_COMPILE * graph.size
        self._is_compiled = self.is_due = False

    @property
    def source(self) -> str:
        return self._writer.source.text if self.graph.entry else "# The graph has no Start node.\n"

    def note_calls(self, calls: int) -> None:
        """Counts the calls of one start towards compiling. Only a later start compiles, as this may be the last."""
        self._calls_until_compiled -= calls
        self.is_due = self._calls_until_compiled < 0 and not self._is_compiled

    def compile_if_possible(self) -> None:
        with suppress(RecursionError):  # The caller's stack has no room for the compiler, so the methods go on.
            self.compile()

    def compile(self) -> None:
        """Compiles the graph once. A run that is under way on another thread may go on in either form."""
        if self._is_compiled or not self.graph.entry:
            return
        self._is_compiled, self.is_due = True, False
        survey, names = self.graph.survey, self._writer.source.execute()
        functions = {wiring: names[name] for wiring, name in self._writer.functions.items()}
        if survey.counts:
            self.functions = functions
            return
        if survey.most_depth > SHALLOW_DEPTH:
            allow_deep_recursion()
        self.most_calls = survey.most_calls
        self.unchecked = functions[survey.entry]

    @cached_property
    def _writer(self) -> "Writer":
        from pyruntime.graph.compiler.writer import Writer

        with collector_paused():
            return Writer(self.graph, emits=self._emits)
