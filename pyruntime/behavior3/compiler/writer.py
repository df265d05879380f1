"""Writes a function for each branch of a tree, with the built-in nodes' own methods written out in place."""

from types import FunctionType
from typing import Any, NamedTuple

from pyruntime.allocation import collector_paused
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.compiler.shortcuts import COUNT_VISIT, POP, shortened
from pyruntime.behavior3.lifecycle import as_status, lifecycle
from pyruntime.behavior3.nodes import BaseNode, Composite
from pyruntime.behavior3.program import invalidate
from pyruntime.behavior3.status import RUNNING, Status
from pyruntime.behavior3.tick import Tick
from pyruntime.running import SHALLOW_DEPTH, statements
from pyruntime.running.inliner import Inliner, Later, Macro, definition_of
from pyruntime.running.source import Source
from pyruntime.running.statements import Statement

_MOST_NODES = 128  # A call clears all the locals of a function, also those of the nodes that it passes by.
_MOST_LEVELS = 12  # Python allows 20 nested loops, and each level takes some 15 frames of the compiler's stack.


class Branch(NamedTuple):
    """A node, and the nodes that its `tick` visits if that can be written out."""

    node: BaseNode
    depth: int
    is_opaque: bool = False
    """Whether all that the code can do is to call `execute`."""
    children: "list[Branch] | None" = None
    size: int = 1
    levels: int = 0


