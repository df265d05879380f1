"""What the Graph Window does. Every edit is checked first, so one that fails changes nothing."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, cast

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.graph import tasks
from pyruntime.graph.blocks import Blocks, places_under
from pyruntime.graph.canvas import Canvas, as_link, children, groups_under, nodes_under, port_name, ports_of
from pyruntime.graph.expressions import Expression, Formula, Variable, Wire, carried_type, fits, split_settings
from pyruntime.graph.layout import START, Layout, is_floating, size_for
from pyruntime.graph.model import In, Input, Node, Out, Output, Port, Task
from pyruntime.schema import Rect, Serialized, Struct, kinds
from pyruntime.schema.engine import suggested_rect
from pyruntime.schema.scripts import declared_classes
from pyruntime.vars import ILayer, ValueType
from pyruntime.vars.builders import only_match

Position = tuple[float, float]
_EXIT = (540.0, 200.0)


class GraphEditor(ILayer, abstract=True):
    variable_key, first_namesake_wins = "valueId", True

    root: Node | None

    def __init__(self, name: str = "", **values: Any) -> None:
        """A graph as Behaviour > Graph > Create Graph Asset makes it: a root Composite that holds a Start.

        Args:
            name: The asset's name.
            **values: Its serialized fields.
        """
        super().__init__(name, **values)
        if "root" not in values:
            self.root = Node(name="Root", title="Node", graph=self, rect=suggested_rect(0, 0, *size_for(None)))
            self.root.task = _new_task(tasks.Composite, {}, self.root)
            self._add_default(tasks.Start, "Start", START, self.root)

    @property
    def start(self) -> Node:
        """The node that a run starts from: of several Starts, the last."""
        if node := cast(tasks.Composite, self._top.task).start_node:
            return node
        raise BridgeError("the graph has no Start node", path=self.path, help="add one with graph.add(tasks.Start)")

    def var(self, name: str, value: Any = None, *, type: ValueType | None = None) -> Variable:
        """Adds a variable or, given a name alone, finds one. The result can be used in formulas.

        Args:
            name: The variable's name.
            value: Its initial value: a bool, an int, a float or text.
            type: Its `ValueType`. By default it is that of the value.
        """
        return Variable(self._found_or_declared(name, value, type), self)

    def nodes(self, what: type[Task] | str | None = None) -> list[Node]:
        """The nodes, nested ones included, whose task class, class name or title is `what`. By default, all."""
        found = list(nodes_under(self._top))
        if isinstance(what, type):
            return [node for node in found if isinstance(node.task, what)]
        return [node for node in found if what is None or what in _labels(node)]

    def node(self, what: type[Task] | str) -> Node:
        """The one node whose task class, class name or title is `what`."""
        name = what.__name__ if isinstance(what, type) else what
        labels = (label for node in nodes_under(self._top) for label in _labels(node) if label)
        return only_match(name, self.nodes(what), labels, path=self.path)

    def add(
        self,
        task: type[Task] | str | None = None,
        /,
        *,
        title: str = "Node",
        at: Position | None = None,
        inside: Node | None = None,
        **settings: Any,
    ) -> Node:
        """Adds a node, and returns it.

        Args:
            task: A task class, or the name of one that has been imported. `ub.Project().task(name)` gives the class for
                a C# task. Without one the node is empty.
            title: The node's title.
            at: Its position as `(x, y)`. By default saving finds room for it.
            inside: The node whose Composite holds it. By default that is the root.
            **settings: The task's fields, and values for its inputs.
        """
        group = self._top if inside is None else inside
        if group is not self.root:
            self._canvas.group_of(group)
        if not isinstance(group.task, tasks.Composite):
            raise BridgeError("only a node with a Composite can have nodes inside")
        cls, fields, operands = self._checked(task, settings, group)
        node = self._new_node(group, title, at)
        self._fill(node, group, cls, fields, operands)
        return node

    def set_task(self, node: Node, task: type[Task] | str | None, /, **settings: Any) -> None:
        """Replaces a node's task. As in the editor, links return on ports with the same title.

        Args:
            node: The node to change.
            task: A task class or its name, or None to leave the node empty.
            **settings: The task's fields, and values for its inputs.
        """
        canvas = self._canvas
        group = canvas.group_of(node)
        cls, fields, operands = self._checked(task, settings, group, replacing=node.task)
        declared = {(isinstance(port, Out), port.title): port for port in (cls.ports if cls else ())}
        kept = []
        for port in ports_of(node.task):
            new = declared.get((isinstance(port, Output), port.title))
            if new is None or (isinstance(port, Input) and port.title in operands):
                continue
            takes_many = isinstance(port, Output) and not new.is_execution
            for far in canvas.ends(port)[0 if takes_many else -1 :]:
                if not fits(new.type, carried_type(far) if isinstance(far, Output) else far.type):
                    raise BridgeError(f"the new {port.title} would not fit {port_name(far)}", help="unlink it first")
                kept.append((port.title, far))
        self._destroy(_contents(node))
        self._fill(node, group, cls, fields, operands)
        for title, far in kept:
            near = node.input(title) if isinstance(far, Output) else node.output(title)
            canvas.connect(*as_link(near, far))

    def link(self, output: Output, input: Input, *, check_types: bool = True) -> None:
        """Links two ports. A value output can feed many inputs, though the editor draws only the last wire.

        Args:
            output: The port that the link leaves, from `node.output(title)`.
            input: The port that it enters, from `node.input(title)`.
            check_types: If false, as in the editor, the ports' types may differ.
        """
        if not isinstance(output, Output) or not isinstance(input, Input):
            raise BridgeError(
                f"a link goes from an output to an input, not from {output!r} to {input!r}",
                help="write graph.link(a.output(title), b.input(title))",
            )
        if fault := self._link_fault(output, input, check_types):
            raise BridgeError(f"cannot link {port_name(output)} to {port_name(input)}: {fault[0]}", help=fault[1])
        self._canvas.connect(output, input)

    def unlink(self, port: Port) -> None:
        """Removes every link on a `port`, from both sides."""
        if not isinstance(port, (Input, Output)):
            raise BridgeError(f"expected a port, but got {port!r}", help="use node.input(title) or node.output(title)")
        self._canvas.node_of(port)
        self._cut(port)

    def remove(self, *nodes: Node) -> None:
        """Removes `nodes` with their tasks, ports, links and children. Many at once take no longer than one."""
        for node in nodes:
            self._canvas.group_of(node)
        self._destroy([entry for node in nodes for entry in (node, *_contents(node))])

    @collector_paused()
    def lay_out(self) -> None:
        """Finds a position for each new node that was given none. Saving does this."""
        for group in groups_under(self.root):
            if any(map(is_floating, nodes := children(group))):
                Layout(Blocks(nodes)).apply()

    def arrange(self, table: Mapping[str, tuple[float, float, int]]) -> None:
        """Gives nodes the order, position and task fileID that they had in an asset. A converted script ends with this.

        Args:
            table: `(x, y, fileID)` for each node, in order, under a name such as `Sub(Var hp, Mul)`. Nodes that it
                lacks come last, and names that match nothing are ignored.
        """
        places, order = places_under(self._top), {place: number for number, place in enumerate(table)}
        for node, place in places.items():
            if place in table:
                node.rect.x, node.rect.y, file_id = table[place]
                node.laid_out_at = None
                if node.task and node.task.file_id is None:
                    node.task.file_id = kinds.LONG.check(file_id) or None
        for group in groups_under(self.root):
            vars(group.task)["nodes"].sort(key=lambda node: order.get(places.get(node, ""), len(order)))

    def before_save(self) -> None:
        self.lay_out()

    @collector_paused()
    def _identities(self) -> dict[Serialized, str]:
        """Names a new node by what it does and what it feeds, so that its fileID outlasts edits elsewhere."""
        names: dict[Serialized, str] = {}
        for group in groups_under(self.root):
            if any(node.file_id is None for node in children(group)):
                blocks = Blocks(children(group))
                anchors = blocks.anchors()
                for node, place in blocks.places().items():
                    names[node] = f"{place} after &{anchors[node]}" if anchors[node] else place
        return names

    @property
    def _top(self) -> Node:
        if self.root is None or not isinstance(self.root.task, tasks.Composite):
            raise BridgeError("the graph has no root Composite", path=self.path, help="start again from Graph(name)")
        return self.root

    @cached_property
    def _canvas(self) -> Canvas:
        return Canvas(self._top)

    def _checked(
        self, task: type[Task] | str | None, settings: Mapping[str, Any], group: Node, replacing: Task | None = None
    ) -> tuple[type[Task] | None, dict[str, Any], dict[str, Expression]]:
        if task is None and not settings:
            return None, {}, {}
        cls = task_class(task)
        fields, operands = split_settings(cls, settings)
        pending = list(operands.values())
        for operand in pending:
            if isinstance(operand, Formula):
                pending += operand.operands.values()
            elif isinstance(operand, Variable):
                self._definition(operand)
            elif isinstance(operand, Wire):
                if self._group_of_port(operand.output) is not group:
                    raise BridgeError(f"{port_name(operand.output)} is in another Composite")
                if replacing and self._canvas.would_close_cycle(operand.output.task, replacing, executes=False):
                    raise BridgeError(f"using {port_name(operand.output)} here would make a cycle")
        return cls, fields, operands

    def _new_node(self, group: Node, title: str = "Node", at: Position | None = None) -> Node:
        if at is not None and not (isinstance(at, (tuple, list)) and len(at) == 2):
            raise BridgeError(f"a position is (x, y), not {at!r}")
        node = Node(title=title, graph=self, parent=group, rect=Rect(*at) if at else suggested_rect(*START, 0, 0))
        node.laid_out_at = None if at else START
        vars(group.task)["nodes"].append(node)
        return node

    def _fill(
        self, node: Node, group: Node, cls: type[Task] | None, fields: dict[str, Any], operands: dict[str, Expression]
    ) -> None:
        """Gives a node its task, and the task's operands nodes of their own. Formulas can be long, so no recursion."""
        self._give_task(node, group, cls, fields)
        pending = [(node.input(title), operand) for title, operand in operands.items()]
        for input, operand in pending:
            if isinstance(operand, Variable):
                operand = Formula(tasks.Var, {"value_id": operand})
            if isinstance(operand, Formula):
                source = self._new_node(group)
                self._give_task(source, group, operand.task, operand.fields)
                self._canvas.connect(source.output(operand.output), input)
                pending += [(source.input(title), inner) for title, inner in operand.operands.items()]
            elif isinstance(operand, Wire):
                self._canvas.connect(operand.output, input)

    def _give_task(self, node: Node, group: Node, cls: type[Task] | None, fields: dict[str, Any]) -> None:
        node.task = _new_task(cls, fields, node) if cls else None
        width, height = size_for(node.task)
        node.rect.suggest(width=width, height=height)
        self._canvas.enter(node, group)
        if isinstance(node.task, tasks.Composite):
            self._add_default(tasks.Start, "Start", START, node)
            self._add_default(tasks.End, "Exit", _EXIT, node)

    def _add_default(self, task: type[Task], title: str, at: Position, group: Node) -> None:
        """Adds a node that a group comes with. The layout leaves it where it is, though no script has put it there."""
        self.add(task, title=title, at=at, inside=group).rect.suggest(x=at[0], y=at[1])

    def _group_of_port(self, port: Port) -> Node:
        return self._canvas.group_of(self._canvas.node_of(port))

    def _link_fault(self, output: Output, input: Input, check_types: bool) -> tuple[str, str] | None:
        """What is wrong with a link, and what to do about it."""
        canvas = self._canvas
        if self._group_of_port(output) is not self._group_of_port(input):
            return "they are in different Composites", "link nodes that have the same parent"
        if canvas.would_close_cycle(output.task, input.task, executes=input.is_execution):
            return "that would make a cycle", "to repeat steps use graph.loop, and to keep a value use a variable"
        given = carried_type(output)
        if check_types and not fits(given, input.type):
            others = [port for port in ports_of(input.task) if isinstance(port, Input) and fits(given, port.type)]
            choices = ", ".join(repr(port.title) for port in others) or "none"
            is_number = (given, input.type) == (ValueType.INTEGER, ValueType.FLOAT)
            convert = "put a ToFloat between them; " if is_number else ""
            return f"it gives {_carries(given)}, not {_carries(input.type)}", f"{convert}inputs that fit: {choices}"
        if following := output.followed:
            used = f"it already leads to {port_name(following)}, and an execution output runs one thing"
            return used, "go on from the last step, use graph.sequence or graph.insert, or unlink it first"
        if taken := canvas.ends(input):
            return f"the input is already linked to {port_name(taken[-1])}", "make a step for each use, or unlink it"
        return None

    def _cut(self, port: Port) -> None:
        for far in self._canvas.ends(port):
            self._canvas.disconnect(port, far)

    def _destroy(self, doomed: list[Serialized]) -> None:
        for entry in doomed:
            if isinstance(entry, (Input, Output)):
                self._cut(entry)
        if doomed:
            self.destroy(*doomed)
            self._canvas.rescan()


