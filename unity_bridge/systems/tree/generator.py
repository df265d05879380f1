"""Makes random trees."""

from collections.abc import Iterator
from functools import partial

from pyruntime.schema import Serialized
from pyruntime.tree import Composite, IService, Node, Repeat, Task, Tree
from unity_bridge.structure.samples import Cut, Sample
from unity_bridge.systems.vars.generator import LayerGenerator

_COMPOSITE_CHANCES = (1, 1, 0.55, 0.3, 0.15, 0)  # By depth.


class TreeGenerator(LayerGenerator):
    noun, structural, rare = "tree", (Node,), (Task, Composite, IService)

    @staticmethod
    def can_use(cls: type[Serialized]) -> bool:
        return issubclass(cls, (Task, IService))

    def build(self) -> Sample | None:
        self._composites, self._leaves = self.choices(Composite), self.choices(Task, but=(Composite,))
        self._services = self.choices(IService)
        if not self._composites:
            return None
        # Nothing restarts a root that has finished, so most are loops.
        top = Repeat() if Repeat in self.classes and self.chance(0.7) else self.part(self._composites)
        tree = Tree(task=top, values=self.values)
        self._fill(tree.nodes()[0], 1)
        return Sample(tree, {"scenario": self.frames()})

    def _fill(self, node: Node, depth: int) -> None:
        for service in self.services(self._services):
            node.add_service(service)
        if isinstance(node.task, Composite) and not self.fault():
            counts = (1,) * 9 + (2,) if node.task.runs_first_child_only else (1, 2, 2, 3, 3, 4)
            for _ in range(self.random.choice(counts)):
                classes = self._composites if self.chance(_COMPOSITE_CHANCES[depth]) else self._leaves
                self._fill(node.add(None if self.fault() else self.part(classes)), depth + 1)

    @staticmethod
    def shortcuts(model: Tree) -> Iterator[Cut]:
        return (partial(_hoist, model, node, parent) for node, parent in model.parents().items() if parent)

    @staticmethod
    def lay_out(model: Tree) -> None:
        model.lay_out()


def _hoist(tree: Tree, node: Node, parent: Node) -> None:
    """Puts a node in its parent's place."""
    node.parent = parent.parent
    if node.parent:
        node.parent.children[node.parent.children.index(parent)] = node
    else:
        tree.root = node
