"""The compiled form of a state machine's nodes and transitions, which every instance shares."""

from typing import Any, NamedTuple

from pyruntime.dotnet import NullReferenceException, StackOverflowException
from pyruntime.errors import LimitError
from pyruntime.hfsm.model import Node, Transition
from pyruntime.hfsm.paths import path_of
from pyruntime.hfsm.states import IService
from pyruntime.running import MAX_DEPTH
from pyruntime.vars.conditions import Test, compile_conditions
from pyruntime.vars.nodes import shapes_under
from pyruntime.vars.services import period_of
from pyruntime.vars.variables import VariableTable

MAX_NODES = 1_000_000


class CompiledTransition(NamedTuple):
    """A transition, bound to its siblings. With no `target` it empties the group."""

    transition: Transition
    source: "CompiledNode"
    target: "CompiledNode | None"
    test: Test
    threshold: float | None
    """An exit time below 1: from this ratio on, the transition no longer waits for its node to finish."""

    @property
    def file_id(self) -> int | None:
        return self.transition.file_id

    @property
    def element_id(self) -> str:
        return self.transition.element_id

    def __reduce__(self) -> tuple[Any, ...]:
        """A trace is pickled without the compiled tests, which are closures."""
        return CompiledTransition, (*self[:3], None, self.threshold)

    def waits_at(self, ratio: float) -> bool:
        return self.transition.has_exit_time and not (self.threshold is not None and ratio >= self.threshold)

    def __repr__(self) -> str:
        return f"{self.source.path} -> {self.target.label if self.target else '(nothing)'}"


Pass = tuple[tuple[Test, float | None, CompiledTransition], ...]
"""The edges that a pass may pick, in the order in which the first true one wins."""


class CompiledNode:
    """A node where a group lists it. A node that is listed twice is compiled twice, each with its own run state."""

    def __init__(self, node: Node, parent: "CompiledNode | None", index: int) -> None:
        self.node, self.parent, self.index = node, parent, index
        self.depth: int = parent.depth + 1 if parent else 1
        self.file_id, self.label, self.state = node.file_id, node.label, node.state
        self.is_group = node.is_group
        self.services = tuple(_with_period(service, node) for service in node.services)
        self.raises_changed = bool(node.state and node.parent and not node.is_group)
        self.children: dict[int, CompiledNode] = {}
        """By their index in the group's list, in which a null entry keeps its place."""
        self.edges: tuple[CompiledTransition, ...] = ()
        self.immediate: Pass = ()
        self.on_finish: Pass = ()
        self.default: CompiledNode | None = None
        self.any: CompiledNode | None = None
        self.exit: CompiledNode | None = None

    @property
    def element_id(self) -> str:
        return self.node.element_id

    @property
    def path(self) -> str:
        return path_of(self, lambda node: node.parent)

    @property
    def is_any(self) -> bool:
        return self.parent is not None and self.parent.any is self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"immediate": (), "on_finish": ()}

    def __repr__(self) -> str:
        return f"<{self.path}>"


def compile_nodes(root: Node | None, table: VariableTable) -> list[CompiledNode]:
    """Compiles the nodes in pre-order, from the root. Raises what the C# throws while it builds."""
    if root is None or not root.is_group:
        raise NullReferenceException("the root is not a group" if root else "the layer has no root")
    check_size(root)
    nodes: list[CompiledNode] = []
    pending: list[tuple[Node, CompiledNode | None, int]] = [(root, None, 0)]
    while pending:
        node, parent, position = pending.pop()
        nodes.append(compiled := CompiledNode(node, parent, len(nodes)))
        if parent:
            parent.children[position] = compiled
        if node.is_group:
            pending += reversed([(child, compiled, at) for at, child in enumerate(node.group().nodes) if child])
    for group in nodes:
        if group.children:
            _bind(group, table)
    return nodes


def check_size(root: Node) -> None:
    """Refuses a machine that is too large to build. Shared groups multiply, and one inside itself never ends.

    The exception for a cycle also holds the group that closes it, and the one that it lists.
    """
    size, height, _ = shapes_under(root, lambda node: reversed(node.children))[root]
    if height > MAX_DEPTH:
        raise StackOverflowException(f"groups are nested deeper than {MAX_DEPTH:,} levels")
    if size > MAX_NODES:
        raise LimitError(
            f"the machine has more than the limit of {MAX_NODES:,} nodes",
            help="look for groups that are listed more than once, as each listing counts",
        )


def _with_period(service: IService | None, node: Node) -> tuple[IService, float]:
    if service is None:
        raise NullReferenceException(f"{node.label!r} has a null service")
    return service, period_of(service.ticks_per_second)


def _bind(group: CompiledNode, table: VariableTable) -> None:
    state, children = group.node.group(), group.children
    group.default = children.get(state.default_node_index)
    group.any = children.get(state.any_node_index)
    group.exit = children.get(state.exit_node_index)
    siblings: dict[Node | None, CompiledNode] = {child.node: child for child in reversed(children.values())}
    for child in children.values():
        child.edges = tuple(_edge(transition, child, siblings, table) for transition in child.node.transitions)
        ranked = _ranked(child.edges, table)
        child.immediate = tuple(entry for entry in ranked if not entry[2].waits_at(1.0))
        child.on_finish = tuple(entry for entry in ranked if entry[2].transition.has_exit_time)


def _edge(
    transition: Transition | None, source: CompiledNode, siblings: dict[Node | None, CompiledNode], table: VariableTable
) -> CompiledTransition:
    if transition is None:
        raise NullReferenceException(f"{source.label!r} has a null transition")
    try:
        test = compile_conditions(transition.conditions, table)
    except NullReferenceException as thrown:
        raise NullReferenceException(f"{thrown}, in a transition from {source.label!r}") from None
    early = transition.has_exit_time and transition.exit_time < 1
    return CompiledTransition(
        transition, source, siblings.get(transition.node), test, transition.exit_time if early else None
    )


def _ranked(edges: tuple[CompiledTransition, ...], table: VariableTable) -> Pass:
    """The transitions in the order in which to test them, so that the first true one wins.

    The C# tests them all and takes the heaviest. That differs only if a test throws, so those that can come first.
    """
    throwing = [(_for_its_throw(edge.test), edge.threshold, edge) for edge in edges if _can_throw(edge, table)]
    winners = sorted((edge for edge in edges if edge.transition.weight > 0), key=lambda edge: -edge.transition.weight)
    return (*throwing, *((edge.test, edge.threshold, edge) for edge in winners))


def _can_throw(edge: CompiledTransition, table: VariableTable) -> bool:
    return any(entry and entry.value and entry.value.name not in table.types for entry in edge.transition.conditions)


def _for_its_throw(test: Test) -> Test:
    return lambda slots: test(slots) and False
