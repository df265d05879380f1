"""The main object of a graph asset, with the builder's short forms."""

from itertools import pairwise
from typing import Any, ClassVar

from pyruntime.errors import BridgeError, StrPath
from pyruntime.graph import tasks, working
from pyruntime.graph.editor import GraphEditor, task_class
from pyruntime.graph.expressions import (
    ARRAYS,
    UNKNOWN,
    Expression,
    Formula,
    Variable,
    Wire,
    array,
    assigned,
    expression,
    random_range,
)
from pyruntime.graph.model import Input, Node, Output
from pyruntime.graph.steps import Chain, Steps, ends_of, entry_port, exit_port
from pyruntime.schema import AssetRef
from pyruntime.schema.kinds import from_numpy
from pyruntime.vars import ValueType


class Graph(GraphEditor, guid="576c896acca526743abbc1922eaf983f", csharp="Behaviours.Graph.Graph"):
    """A Behaviour Graph asset: its variables, its nodes and the methods that build them.

    >>> g = Graph("Damage")
    >>> hp = g.var("hp", 100.0)
    >>> steps = g.start >> g.set(hp, hp - 12.5) >> g.log(hp)
    """

    system: ClassVar[str] = "graph"

    def set(self, variable: Variable | str, value: Any) -> Node:
        """Adds a step that assigns `value`, a constant or a formula, to a `variable` or the one of that name."""
        target = Variable(self._definition(variable))
        task = tasks.VarFloat if target.value_type == ValueType.FLOAT else working.SetVariable
        return self.add(task, value_id=target, Value=assigned(target, value))

    def log(self, value: Any) -> Node:
        """Adds a step that logs `value`, a constant or a formula."""
        return self.add(tasks.LogValue, Value=value)

    def spawn(self, prefab: AssetRef | StrPath) -> Node:
        """Adds a step that instantiates a `prefab`, such as "Assets/Prefabs/Orc.prefab". Saving looks the path up."""
        return self.add(tasks.Spawn, prefab=prefab)

    def branch(self, condition: Any, then: Steps | None = None, otherwise: Steps | None = None) -> Node:
        """Adds a step that runs `then` if `condition` holds, or else `otherwise`. What follows runs after either."""
        arms = self._free_arms({"OnTrue": then, "OnFalse": otherwise})
        return self._with_arms(self.add(working.Branch, Condition=condition), arms)

    def loop(self, variable: Variable | str, over: Any, do: Steps | None = None) -> Node:
        """Adds a step that works as Python's `for` does.

        Args:
            variable: The variable, or its name, that gets each element in turn.
            over: A list, a range, or a formula that gives an array.
            do: The steps to run for each element.
        """
        target = Variable(self._definition(variable))
        over = from_numpy(over)
        items = array(over, target.value_type) if isinstance(over, (list, tuple, range)) else expression(over)
        made_by = items.task if isinstance(items, Formula) else None
        element = next((element for element, task in ARRAYS.items() if task is made_by), UNKNOWN)
        assigned(target, Wire(Output(title="Value"), element))
        body = self._free_arms({"Sync": do})
        loop = self.add(working.Loop, Array=items)
        assignment = self._with_arms(self.set(target, Wire(loop.output("Value"), element)), body)
        return self._with_arms(loop, {"Tick": entry_port(assignment)})

    def sequence(self, *parts: Steps) -> Chain:
        """Adds a step that runs each of the `parts` to its end, in order."""
        inputs = list(self._free_arms({str(number): part for number, part in enumerate(parts)}).values())
        width = len(working.SEQUENCE_ARMS)
        rows = [inputs[at : at + width] for at in range(0, len(inputs) or 1, width)]
        arms = [dict(zip(working.SEQUENCE_ARMS, row, strict=False)) for row in rows]
        return self.chain(*(self._with_arms(self.add(working.Sequence), row) for row in arms))

    def random(self, low: Any, high: Any) -> Expression:
        """A formula that draws from `low` to `high` at each use. As in Unity, two Integers exclude `high`."""
        return random_range(low, high)

    def value(self, source: Any, /, **settings: Any) -> Expression:
        """Makes a formula.

        Args:
            source: A constant, a node, an output, or a task class with one value output.
            **settings: For a task class, its fields and values for its inputs.
        """
        return Formula(task_class(source), settings) if isinstance(source, type) or settings else expression(source)

    def chain(self, first: Steps, *rest: Steps) -> Chain:
        """Links the step `first` and the `rest` in order, as `>>` does."""
        steps = (first, *rest)
        for before, after in pairwise(steps):
            self.link(exit_port(before), entry_port(after))
        return Chain(self, ends_of(first)[0], ends_of(steps[-1])[1])

    def insert(self, steps: Steps, *, after: Steps) -> None:
        """Puts new `steps` between the step `after` and whatever follows it."""
        output, (input,) = exit_port(after), self._free_arms({"": steps}).values()
        following = output.input
        if following:
            self._canvas.disconnect(output, following)
        try:
            self.link(output, input)
            if following:
                self.link(exit_port(steps), following)
        except BridgeError:
            self.unlink(input)
            if following:
                self._canvas.connect(output, following)
            raise

    def _free_arms(self, arms: dict[str, Steps | None]) -> dict[str, Input]:
        """The execution input of each arm, checked before the node that leads to them is made."""
        inputs = {title: entry_port(arm) for title, arm in arms.items() if arm is not None}
        seen = {}
        for title, input in inputs.items():
            if input in seen or self._canvas.ends(input):
                name = input.task.class_name if input.task else input.title
                raise BridgeError(f"the step {name} is in use already", help="make a new step for each use")
            if not input.is_execution or self._group_of_port(input) is not self.root:
                raise BridgeError(f"{input.title} is not an execution input of one of the root's nodes")
            seen[input] = title
        return inputs

    def _with_arms(self, node: Node, arms: dict[str, Input]) -> Node:
        for title, input in arms.items():
            self.link(node.output(title), input)
        return node
