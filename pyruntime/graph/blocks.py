"""A group's nodes in reading order: each step, with the nodes that work out its values."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pyruntime.graph.canvas import children, groups_under
from pyruntime.graph.model import Node
from pyruntime.graph.tasks import Start

_LONGEST_PREFIX = 250  # Past that a group goes by its number, or the places would grow with the square of the depth.


class Block(NamedTuple):
    head: Node
    previous: Node | None
    """The step that leads here, if any does."""
    operands: list[Node]
    """Each comes after its own operands. One that several heads share is in the first one's block."""


class Blocks:
    def __init__(self, nodes: list[Node]) -> None:
        by_task = {node.task: node for node in nodes if node.task}
        self.sources: dict[Node, list[Node]] = {node: [] for node in nodes}
        self.successors: dict[Node, list[Node]] = {node: [] for node in nodes}
        for task, node in by_task.items():
            pulled = (port.output for port in task.value_inputs)
            self.sources[node] = [by_task[far.task] for far in pulled if far and far.task in by_task]
            self.successors[node] = [by_task[far] for _, far in task.successors if far in by_task]
        self._steps = {node for task, node in by_task.items() if task.is_step or isinstance(task, Start)}

    def __iter__(self) -> Iterator[Block]:
        following = {far for successors in self.successors.values() for far in successors}
        following.update(far for sources in self.sources.values() for far in sources if far not in self._steps)
        seen: set[Node] = set()
        # Start first, then the heads of loose pieces. Whatever is left after those is in a cycle.
        rank = {
            node: (node in following, not isinstance(node.task, Start), node not in self._steps)
            for node in self.sources
        }
        for root in sorted(rank, key=rank.__getitem__):
            pending: list[tuple[Node, Node | None]] = [(root, None)]
            while pending:
                head, previous = pending.pop()
                if head not in seen:
                    seen.add(head)
                    yield Block(head, previous, self._operands(head, seen))
                    pending += [(far, head) for far in reversed(self.successors[head])]

    def _operands(self, head: Node, seen: set[Node]) -> list[Node]:
        done: list[Node] = []
        stack = [(head, iter(self.sources[head]))]
        while stack:
            source = next((far for far in stack[-1][1] if far not in seen and far not in self._steps), None)
            if source:
                seen.add(source)
                stack.append((source, iter(self.sources[source])))
            else:
                done.append(stack.pop()[0])
        return done[:-1]

    def anchors(self) -> dict[Node, int | None]:
        """The fileID of the last saved step at or before each node. It tells apart what two people add to one file."""
        anchors: dict[Node, int | None] = {}
        for head, previous, operands in self:
            anchors |= dict.fromkeys([head, *operands], head.file_id or (anchors[previous] if previous else None))
        return anchors

    def places(self) -> dict[Node, str]:
        """A name for each node, such as `VarFloat hp(Sub) < Sub(Var hp, Mul)`. Constants' values are no part of it."""
        counts: Counter[str] = Counter()
        labels = {node: _label(node) for node in self.sources}

        def name(node: Node, prefix: str) -> str:
            sources = ", ".join([labels[source] for source in self.sources[node]])
            text = f"{prefix}{labels[node]}({sources})" if sources else prefix + labels[node]
            counts[text] += 1
            return text if counts[text] == 1 else f"{text} #{counts[text]}"

        places = {}
        for head, _, operands in self:
            places[head] = name(head, "")
            places.update({operand: name(operand, f"{places[head]} < ") for operand in operands})
        return places


def places_under(root: Node | None) -> dict[Node, str]:
    """The place of every node, in the order of the file's lists. A nested node's starts with its group's."""
    places: dict[Node, str] = {}
    for number, group in enumerate(groups_under(root)):
        nodes, prefix = children(group), f"{places[group]} / " if group in places else ""
        if len(prefix) > _LONGEST_PREFIX:
            prefix = f"Group {number} / "
        within = Blocks(nodes).places()
        places.update({node: prefix + within[node] for node in nodes})
    return places


def _label(node: Node) -> str:
    return f"{node.task.class_name} {node.task.identity()}".rstrip() if node.task else "Node"
