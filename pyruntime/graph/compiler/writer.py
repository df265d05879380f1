"""Writes a function for Start, and one for each other built-in handler that is not written where it is called."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pyruntime import dotnet
from pyruntime.graph.linking import Link, Wiring
from pyruntime.graph.state import CELL_STATE, GraphRun, TaskRun
from pyruntime.running import statements
from pyruntime.running.inliner import Inliner, Later, Macro, NeverReturnsError
from pyruntime.running.source import Source
from pyruntime.running.statements import Statement
from pyruntime.vars import Cell, ValueType
from pyruntime.vars.model import SLOTS

if TYPE_CHECKING:
    from pyruntime.graph.program import LinkedGraph

# Python allows 20 nested loops, and writing a handler in place takes some 15 frames of its stack. A chain is cut at a
# step where possible, since a cut inside a formula needs a real cell.
_MOST_NESTING = 16
_MOST_LEVELS = {"sync": 12, "pull": 24}


class Float32(float):
    """The kind of a number that is rounded already."""


_SLOT_KINDS = {"b_value": bool, "i_value": int, "f_value": Float32}


class GraphInliner(Inliner):
    per_run = (Cell,)

    def rounded(self, number: Any) -> Any:
        if type(number) is not Later:
            return dotnet.float32(number)
        if number.kind is Float32:
            return number
        self.preamble["float32"] = "run.rounder"
        self.write(f"float32[0] = {number.code}")
        return self.local("float32[0]", Float32, hint="number")

    def _call(self, function: Any, arguments: list[Any]) -> Any:
        if function is dotnet.float32 and type(arguments[0]) is Later:
            return self.rounded(*arguments)
        return super()._call(function, arguments)


class Writer:
    def __init__(self, graph: "LinkedGraph", *, emits: bool) -> None:
        self.source = Source(f"The graph {graph.name!r}")
        self.functions: dict[Wiring, str] = {}
        """The name of each handler's function. It takes the `GraphRun`, and gives a cell or None."""
        self._graph, self._survey, self._emits = graph, graph.survey, emits
        self._run = Later(
            "run", GraphRun, {"emit": Macro(self._emit) if emits else None, "follow": Macro(self._follow)}
        )
        self._run.known |= {name: Later(f"run.{name}") for name in ("cells", "host", "log", "memories", "random")}
        self._variable_names = {name: self.source.name(name) for name in graph.indexes}
        self._unwritten: list[Wiring] = []
        built_in = self._survey.built_in
        called_by_users = [link.target for wiring in built_in if not built_in[wiring] for link in wiring.links]
        for wiring in filter(built_in.get, (self._survey.entry, *reversed(called_by_users))):
            self._function_for(wiring)
        for wiring in self._unwritten:
            self._write_function(wiring)

    def _function_for(self, wiring: Wiring) -> str:
        if wiring not in self.functions:
            self.functions[wiring] = self.source.name(wiring.task.class_name)
            self._unwritten.append(wiring)
        return self.functions[wiring]

    def _write_function(self, wiring: Wiring) -> None:
        inliner = self._inliner = GraphInliner(self.source)
        self._level = 0
        with suppress(NeverReturnsError):
            if (cell := self._handle(wiring, is_private=False)) is not None:
                inliner.write(f"return {inliner.code(cell)}")
        self.source.line()
        self.source.comment(repr(wiring))
        with self.source.block(f"def {self.functions[wiring]}(run)"):
            for name, code in inliner.preamble.items():
                self.source.line(f"{name} = {code}")
            statements.write(inliner.body, self.source)

    def _follow(self, link: Link) -> Any:
        """Stands for `GraphRun.follow`."""
        inliner, survey, target = self._inliner, self._survey, link.target
        if link.kind == "sync":
            inliner.body.append(Statement("", comment=repr(target)))
        if not survey.built_in[target]:
            name = self.source.constant(link, f"to {target.task.class_name}")
            return inliner.local(f"run.follow({name})", hint="cell", is_pure=False)
        if counts := survey.counts and link.calls:
            inliner.write(f"run.descend({link.calls}, {link.depth})")
        if self._emits:
            self._emit(link.start or link.make_start_event())
        cell = self._enter(link)
        if self._emits:
            self._emit(("end", target.subject, self._content(cell) if link.kind == "pull" else None))
        if counts:
            inliner.write(f"run.depth -= {link.depth}")
        return cell

    def _enter(self, link: Link) -> Any:
        """Writes the handler at the far end in place, or else a call of its function."""
        target = link.target
        has_room = self._level < _MOST_LEVELS[link.kind] and self._inliner.nesting < _MOST_NESTING
        if target.links and not (has_room and self._survey.has_one_caller(target)):
            return self._inliner.local(f"{self._function_for(target)}(run)", hint="cell", is_pure=False)
        self._level += 1
        try:
            return self._handle(target, is_private=target.slot in self._survey.private_slots)
        finally:
            self._level -= 1

    def _handle(self, wiring: Wiring, *, is_private: bool) -> Any:
        """Writes a handler's body, and gives its cell."""
        inliner = self._inliner
        known = {"graph": self._run, "_wiring": wiring, "variable": Macro(self._variable)}
        if is_private:
            known["constant"] = Macro(Cell.of)
        result = inliner.inline(wiring.method, wiring.task, Later("", TaskRun, known))
        returns = wiring.method.__annotations__["return"]
        if returns not in (float, bool, int | float):
            return result
        if not is_private:
            owner = self.source.constant(wiring, wiring.task.class_name)
            return inliner.local(f"run.result({owner}, {inliner.code(result)})", Cell, hint="cell", is_pure=False)
        slots = {slot: getattr(Cell, slot) for slot in CELL_STATE}
        if returns is bool:
            return Later("", Cell, slots | {"type": ValueType.BOOL, "b_value": result})
        return Later("", Cell, slots | {"type": ValueType.FLOAT, "f_value": inliner.rounded(result)})

    def _variable(self, name: str) -> Later | None:
        """Stands for `TaskRun.variable`."""
        if (index := self._graph.indexes.get(name)) is None:
            return None
        local, value_type = self._variable_names[name], self._graph.variables[index][0]
        self._inliner.preamble[local] = f"run.values[{index}]"
        return Later(local, Cell, {"type": value_type}, _SLOT_KINDS) if self._survey.is_closed else Later(local, Cell)

    def _emit(self, event: tuple[str, Any, Any]) -> None:
        """Stands for `GraphRun.emit`."""
        self._inliner.preamble["emit"] = "run.emit"
        self._inliner.write(f"emit({self._inliner.code(event)})")

    def _content(self, cell: Any) -> Any:
        """Stands for `Cell.content`, which gives each event its own copy of what is not a plain value."""
        if cell is None:
            return None
        value_type = cell.known.get("type") if type(cell) is Later else cell.type
        if value_type in SLOTS:
            return value_type, self._inliner.attribute(cell, "value")
        return self._inliner.local("{0} and {0}.content()".format(self._inliner.code(cell)))
