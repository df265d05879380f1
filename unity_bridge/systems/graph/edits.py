"""Edits a graph through its builder."""

from collections.abc import Collection, Iterator
from itertools import product

from pyruntime.errors import BridgeError
from pyruntime.graph import Graph, Input, Node, Output, Task
from pyruntime.graph.canvas import ports_of
from pyruntime.graph.model import PortT
from pyruntime.graph.steps import entry_port, exit_port
from pyruntime.schema import Serialized
from unity_bridge.structure.edits import Add, Addition, Link, Unlink, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.systems.vars.edits import LayerEditor


class Editor(LayerEditor[Graph]):
    def part_additions(self, parent: Element) -> Iterator[Addition]:
        if parent.canvas:
            yield from self.class_additions("task", parent, Task)

    def add_element(self, edit: Add, parent: Element) -> Serialized | None:
        if edit.kind != "task" or not parent.canvas:
            return None
        task = self.new_part(edit, Task)
        settings = {field.name: getattr(task, field.name) for field in task.settings()}
        clashing = {name: settings.pop(name) for name in ("at", "inside") if name in settings}  # Options of `add`.
        inside = parent.source if parent.kind == "task" else None
        node: Node = self.model.add(type(task), title=edit.label or "Node", at=edit.place, inside=inside, **settings)
        for name, value in clashing.items():
            setattr(node.task, name, value)
        return node.task

    def link(self, source: Element, target: Element, edit: Link) -> None:
        """If only one port is named, the other is the first that the builder takes."""
        one, other = _node(source), _node(target)
        outputs = [one.output(edit.output)] if edit.output else _ports(one, Output) if edit.input else [exit_port(one)]
        inputs = (
            [other.input(edit.input)] if edit.input else _ports(other, Input) if edit.output else [entry_port(other)]
        )
        refusals = []
        for output, port in sorted(
            product(outputs, inputs), key=lambda ends: ends[0].is_execution != ends[1].is_execution
        ):
            try:
                self.model.link(output, port)
                return
            except BridgeError as error:
                refusals.append(error)
        lack = f"{target.label!r} has no input" if outputs else f"{source.label!r} has no output"
        raise refusals[0] if refusals else BridgeError(lack)

    def draw_link(self, edit: Link) -> None:
        """A wire replaces the one on an input or on an execution output, as each of those holds only one."""
        if edit.input:
            self.model.unlink(_node(self.element(edit.target)).input(edit.input))
        if edit.output and (output := _node(self.element(edit.source)).output(edit.output)).is_execution:
            self.model.unlink(output)
        self.apply(edit)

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

    def detach(self, copies: Collection[Serialized]) -> None:
        """A link is saved at both its ends, so those that leave the copies are cut."""
        for port in copies:
            if isinstance(port, Input) and port.output not in copies:
                port.output = None
            elif isinstance(port, Output):
                port.input = port.input if port.input in copies else None
                port.inputs = [far for far in port.inputs if far in copies]


def _ports(node: Node, side: type[PortT]) -> list[PortT]:
    return [port for port in ports_of(node.task) if isinstance(port, side)]


def _node(element: Element) -> Node:
    if not isinstance(element.source, Node):
        raise BridgeError(f"the {element.kind} {element.label!r} is not a node")
    return element.source
