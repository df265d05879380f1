"""Edits a tree through its builder. A node always has a parent, so linking moves it, and there is no unlinking."""

from collections.abc import Iterator
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import Serialized
from pyruntime.tree import Composite, IService, Node, Task, Tree
from unity_bridge.structure.edits import Add, Addition, Link, Move, Setting
from unity_bridge.structure.elements import Element
from unity_bridge.systems.vars.edits import LayerEditor


class Editor(LayerEditor[Tree]):
    def part_additions(self, parent: Element) -> Iterator[Addition]:
        if isinstance(node := self.model.root if parent.kind == "asset" else parent.source, Node):
            if isinstance(node.task, Composite):
                yield from self.class_additions("task", parent, Task)
            if parent.kind == "task":
                yield from self.class_additions("service", parent, IService)

    def add_element(self, edit: Add, parent: Element) -> Serialized | None:
        if not isinstance(node := self.model.root if parent.kind == "asset" else parent.source, Node):
            return None
        if edit.kind == "task":
            return node.add(self.new_part(edit, Task) if edit.class_name else None, edit.label or "Node")
        return node.add_service(self.new_part(edit, IService)) if edit.kind == "service" else None

    def replace_part(self, element: Element, class_name: str) -> None:
        """Unlike in the tree window, the children stay."""
        node, task = element.source, self.class_named(class_name, Task)()
        if children := node.children:
            if not isinstance(task, Composite):
                raise BridgeError(f"a {class_name} cannot have children", help="move or remove them first")
            task.nodes, node.task.nodes = children, []
        node.set_task(task)

    def settings(self, element: Element) -> Iterator[Setting]:
        if element.kind == "task":
            yield self.class_setting(element, Task)
        yield from super().settings(element)

    def link(self, source: Element, target: Element, edit: Link) -> None:
        self.apply(Move(target.id, parent=source.id))

    def siblings(self, element: Element, parent: Element) -> list[Any] | None:
        if element.kind != "task":
            return super().siblings(element, parent)
        return parent.source.task.nodes if parent.kind == "task" and isinstance(parent.source.task, Composite) else None

    def move(self, element: Element, parent: Element, index: int | None) -> None:
        super().move(element, parent, index)
        if element.kind == "task":
            element.source.parent = parent.source
