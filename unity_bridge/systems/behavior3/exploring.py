"""A Behavior3 tree's part in `explore`."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

from pyruntime.behavior3 import BaseNode, MaxTime, NodeSpec, Plan, Sequence, Status, Tick, TreeSpec, Wait
from pyruntime.behavior3.builtin import BUILT_IN, Repeating
from pyruntime.behavior3.nodes import declared
from pyruntime.behavior3.scenario import DEFAULT_STEP_MS
from pyruntime.behavior3.stubs import Stub
from pyruntime.vars.nodes import breadth_first
from unity_bridge.structure.exploring.explorer import Explorer, Subject
from unity_bridge.structure.exploring.unknowns import Interval, term_of
from unity_bridge.structure.exploring.world import World
from unity_bridge.structure.targets import Target

_RESULTS = ("running", "success", "failure", "error")
_MOST_UNMERGED_VISITS = 4


class TickExplorer(Explorer):
    """The first step picks the tree, since a game may run any of a project's."""

    def __init__(self, subject: Subject, world: World) -> None:
        super().__init__(subject, world)
        self._document = self.model.as_document()
        self._specs = [spec for tree in self._document.trees for spec in tree.nodes.values()]
        own = [spec for spec in self._specs if not spec.built_in and (spec.name in declared or not spec.subtree)]
        self._own = {spec.element_id: spec for spec in own}
        self.has_twins = any(spec.name in declared for spec in own)
        self._stubs_twinless = subject.missing_scripts != "null"
        self.stubbed = {spec.name for spec in own}.difference(declared, BUILT_IN) if self._stubs_twinless else ()
        self._starts: dict[str | None, Any] = {}
        self._traces: dict[Any, Any] = {}
        self._nodes: dict[Any, list[BaseNode]] = {}
        self._status: Status | None = None

    def step(self) -> None:
        self._status, self._visits = None, Counter[str]()
        if self.agent is None:
            self._begin(self.world.pick_once("tree", self._tree_ids))
        agent, world = self.agent, self.world
        self._trace = self._traces[agent]
        if world.is_proof:
            self._status = agent.tick(Interval(self.get_world, "now"))
            agent.time_ms = 0
            return
        self.move.entry["time_ms"] = now = agent.time_ms + world.pick_once("dt", self._times) if agent.started else 0
        self._status = agent.tick(now)

    def _tree_ids(self) -> list[str | None]:
        documents = [side._document for side in self.world.sides if isinstance(side, TickExplorer)]
        others = [tree.id for each in documents for tree in each.trees if tree is not each.tree()]
        return [None, *dict.fromkeys(others)]

    def _begin(self, tree_id: str | None) -> None:
        if tree_id is not None and any(tree.id == tree_id for tree in self._document.trees):
            self.move.top["tree"] = tree_id
        else:
            tree_id = None
        if tree_id not in self._starts:
            stubs: dict[Any, Any] = {"*": self._tick_own} if self._stubs_twinless else {}
            if self.world.is_proof and self._document.trees:
                names = {spec.name for spec in _specs_under(self._document.tree(tree_id)) if not spec.built_in}
                stubs |= {declared[name]: self._tick_own for name in names if name in declared}
            plan = Plan(self._document, tree_id, stubs=stubs, missing_scripts=self.subject.missing_scripts)
            agent = self._create(plan)
            self._starts[tree_id], self._traces[agent] = agent.checkpoint(), self._trace
        self.agent = self._starts[tree_id].agent
        self.agent.rewind(self._starts[tree_id])

    def _tick_own(self, tick: Tick) -> Any:
        node, world = tick.open_nodes[-1], self.world
        assert isinstance(node, Stub) and node.source
        if world.is_proof:
            self.own_calls.append((self.paired(node.element_id), node.name, repr(node.properties)))
        if node.children:
            if not world.is_proof:
                return Sequence.tick(node, tick)
            self.may_run_all_below(node.element_id)
        world.prune_if_seen(lambda: self._situation(tick))
        self._visits[node.id] += 1
        if len(world.sides) > 1 and self._visits[node.id] > _MOST_UNMERGED_VISITS:
            world.doubt(f"{node.label!r} can be repeated many times in one tick")
            return self._result(node.element_id, self._stub_key(node.source), _RESULTS[:1])
        return self._result(node.element_id, self._stub_key(node.source), _RESULTS)

    def _stub_key(self, spec: NodeSpec) -> str:
        return spec.label if self._label_counts[spec.label] == 1 else spec.id

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(label for spec in self._specs for label in {spec.id, spec.label, spec.title, spec.name})

    def _situation(self, tick: Tick) -> Hashable:
        """All that the rest of this tick depends on: how far each node on the way here has got, and the memory."""
        stack: list[list[Any]] = [[None, 0]]
        for kind, node, _ in self.emitted:
            if kind == "enter":
                stack[-1][1] += not _never_counts(stack[-1][0])
                stack.append([node, 0])
            elif kind == "result":
                stack.pop()
        progress = tuple([(id(node), visits) for node, visits in stack])
        bounds = frozenset(self.world.bounds.items())
        return (
            self.agent,
            term_of(self.agent.time_ms),
            progress,
            tuple(map(id, tick.open_nodes)),
            self._memory(),
            bounds,
        )

    def _open(self) -> Iterator[tuple[BaseNode, dict[str, Any]]]:
        """The nodes that will not be opened again at their next visit, with their memory."""
        if (nodes := self._nodes.get(self.agent)) is None:
            nodes = self._nodes[self.agent] = self.agent.tree.nodes()
        memories = self.agent.blackboard.memory(self.agent.tree.id)["nodeMemory"]
        return ((node, memories[node.id]) for node in nodes if node.id in memories and memories[node.id].get("isOpen"))

    def _memory(self) -> tuple[tuple[Any, ...], ...]:
        """For each open node that remembers something, its id and what that is."""
        key: list[tuple[Any, ...]] = []
        for node, memory in self._open():
            if isinstance(node, Wait | MaxTime):
                started = memory.get("startTime", math.nan)
                is_real = not self.world.is_proof
                key.append((node.id, self.agent.time_ms - started > _limit(node) if is_real else term_of(started)))
            elif "runningChild" in memory or ("i" in memory and not _never_counts(node)):
                key.append((node.id, memory.get("runningChild"), repr(memory.get("i"))))
            elif node.element_id in self._own and (len(self.world.sides) > 1 or not isinstance(node, Stub)):
                key.append((node.id,))
        return tuple(key)

    def settle(self) -> Hashable:
        for _, memory in self._open() if self.world.is_proof else ():
            if "startTime" in memory:
                memory["startTime"] = self._widened(memory["startTime"])
        kept = self._memory()
        left_open = [node.id for node in self.agent.blackboard.get("openNodes", self.agent.tree.id)]
        remembering = {node_id for node_id, *_ in kept}
        while left_open and left_open[-1] not in remembering:  # It makes no difference whether these are closed.
            left_open.pop()
        return self.agent, tuple(left_open), kept

    def _times(self) -> list[float]:
        """An ordinary tick, and a jump to just past the end of each wait."""
        jumps = {1000 * 60**power for power in (0, 1) if self.has_twins}
        for side in self.world.sides:
            if isinstance(side, TickExplorer) and side.agent:
                timed = [(node, memory) for node, memory in side._open() if isinstance(node, Wait | MaxTime)]
                ends = [memory.get("startTime", math.nan) + _limit(node) - self.agent.time_ms for node, memory in timed]
                jumps |= {math.floor(end) + 1 for end in ends if 0 <= end < 1e15}
        return [*dict.fromkeys([DEFAULT_STEP_MS, *sorted(jumps), *([0] if self.world.effort else [])])]

    def _shows(self, kind: str, element: str) -> bool:
        """A built-in composite or decorator shows only in what its children do, and in the root's result."""
        found = self.subject.structure.by_id.get(element)
        is_leaf = found is not None and found.kind == "node" and not found.source.links and not found.source.subtree
        return element in self._own or (is_leaf and kind == "result")

    def outcome(self) -> Hashable:
        return self._status

    def why_unreachable(self, target: Target) -> str | None:
        spec = self.subject.structure.by_id[target.element].source
        return "it is not connected to the root" if not target.outcome and spec in spec.tree.unconnected() else None


def _limit(node: Wait | MaxTime) -> float:
    return node.milliseconds if isinstance(node, Wait) else node.max_time


def _never_counts(node: BaseNode | None) -> bool:
    return isinstance(node, Repeating) and node.max_loop < 0


def _specs_under(top: TreeSpec) -> Iterator[NodeSpec]:
    """The nodes of a tree and of all its subtrees."""

    def subtrees(tree: TreeSpec) -> list[TreeSpec]:
        return [spec.subtree for spec in tree.nodes.values() if spec.subtree and spec.name not in declared]

    return (spec for tree in breadth_first([top], subtrees) for spec in tree.nodes.values())
