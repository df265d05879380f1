"""Builds a tree once, for any number of agents."""

from collections.abc import Hashable, Iterator
from copy import copy, deepcopy
from typing import Any, Self, Unpack

from pyruntime.behavior3.agent import TreeAgent
from pyruntime.behavior3.document import Document
from pyruntime.behavior3.errors import BrokenLinkError, LoadError
from pyruntime.behavior3.program import Program
from pyruntime.behavior3.scenario import TickReader, tree_of
from pyruntime.behavior3.stubs import stubbed
from pyruntime.behavior3.trace import Behavior3Trace
from pyruntime.behavior3.tree import BehaviorTree, wall_clock
from pyruntime.dotnet import StackOverflowException
from pyruntime.errors import BridgeError
from pyruntime.running import AgentOptions, BasePlan, PlanOptions, Scenario
from pyruntime.running.observing import sink_for
from pyruntime.running.plan import perform
from pyruntime.running.scenario import error_location


class Plan(BasePlan[TreeAgent, Behavior3Trace]):
    """The plan of a `BehaviorTree` shares its nodes, so editing those does reach it."""

    _reader = TickReader
    _thrown = (LoadError, BrokenLinkError, StackOverflowException)

    def __init__(self, model: Document | BehaviorTree, tree: str | None = None, **options: Unpack[PlanOptions]) -> None:
        """Prepares a tree for any number of agents.

        Args:
            model: A loaded file, or a tree that was built in Python.
            tree: The title or the id of a tree in a project. By default it is the one selected in the editor.
            **options: `stubs` and `missing_scripts`, as for `run`.
        """
        stubs, missing_scripts = options.get("stubs"), options.get("missing_scripts", "error")
        self._is_from_document = isinstance(model, Document)
        if isinstance(model, BehaviorTree):
            self._tree = copy(model)
            self._tree.clock, self._tree.watcher, self._tree.program = wall_clock, None, Program()
            if stubs:
                self._tree.root = next(iter(stubbed(model.nodes(), stubs)), None)
        else:
            self._sink = sink_for(model)
            try:
                self._tree = model.build(tree, stubs=stubs, missing_scripts=missing_scripts)
            except LoadError as refusal:
                self._tree, self._failure = BehaviorTree(), refusal
        self._tree.fix_ids()

    def compile(self) -> None:
        """Compiles the tree to Python now. A plan does that by itself once its agents have done enough work."""
        self._tree.compile()

    @property
    def source(self) -> str:
        """The Python that agents without a trace or a listener run, once the tree is compiled."""
        from pyruntime.behavior3.compiler.writer import Writer

        return "# The tree has no root.\n" if self._tree.root is None else Writer(self._tree.root).source.text

    @classmethod
    def _for_scenario(cls, model: Any, scenario: Scenario, options: PlanOptions) -> Self:
        if (tree := tree_of(scenario)) is not None and isinstance(model, Document):
            with error_location(scenario, "tree"):
                model.tree(tree)
        if "load_error" in scenario:  # The game that this was recorded from had no class to supply either.
            options["missing_scripts"] = "null"
        return cls(model, tree, **options)

    def _new_trace(self, options: AgentOptions) -> Behavior3Trace:
        return Behavior3Trace(self._tree.root, self._tree.source if self._is_from_document else None)

    def _new_agent(self, trace: Behavior3Trace | None, options: AgentOptions) -> TreeAgent:
        return TreeAgent(self._tree, trace, options)

    def _begin(self, agent: TreeAgent, reader: TickReader) -> None:
        source = self._tree.source
        if source and reader.tree not in (None, source.id, source.title):
            raise BridgeError(f"this plan is of the tree {source.title!r}", help="make one with Plan(model, tree)")

    def _advance(self, agent: TreeAgent, reader: TickReader, options: AgentOptions) -> Iterator[None]:
        """Ticks the scenario's agents. They share the trace, and only the first gets the given blackboard."""
        trace, agents = agent.trace, dict[Hashable, TreeAgent]()
        trace.blackboards.clear()
        for inputs, (_, (time_ms,)), name in reader.cues(agent):
            if name not in agents:
                new = agents[name] = self._new_agent(trace, {**options, "blackboard": None}) if agents else agent
                new.name, trace.blackboards[name] = name, new.blackboard
                perform(new, deepcopy(reader.before_start))
            agent.frame = agents[name].frame = len(trace.frames)
            perform(agents[name], inputs)
            agents[name].tick(time_ms)
            yield

    def __getstate__(self) -> tuple[Any, dict[str, Any]]:
        """Children come first, so that `pickle` need not recurse down a deep tree."""
        return self._tree.nodes()[::-1], vars(self) | {"_sink": None}

    def __setstate__(self, state: tuple[Any, dict[str, Any]]) -> None:
        vars(self).update(state[1])
