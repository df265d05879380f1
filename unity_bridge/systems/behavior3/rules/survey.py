"""What the rules share: a file's nodes, and the links between them."""

from collections.abc import Container, Iterator

from pyruntime.behavior3 import COMPOSITE, Behavior3Model, NodeSpec, TreeSpec
from pyruntime.vars.nodes import depth_first
from unity_bridge.structure.rules import Place, analysis, at_json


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
        depth_first(filter(None, map(self._root_of, self.trees)), self._visit, self._finished)
        self.connected = list(self._finished)
        """What a root leads to, children before their parents."""
        depth_first(self.nodes, self._visit, self._finished)

    def _root_of(self, tree: TreeSpec) -> NodeSpec | None:
        return None if tree.root is None else self.by_tree[tree].get(tree.root)

    def _below(self, node: NodeSpec) -> list[NodeSpec | None]:
        if tree := node.subtree:
            return [self._root_of(tree)]
        return [self.by_tree[node.tree].get(key) for key in self.links[node]]

    def _visit(self, node: NodeSpec, path: Container[NodeSpec]) -> Iterator[NodeSpec]:
        for far in filter(None, self.below[node]):
            if far in path:
                self.cycles.append((node, far))
            yield far
        self._finished[node] = None


def at_node(node: NodeSpec, *steps: str | int) -> Place:
    return at_json(*node.at, *steps, node=node.id)


def at_link(node: NodeSpec, index: int) -> Place:
    if node.subtree:
        return at_node(node, "name")
    return at_node(node, "children", index) if node.category == COMPOSITE else at_node(node, "child")


def named(node: NodeSpec) -> str:
    """Names a node, as in "the Wait 'Rest 5ms'", or just "the Sequence"."""
    kind = "subtree" if node.subtree else node.name
    return f"the {kind}" if node.label == kind else f"the {kind} {node.label!r}"
