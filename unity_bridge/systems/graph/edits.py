"""Edits a graph through its builder."""

from pyruntime.errors import BridgeError
from pyruntime.graph import Graph, Node, Task
from pyruntime.graph.steps import entry_port, exit_port
from pyruntime.schema import Serialized
from unity_bridge.structure.edits import Add, Link, Unlink, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.structure.narration import override
from unity_bridge.systems.graph.description import describe
from unity_bridge.systems.vars.edits import LayerEditor


class Editor(LayerEditor[Graph]):
    def __init__(self, model: Graph) -> None:
        super().__init__(model, describe)

    @override
    def add_element(self, edit: Add, parent: Element) -> Serialized | None:
        if edit.kind != "task" or not parent.canvas:
            return None
        task = self.new_part(edit, Task)
        settings = {field.name: getattr(task, field.name) for field in task.settings()}
        inside = parent.source if parent.kind == "task" else None
        node: Node = self.model.add(type(task), title=edit.label or "Node", at=edit.place, inside=inside, **settings)
        return node.task

    @override
    def link(self, source: Element, target: Element, edit: Link) -> None:
        one, other = _node(source), _node(target)
        output = one.output(edit.output) if edit.output else exit_port(one)
        self.model.link(output, other.input(edit.input) if edit.input else entry_port(other))

    @override
    def unlink(self, source: Element, target: Element, edit: Unlink) -> None:
        outputs = [port for port in source.parts[1:] if edit.output in ("", vars(port)["title"])]
        task = _node(target).task
        inputs = [port for port in (task.inputs if task else ()) if port and edit.input in ("", port.title)]
        linked = [
            port for port in inputs if any(each is port.output or vars(each).get("input") is port for each in outputs)
        ]
        if not linked:
            raise refusal("unlink", source, f", which has no such link to {target.label!r}")
        for port in linked:
            self.model.unlink(port)


def _node(element: Element) -> Node:
    if not isinstance(element.source, Node):
        raise BridgeError(f"the {element.kind} {element.label!r} is not a node")
    return element.source