def task_class(task: object) -> type[Task]:
    if isinstance(task, str):
        declared = [cls for cls in declared_classes() if issubclass(cls, Task)]
        named = {name: cls for cls in declared for name in (cls.script.short_name, cls.script.name)}
        if task not in named:
            raise BridgeError(
                f"there is no task class {task!r}; {did_you_mean(task, named)}",
                help=f"for a C# task of your project, pass ub.Project().task({task!r})",
            )
        return named[task]
    if not (isinstance(task, type) and issubclass(task, Task)):
        raise BridgeError(f"expected a task class or its name, but got {task!r}")
    return task


def declared_ports(cls: type[Task]) -> tuple[list[In], list[Out]]:
    """A class's ports as the editor lists them: inputs by `order`, and outputs as they are declared."""
    inputs = sorted((port for port in cls.ports if isinstance(port, In)), key=lambda port: port.order)
    return inputs, [port for port in cls.ports if isinstance(port, Out)]


def _new_task(cls: type[Task], fields: dict[str, Any], node: Node) -> Task:
    own = {name: copy(value) if isinstance(value, Struct) else value for name, value in fields.items()}
    task = cls(**{"title": cls.default_title, "node": node, **own})
    inputs, outputs = declared_ports(cls)
    task.inputs = [Input(task=task, title=title, type=type, order=order) for title, type, order in inputs]
    task.outputs = [Output(task=task, title=title, type=type, order=order) for title, type, order in outputs]
    return task


def _contents(top: Node) -> list[Serialized]:
    """The objects that are destroyed when a node loses its task."""
    inner = list(nodes_under(top))
    owned = [node.task for node in (top, *inner) if node.task]
    return [*inner, *owned, *(port for task in owned for port in ports_of(task))]


def _labels(node: Node) -> list[str]:
    return [node.title, *(node.task.labels() if node.task else ())]


def _carries(value_type: ValueType) -> str:
    return {ValueType.NONE: "execution", ValueType.OTHER: "a value"}.get(value_type, value_type.label)
