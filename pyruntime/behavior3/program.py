"""The compiled code of a tree: when it is worth making, and when an edit outdates it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from pyruntime.behavior3.status import Status

if TYPE_CHECKING:
    from pyruntime.behavior3.nodes import BaseNode
    from pyruntime.behavior3.tick import Tick
    from pyruntime.behavior3.tree import BehaviorTree

Functions = dict["BaseNode", Callable[["Tick"], Status]]
"""What takes the place of the `tick` method of the node at the top of each compiled branch."""

_VISITS_WORTH_A_COMPILE = 1000
"""Compiling a node costs about as much time as it saves in this many visits."""
_LEAST_SIZE = 50
"""Importing the compiler takes about as long as compiling this many nodes."""

_compiled: "WeakValueDictionary[int, Program]" = WeakValueDictionary()


class Program:
    """The compiled functions of one tree, for ticks with no watcher. It starts empty, and so does a copy of it."""

    def __init__(self) -> None:
        self.functions: Functions = {}
        self.forget()

    def forget(self) -> None:
        """Goes back to the nodes' methods, also in a tick that is under way."""
        self.functions.clear()
        self.root: BaseNode | None = None
        """The root that the functions were written for."""
        self.relies_on: set[int] = set()
        """The identities of the nodes that the functions visit, and of their classes."""
        self._visits, self._size = 0, _LEAST_SIZE

    def note_visits(self, tree: "BehaviorTree", visits: int) -> None:
        """Counts the visits of one tick, and compiles the tree once they have added up to the cost of that."""
        self._visits += visits
        if self._visits > self._size * _VISITS_WORTH_A_COMPILE:
            self._size = _LEAST_SIZE + len(tree.nodes())
            if self._visits > self._size * _VISITS_WORTH_A_COMPILE:
                with suppress(RecursionError):  # The caller's stack has no room for the compiler, so the methods go on.
                    tree.compile()

    def compile(self, root: "BaseNode") -> None:
        from pyruntime.behavior3.compiler.writer import Writer

        self.forget()
        self.root, _compiled[id(self)] = root, self
        writer = Writer(root)
        self._source = writer.source  # Tracebacks show it while it is kept.
        for node in writer.nodes:
            object.__setattr__(node, "was_compiled", True)
            self.relies_on.update(map(id, (node, *type(node).__mro__)))
        names = self._source.execute()
        self.functions.update({node: names[name] for node, name in writer.functions.items()})

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, ()


def invalidate(edited: object) -> None:
    """Drops the code that visits a node, or any node of a class."""
    for reference in _compiled.valuerefs():
        if (program := reference()) and id(edited) in program.relies_on:
            program.forget()
