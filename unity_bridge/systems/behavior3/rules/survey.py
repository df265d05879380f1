"""What the rules share: a file's nodes, and the links between them."""

from collections.abc import Iterable, Iterator

from pyruntime.behavior3 import COMPOSITE, Behavior3Model, NodeSpec
from unity_bridge.structure import Place, analysis, at_json


@analysis
class Survey:
    def __init__(self, model: Behavior3Model) -> None:
        self.trees = model.as_document().trees
        self.by_tree = {tree: dict(tree.nodes) for tree in self.trees}
        self.nodes = [node for nodes in self.by_tree.values() for node in nodes.values()]
        self.links = {node: node.links for node in self.nodes}
        self.below = {node: self._below(node) for node in self.nodes}
        """The children or the child, or the root of the subtree. None is an unknown id."""
        self.cycles: list[tuple[NodeSpec, NodeSpec]] = []
        """Each link that leads back to a node above it."""
        self._finished: dict[NodeSpec, None] = {}
        self._search(self.by_tree[tree].get(tree.root) for tree in self.trees if tree.root is not None)
        self.connected = list(self._finished)
        """What a root leads to, children before their parents."""
        self._search(self.nodes)

    def _below(self, node: NodeSpec) -> list[NodeSpec | None]:
        if tree := node.subtree:
            return [None if tree.root is None else self.by_tree[tree].get(tree.root)]
        return [self.by_tree[node.tree].get(key) for key in self.links[node]]

    def _search(self, starts: Iterable[NodeSpec | None]) -> None:
        """Depth first, and without recursion, as chains can be long."""
        path: dict[NodeSpec, Iterator[NodeSpec | None]] = {}
        stack: list[NodeSpec] = []
        tops = iter(starts)
        while True:
            ahead = path[stack[-1]] if stack else tops
            if (node := next((far for far in ahead if far and far not in self._finished), None)) is None:
                if not stack:
                    return
                del path[stack[-1]]
                self._finished[stack.pop()] = None
            elif node in path:
                self.cycles.append((stack[-1], node))
            else:
                stack.append(node)
                path[node] = iter(self.below[node])


def at_node(node: NodeSpec, *steps: str | int) -> Place:
    return at_json(*node.at, *steps, node=node.id)


def at_link(node: NodeSpec, index: int) -> Place:
    if node.subtree:
        return at_node(node, "name")
    return at_node(node, "children", index) if node.category == COMPOSITE else at_node(node, "child")


def named(node: NodeSpec) -> str:
    """As in "the Wait 'Rest 5ms'", or just "the Sequence"."""
    kind = "subtree" if node.subtree else node.name
    return f"the {kind}" if node.label == kind else f"the {kind} {node.label!r}"
