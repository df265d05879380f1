"""Edits a tree through its builder. A node always has a parent, so linking moves it, and there is no unlinking."""

from typing import Any

from pyruntime.schema import Serialized
from pyruntime.tree import Composite, IService, Node, Task, Tree
from unity_bridge.structure.edits import Add, Link, Move
from unity_bridge.structure.elements import Element
from unity_bridge.structure.narration import override
from unity_bridge.systems.tree.description import describe
from unity_bridge.systems.vars.edits import LayerEditor


class Editor(LayerEditor[Tree]):
    def __init__(self, model: Tree) -> None:
        super().__init__(model, describe)

    @override
    def add_element(self, edit: Add, parent: Element) -> Serialized | None:
        if not isinstance(node := self.model.root if parent.kind == "asset" else parent.source, Node):
            return None
        if edit.kind == "task":
            return node.add(self.new_part(edit, Task) if edit.class_name else None, edit.label or "Node")
        return node.add_service(self.new_part(edit, IService)) if edit.kind == "service" else None

    @override
    def link(self, source: Element, target: Element, edit: Link) -> None:
        self.apply(Move(target.id, parent=source.id))

    @override
    def siblings(self, element: Element, parent: Element) -> list[Any] | None:
        if element.kind != "task":
            return super().siblings(element, parent)
        return parent.source.task.nodes if parent.kind == "task" and isinstance(parent.source.task, Composite) else None

    @override
    def move(self, element: Element, parent: Element, index: int | None) -> None:
        super().move(element, parent, index)
        if element.kind == "task":
            element.source.parent = parent.source
