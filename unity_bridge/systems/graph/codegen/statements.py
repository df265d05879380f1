"""Writes the Python for the nodes of one Composite. A node gets a variable only if something refers to it."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from pyruntime.graph import Input, Node, Output, Task, tasks, working
from pyruntime.graph.blocks import Blocks
from pyruntime.graph.canvas import children, ports_of
from pyruntime.graph.expressions import ARRAYS, assigned, carried_type, fits
from pyruntime.graph.model import Port
from pyruntime.graph.steps import usual_port
from pyruntime.graph.tasks import Composite
from pyruntime.schema import added_fields
from pyruntime.vars import ValueType
from unity_bridge.assets.codegen.layers import LONGEST_CHAIN
from unity_bridge.assets.codegen.source import WIDTH, Source, bracketed, call, is_one_line
from unity_bridge.systems.graph.codegen.phrases import Phrase, argument, formula_phrase, input_argument, settings

DEFAULT_NODES = "default_nodes"
_LONGEST_FORMULA = 72
_MOST_NESTED_LINES = 12


class _Step(NamedTuple):
    function: str
    arguments: list[str]
    arms: tuple[Output, ...] = ()
    """The outputs whose chains are further arguments."""
    makes: Node | None = None
    """A second node that the call makes."""


class GroupWriter:
    def __init__(self, source: Source, variables: Mapping[str, Phrase], group: Node, *, is_root: bool) -> None:
        self._source, self._variables, self._names = source, variables, source.names
        self._group = group
        self._inside = [] if is_root else [f"inside={self._names[group]}"]
        self._nodes = children(group)
        self._by_task: dict[Task | None, Node] = {node.task: node for node in self._nodes if node.task}
        self._blocks = Blocks(self._nodes)
        ports = (port for node in self._nodes for port in ports_of(node.task))
        self._uses = Counter(port.output for port in ports if isinstance(port, Input) and port.output)
        self._phrases: dict[Node, Phrase] = {}
        self._steps: dict[Node, _Step] = {}
        self._links: list[Input] = []
        self._absorbed: set[Node | None] = set()

    def write(self) -> None:
        blocks = list(self._blocks)
        self._take_over_defaults()
        for head, previous, operands in blocks:
            for operand in operands:
                self._word(operand, may_inline=True)
            if head not in self._absorbed and head not in self._names:
                self._word(head, may_inline=previous is not None)
        for input in self._links:
            self._link(input)
        chains: dict[Node, list[str]] = {}
        for head, _, _ in reversed(blocks):  # So each step is worded after all that follow it.
            if head in self._steps:
                self._join(head, chains)
        named = [node for head, _, operands in blocks for node in (*operands, head) if node in self._names]
        fired = [output for node in named for output in _fired(node.task)]
        for output in fired:
            if output.is_execution:
                steps = [self._end(output), *self._follow(output, chains)[::-1]]
                text = _chain(steps)
                self._source.lines.append(bracketed("(", text, ")") if "\n>> " in text else text)
        for output in fired:
            if not output.is_execution and output.input:  # Last, as a later use of the value would undo it.
                self._link(output.input)

    def _take_over_defaults(self) -> None:
        """Uses or removes the Start that a new graph comes with, and the Start and Exit of a new Composite."""
        starts = [node for node in self._nodes if isinstance(node.task, tasks.Start)]
        if self._inside:
            self._source.lines.append(f"{DEFAULT_NODES} += {self._names[self._group]}.task.nodes")
        elif not starts or type(starts[0].task) is not tasks.Start:
            self._source.lines.append("g.remove(g.start)")
        else:
            self._name(starts[0], "g.start" if len(starts) == 1 else self._source.assign("start", "g.start"))

    def _word(self, node: Node, *, may_inline: bool) -> None:
        task, source = node.task, self._source
        if task is None:
            self._declare(node, call("g.add", self._node_options(node)))
            return
        cls = type(task)
        fields = {field.name: getattr(task, field.name) for field in added_fields(cls, Composite)}
        unwritten = len(self._links)
        operands = self._operands(task, taken=cls.fields())
        is_plain = _is_plain(node)
        may_inline = may_inline and is_plain and len(self._links) == unwritten and cls is not tasks.Composite
        if may_inline and self._is_formula(task):
            self._phrases[node] = self._formula(cls, fields, operands)
            return
        may_inline = may_inline and task.is_step
        short = None if self._inside or not is_plain else self._short_step(node, operands)
        if short and may_inline and self._stands_in_a_chain(task, short):
            self._steps[node] = short
            self._absorbed.add(short.makes)
            return
        if short and short.function not in ("g.loop", "g.sequence"):  # Those two make more than one node.
            self._declare(node, call(short.function, short.arguments))
            return
        arguments = [source.name_of(cls), *settings(source, cls, fields, operands)]
        step = _Step("g.add", [*arguments, *self._node_options(node)])
        if {"at", "inside"} & {*fields, *operands}:  # `add` has options of these names.
            self._declare(node, call("g.add", self._node_options(node)), set_task=arguments)
        elif may_inline and self._stands_in_a_chain(task, step):
            self._steps[node] = step
        else:
            self._declare(node, call(step.function, step.arguments))

    def _node_options(self, node: Node) -> list[str]:
        return self._inside if node.title == "Node" else [f"title={self._source.literal(node.title)}", *self._inside]

    def _declare(self, node: Node, text: str, set_task: list[str] | None = None) -> None:
        hint = node.task.class_name if node.task and node.title == "Node" else node.title
        name = self._source.assign(hint, text)
        if set_task:
            self._source.lines.append(call("g.set_task", [name, *set_task]))
        self._name(node, name)

    def _name(self, node: Node, name: str) -> None:
        self._names[node] = name
        if node.task and node.task.name:  # `g.arrange` finds the node by it, so it cannot wait until after that.
            self._source.lines.append(f"{name}.task.name = {self._source.literal(node.task.name)}")

    def _operands(self, task: Task, taken: Mapping[str, Any]) -> dict[str, Phrase]:
        """The inputs that can be given as arguments. The others are noted for `link`."""
        operands = {}
        titles = Counter(port.title for port in task.inputs if port)
        for port in task.value_inputs:
            if port.output:
                phrase = self._value_at(port.output) if titles[port.title] == 1 and port.title not in taken else None
                if wording := phrase and input_argument(phrase, port.type):
                    operands[port.title] = wording
                else:
                    self._links.append(port)
                    self._place_formula(self._by_task[port.output.task])
        return operands

    def _value_at(self, output: Output) -> Phrase | None:
        node = self._by_task[output.task]
        if node in self._names and not output.is_execution:
            return Phrase(self._port(output), output)
        return self._phrases.get(node)

    def _place_formula(self, node: Node) -> None:
        """Turns a formula that needs a `link` back into a node with a name."""
        if self._phrases.pop(node, None):
            self._word(node, may_inline=False)

    def _is_formula(self, task: Task) -> bool:
        used, values = self._used_outputs(task), task.value_outputs
        is_pulled_once = len(values) == 1 and used == set(values) and self._uses[values[0]] == 1
        return is_pulled_once and not task.is_step and not _fired(task)

    def _formula(self, cls: type[Task], fields: dict[str, Any], operands: dict[str, Phrase]) -> Phrase:
        if cls is tasks.Var and fields["value_id"] in self._variables:
            return self._variables[fields["value_id"]]
        for title, operand in operands.items():
            if len(operand.text) > _LONGEST_FORMULA:
                operands[title] = Phrase(self._source.assign("part", operand.text), operand.value)
        return formula_phrase(self._source, cls, fields, operands)

    def _short_step(self, node: Node, operands: dict[str, Phrase]) -> _Step | None:
        task, given = node.task, [operand.text for operand in operands.values()]
        if type(task) is tasks.LogValue and given:
            return _Step("g.log", given)
        if type(task) is tasks.Spawn and task.prefab:
            return _Step("g.spawn", [self._source.literal(task.prefab)])
        if type(task) is working.Branch and given:
            return _Step("g.branch", given, (node.output("OnTrue"), node.output("OnFalse")))
        if type(task) is working.Sequence:
            arms = [node.output(title) for title in working.SEQUENCE_ARMS]
            linked = [arm for arm in arms if arm.input]
            return _Step("g.sequence", [], tuple(linked)) if linked == arms[: len(linked)] else None
        if type(task) is working.Loop and given:
            return self._short_loop(node, operands["Array"])
        variable = self._assigned_variable(task)
        if variable is None or not given:
            return None
        is_same = type(task) is tasks.VarFloat or argument(operands["Value"], partial(assigned, variable.value))
        return _Step("g.set", [variable.text, *given]) if is_same else None

    def _assigned_variable(self, task: Task | None) -> Phrase | None:
        """The variable, if `g.set` would choose this task for it."""
        if type(task) not in (tasks.VarFloat, working.SetVariable):
            return None
        variable = self._variables.get(vars(task)["value_id"])
        is_float = variable is not None and variable.value.value_type == ValueType.FLOAT
        return variable if is_float == (type(task) is tasks.VarFloat) else None

    def _short_loop(self, node: Node, array: Phrase) -> _Step | None:
        tick, item = node.output("Tick").input, node.output("Value")
        setter = self._by_task[tick.task] if tick else None
        variable = self._assigned_variable(setter.task) if setter else None
        if not (setter and setter.task and variable and isinstance(array.value, list)):
            return None
        if setter in self._names or self._uses[item] != 1 or self._uses[node.output("Tick")] != 1:
            return None
        only_sets = setter.input("Value").output is item and self._stands_in_a_chain(setter.task, _Step("g.set", []))
        source = node.input("Array").output
        is_of_its_type = source and type(source.task) is ARRAYS.get(variable.value.value_type)
        if not (_is_plain(setter) and only_sets and is_of_its_type):
            return None
        return _Step("g.loop", [variable.text, array.text], (setter.output("Sync"),), setter)

    def _used_outputs(self, task: Task) -> set[Output]:
        return {port for port in task.outputs if port and (self._uses[port] or port.input)}

    def _stands_in_a_chain(self, task: Task, step: _Step) -> bool:
        """Whether `>>` and the step's own arguments make all of its links, so that it needs no name."""
        entered = [port for port in task.inputs if port and port.is_execution and port.output]
        if entered != [usual_port(task.inputs)] or not (entered[0].output and entered[0].output.is_execution):
            return False
        made = {port.output for port in step.makes.task.inputs if port} if step.makes and step.makes.task else set()
        return all(
            port.input
            and port.input.is_execution
            and self._uses[port] == 1
            and (port in step.arms or port is usual_port(task.outputs))
            for port in self._used_outputs(task) - made
        )

    def _join(self, node: Node, chains: dict[Node, list[str]]) -> None:
        """Words a step and adds it to the chain that follows it. A chain is kept last step first."""
        function, arguments, outputs, _ = self._steps[node]
        arms = [_chain(self._follow(output, chains)[::-1]) or "None" for output in outputs]
        while arms and arms[-1] == "None":
            arms.pop()
        for number, arm in enumerate(arms):
            if arm.count("\n") > _MOST_NESTED_LINES or len(arm) > _MOST_NESTED_LINES * WIDTH:
                arms[number] = self._source.assign(outputs[number].title, bracketed("(", arm, ")"))
        chains[node] = self._follow(usual_port(node.task.outputs) if node.task else None, chains)
        chains[node].append(call(function, [*arguments, *arms]))

    def _follow(self, output: Output | None, chains: dict[Node, list[str]]) -> list[str]:
        if output is None or output.input is None:
            return []
        node = self._by_task[output.input.task]
        return [self._end(output.input)] if node in self._names else chains.pop(node)

    def _link(self, input: Input) -> None:
        if output := input.output:
            unchecked = [] if fits(carried_type(output), input.type) else ["check_types=False"]
            self._source.lines.append(call("g.link", [self._port(output), self._port(input), *unchecked]))

    def _end(self, port: Port) -> str:
        """An execution port as `>>` takes it."""
        task = port.task
        is_usual = task and port is (usual_port(task.inputs) if isinstance(port, Input) else usual_port(task.outputs))
        return self._names[self._by_task[task]] if is_usual else self._port(port)

    def _port(self, port: Port) -> str:
        side = "input" if isinstance(port, Input) else "output"
        return f"{self._names[self._by_task[port.task]]}.{side}({self._source.literal(port.title)})"


def _is_plain(node: Node) -> bool:
    """Whether the node's titles and names are those that the builder gives."""
    task = node.task
    return task is not None and (node.title, task.title, node.name, task.name) == ("Node", task.default_title, "", "")


def _fired(task: Task | None) -> list[Output]:
    outputs = task.outputs if task else []
    return [port for port in outputs if port and port.input and port.input.is_execution]


def _chain(steps: list[str]) -> str:
    if len(steps) > LONGEST_CHAIN:
        return call("g.chain", steps)
    return text if is_one_line(text := " >> ".join(steps)) else "\n>> ".join(steps)
