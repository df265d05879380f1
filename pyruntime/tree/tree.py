"""The main object of a tree asset."""

from typing import Any, ClassVar

from pyruntime.errors import BridgeError
from pyruntime.schema.engine import suggested_rect
from pyruntime.tree.model import Composite, IService, Node, Task
from pyruntime.trees import parents_from, tree_grid
from pyruntime.vars.authoring import AuthoredLayer
from pyruntime.vars.builders import only_match


class Tree(AuthoredLayer, guid="d8e14b40bb9b53d4884db63a1ca977b9", csharp="Behaviours.BT.Tree"):
    system: ClassVar[str] = "tree"

    root: Node | None

    def __init__(
        self, name: str = "", task: Task | type[Task] | None = None, title: str = "Node", **values: Any
    ) -> None:
        """A tree with a root node.

        Args:
            name: The asset's name.
            task: The root's task, or its class. As in the editor, the default is a plain `Composite`.
            title: The root's title.
            **values: The asset's serialized fields.
        """
        super().__init__(name, **values)
        if "root" not in values:
            root = self.root = Node(tree=self, title=title)
            root.set_task(task or Composite())

    def parents(self) -> dict[Node, Node | None]:
        """Each node, once and in pre-order, with the first node that lists it. The saved `parent` can be stale."""
        return parents_from(self.root, lambda node: node.children)

    def nodes(self) -> list[Node]:
        """Every node, in pre-order."""
        return list(self.parents())

    def node(self, label: str) -> Node:
        """The one node whose `label` this is: its title or, if it is untitled, the class of its task."""
        nodes = self.nodes()
        return only_match(label, [node for node in nodes if node.label == label], (node.label for node in nodes))

    def remove(self, part: Node | IService) -> None:
        """Removes `part`, a node or a service, with all that it owns. Unlike the editor, it leaves no orphans."""
        if part is self.root or not isinstance(part, Node | IService) or part not in self.owned_objects():
            raise BridgeError(f"{part!r} is not a service or a node below this tree's root", path=self.path)
        for node in self.nodes():
            node.children[:] = [child for child in node.children if child is not part]
            node.services = [service for service in node.services if service is not part]
        self.discard(part)

    def lay_out(self) -> None:
        """Gives each leaf a column and centres each parent, on the grid that the tree window uses."""
        for node, (lane, depth) in tree_grid(self.nodes(), lambda node: filter(None, node.children)).items():
            node.rect = suggested_rect(lane * 215, depth * 120, 200, 70)
