"""Makes random state machines."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from pyruntime.hfsm import IBaseState, IComposedState, IService, Layer, Node, Transition
from pyruntime.hfsm.paths import path_of
from pyruntime.schema import Serialized, kinds
from pyruntime.vars import Condition
from unity_bridge.structure.samples import Cut, Sample
from unity_bridge.systems.vars.generator import LayerGenerator

_MAX_DEPTH = 3


class MachineGenerator(LayerGenerator):
    noun, structural, rare = "state machine", (Node,), (IBaseState, IService)

    @staticmethod
    def can_use(cls: type[Serialized]) -> bool:
        return issubclass(cls, (IBaseState, IService))

    def build(self) -> Sample | None:
        self._groups, self._leaves = self.choices(IComposedState), self.choices(IBaseState, but=(IComposedState,))
        self._services, self._numbers = self.choices(IService), count(1)
        if not self._groups:
            return None
        layer = Layer(values=self.values, root=None)
        self._counter = layer.variable("count")
        root = layer.root = Node(title="Node", layer=layer, rect=(0, 0, 200, 50))
        root.set_state(self.part(self._groups))
        self._fill(root, 1)
        paths = [path_of(node, lambda node: node.parent) for node in layer.nodes()]
        plays = [["play", path] for path in self.random.sample([*paths, "Nowhere"], 2 if self.chance(0.3) else 0)]
        host = {"host": {"renderer": False}} if self.chance(0.05) else {}
        return Sample(layer, {**host, "scenario": self.frames(*plays)})

    def _fill(self, group: Node, depth: int) -> None:
        states = [self._state(group, depth) for _ in range(self.random.randint(3, 4) if depth == 1 else 2)]
        group.default = None if self.fault() else self.random.choice(states)
        targets = states.copy()
        if self.chance(0.1 if depth == 1 else 0.7):
            group.exit = group.add("Exit")
            targets += group.children[-1:]
        for source, following in zip(states, [*targets[1:], targets[0]], strict=False):
            self._link(source, following, 0, 0, 0, 1, 1)  # A way through all the states, so that most runs move.
            for target in self.random.choices(targets, k=self.random.choice((0, 0, 1, 1, 2))):
                self._link(source, target, 0, 1, 1, 2, 3)
        if self.chance(0.5):
            any_node = group.any = group.add("Any")
            for target in self.random.choices(targets, k=self.random.choice((1, 1, 2))):
                # While such a transition holds, nothing else happens, so most also need a value that is seldom set.
                seldom = Condition(name="Condition", value=self._counter, i_constant=2)
                self._link(any_node, target, 0, 1, 2).conditions += [seldom if self.chance(0.8) else self.condition()]

    def _state(self, group: Node, depth: int) -> Node:
        is_group = depth < _MAX_DEPTH and self.chance(0.2)
        classes = self._groups if is_group else self._leaves if self.chance(0.85) else []
        node = group.add(f"State {next(self._numbers)}", self.part(classes))
        for service in self.services(self._services):
            node.add_service(service)
        if is_group:
            self._fill(node, depth + 1)
        return node

    def _link(self, source: Node, target: Node, *condition_counts: int) -> Transition:
        transition = Transition(
            name="Transition",
            node=self.random.choice((None, source.parent)) if self.fault() else target,
            weight=self.random.choice((1, 1, 1, 2))
            if self.chance(0.9)
            else self.random.choice((0, self.value(kinds.FLOAT))),
            has_exit_time=self.chance(0.5 if source.state else 0.05),
            exit_time=1 if self.chance(0.5) else self.value(kinds.FLOAT),
            conditions=self.conditions(*condition_counts),
        )
        source.transitions.append(transition)
        return transition

    @staticmethod
    def shortcuts(model: Layer) -> Iterator[Cut]:
        for node in model.nodes()[1:]:
            if node.is_group:
                yield partial(_make_root, model, node)
            if node.state:
                yield partial(node.set_state, None)
            for other in node.parent.children if node.parent else ():
                if other is not node:
                    yield partial(_replace, model, node, other)


def _make_root(layer: Layer, group: Node) -> None:
    layer.root, group.parent, group.transitions = group, None, []


def _replace(layer: Layer, node: Node, sibling: Node) -> None:
    """Removes a node. What led to it now leads to the sibling."""
    for other in layer.nodes():
        if other.default is node:
            other.default = sibling
        for transition in filter(None, other.transitions):
            if transition.node is node:
                transition.node = sibling
    layer.remove(node)