class Writer:
    def __init__(self, root: BaseNode) -> None:
        self.source = Source("A Behavior3 tree. Each function stands for the `tick` method of a node.")
        self.functions: dict[BaseNode, str] = {}
        self.nodes: list[BaseNode] = []
        self._ids: set[str] = set()
        self._tick = Later("tick", Tick, {"node_memory": Later("node_memory")})
        self._openings = 0
        """The number of visits so far that were written in full."""
        self.source.constant(Status, "status type")
        for status in Status:
            self.source.constant(status, status.name)
        with collector_paused():
            self._write_functions([self._survey(root, 0)])

    def _survey(self, node: BaseNode, depth: int) -> Branch:
        """Measures the branch under a node. A repeated id, as in a cycle or a shared node, is left to `execute`."""
        if node.id in self._ids or depth > SHALLOW_DEPTH:
            return Branch(node, depth, is_opaque=True)
        self._ids.add(node.id)
        self.nodes.append(node)
        children = [self._survey(child, depth + 1) for child in node.links]
        is_opaque = not _has_usual_lifecycle(node)
        if not is_opaque and _can_inline(node, "tick") and _can_notice_edits(node):
            size, levels = sum(each.size for each in children), max((each.levels for each in children), default=0)
            if size < _MOST_NODES and levels < _MOST_LEVELS:
                return Branch(node, depth, False, children, size + 1, levels + 1)
        self._write_functions(children)
        return Branch(node, depth, is_opaque)

    def _write_functions(self, branches: list[Branch]) -> None:
        for branch in branches:
            if branch.children:
                self._write_function(branch)

    def _write_function(self, branch: Branch) -> None:
        source, node = self.source, branch.node
        inliner = self._inliner = Inliner(source)
        self._lists: list[list[BaseNode]] = []
        status = inliner.code(self._call(branch, "tick"))
        self.functions[node] = source.name(f"tick {node.name}")
        source.line()
        source.comment(_described(node))
        with source.block(f"def {self.functions[node]}(tick)"):
            if self._lists:
                as_compiled = source.constant(list(map(list, self._lists)), "children as compiled")
                with source.block(f"if {source.constant(self._lists, 'children')} != {as_compiled}"):
                    source.line(f"{source.constant(invalidate)}({self._name(node)})")
                    source.line(f"return {self._name(node)}.tick(tick)")
            source.line("node_memory, open_nodes, visits = tick.node_memory, tick.open_nodes, 0")
            ending = Statement("tick.node_count += visits"), Statement(f"return {status}")
            statements.write([*shortened(inliner.body), *ending], source)

    def _visit(self, branch: Branch, _: Later) -> Any:
        """Stands for `execute`, in a tick that nobody watches."""
        inliner, node = self._inliner, branch.node
        name, hooks = self._name(node), type(node).overridden_hooks()
        inliner.body.append(Statement("", comment=_described(node)))
        if branch.is_opaque:
            self._openings += 1
            return self._call_method(branch, "execute")
        inliner.body.append(COUNT_VISIT)
        start, openings = len(inliner.body), self._openings
        inliner.write(f"open_nodes.append({name})")
        if "enter" in hooks:
            self._call(branch, "enter")
        memory = f"memory{branch.depth}"  # Nodes at one depth share their locals, as fewer locals are faster.
        inliner.write(f"{memory} = node_memory[{self._id(node)}]")
        if "open" in hooks:
            with inliner.block(f"if not {memory}.get('isOpen')"):
                inliner.write(f"{memory}['isOpen'] = True")
                self._call(branch, "open")
        else:
            inliner.write(f"{memory}['isOpen'] = True")
        opened = len(inliner.body)

        status = self._call(branch, "tick")
        if branch.children is None:
            with inliner.block(f"if type({status.code}) is not {inliner.code(Status)}"):
                inliner.write(f"{status.code} = {inliner.code(as_status)}({status.code}, {name})")

        if hooks == ["tick"] and type(status) is Status and status is not RUNNING and openings == self._openings:
            del inliner.body[start:opened]  # Nothing ran that could see it open.
            inliner.write(f"node_memory[{self._id(node)}]['isOpen'] = False")
            return status
        self._openings += 1
        if type(status) is Later:
            with inliner.block(f"if {status.code} is not {inliner.code(RUNNING)}"):
                self._close(branch, memory)
        elif status is not RUNNING:
            self._close(branch, memory)
        if "exit" in hooks:
            self._call(branch, "exit")
        return status

    def _close(self, branch: Branch, memory: str) -> None:
        self._inliner.body += [Statement(f"{memory}['isOpen'] = False"), POP]
        if "close" in type(branch.node).overridden_hooks():
            self._call(branch, "close")

    def _call(self, branch: Branch, hook: str) -> Any:
        node = branch.node
        if branch.children is None or not _can_inline(node, hook):
            return self._call_method(branch, hook)
        children = [
            Later(self._name(child.node), BaseNode, {"execute": Macro(self._visit, child)}) for child in branch.children
        ]
        known = {"id": Later(self._id(node)), "children": children, "child": next(iter(children), None)}
        if isinstance(node, Composite) and hook == "tick":
            self._lists.append(node.children)
            known["goes_on_after"] = getattr(node, "goes_on_after", None)
        return self._inliner.inline(getattr(type(node), hook), Later(self._name(node), type(node), known), self._tick)

    def _call_method(self, branch: Branch, method: str) -> Later:
        call, status = f"{self._name(branch.node)}.{method}(tick)", f"status{branch.depth}"
        self._inliner.write(f"{status} = {call}" if method in ("execute", "tick") else call)
        return Later(status)

    def _name(self, node: BaseNode) -> str:
        return self.source.constant(node, type(node).__name__)

    def _id(self, node: BaseNode) -> str:
        return self.source.constant(node.id, "id")


def _has_usual_lifecycle(node: BaseNode) -> bool:
    execute = type(node).execute
    return getattr(node.execute, "__func__", None) is execute and execute.__module__ == lifecycle.__module__


def _can_inline(node: BaseNode, hook: str) -> bool:
    """Whether a hook can be written out in place. A subclass's cannot, as it may override what the hook uses."""
    method = getattr(type(node), hook)
    return type(node) in BUILT_IN.values() and type(method) is FunctionType and definition_of(method) is not None


def _can_notice_edits(node: BaseNode) -> bool:
    """Whether compiled code can tell that the node's children have changed, by comparing their list with a copy."""
    if not isinstance(node, Composite):
        return True
    return type(node.children) is list and all(type(child).__eq__ is object.__eq__ for child in node.children)


def _described(node: BaseNode) -> str:
    return f"{node.label} ({node.id})"
