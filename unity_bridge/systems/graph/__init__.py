"""Behaviour Graph. A plain `run` needs only its narrator, so the rest is imported on first use."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyruntime.errors import StrPath
from pyruntime.graph import Graph, Plan
from pyruntime.schema import Serialized
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.system import System
from unity_bridge.systems.graph.narration import GraphNarrator

if TYPE_CHECKING:
    from unity_bridge.assets.replacing.objects import Twins
    from unity_bridge.live.playback import LivePlan
    from unity_bridge.structure.edits import Edit
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.facts import Fact
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.samples import Generator
    from unity_bridge.structure.targets import Criteria


def _load_rules() -> object:
    from unity_bridge.systems.graph import rules

    return rules


def _describe(graph: Graph) -> Structure:
    from unity_bridge.systems.graph.description import describe

    return describe(graph)


def _outline(graph: Graph) -> list[str]:
    from unity_bridge.systems.graph.outline import outline

    return outline(graph)


def _facts(graph: Graph) -> "Iterable[Fact]":
    from unity_bridge.systems.graph.facts import facts

    return facts(graph)


def _write_script(graph: Graph, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.graph.codegen.script import write

    return write(graph, path, lossy)


def _editor_state(graph: Graph, old: Graph, twins: "Twins") -> Iterable[tuple[Serialized, str]]:
    from unity_bridge.systems.graph.replacing import editor_state

    return editor_state(graph, old, twins)


def _apply(model: Graph, edit: "Edit") -> str | None:
    from unity_bridge.systems.graph.edits import Editor

    return Editor(model).apply(edit)


def _live_plan() -> "type[LivePlan]":
    from unity_bridge.systems.graph.live import LiveGraph

    return LiveGraph


def _generator() -> "type[Generator]":
    from unity_bridge.systems.graph.generator import GraphGenerator

    return GraphGenerator


def _criteria() -> "type[Criteria]":
    from unity_bridge.systems.graph.targets import GraphCriteria

    return GraphCriteria


def _merge_rules() -> "MergeRules":
    from unity_bridge.systems.graph.merging import GraphRules

    return GraphRules()


def _explorer() -> "type[Explorer]":
    from unity_bridge.systems.graph.exploring import GraphExplorer

    return GraphExplorer


SYSTEM: System[Graph] = System(
    "graph",
    Plan,
    _describe,
    _apply,
    _load_rules,
    _write_script,
    _criteria,
    _explorer,
    editor_state=_editor_state,
    narrator=GraphNarrator,
    outline=_outline,
    facts=_facts,
    live_plan=_live_plan,
    generator=_generator,
    merge_rules=_merge_rules,
)
