"""Behaviour Graph."""

from typing import TYPE_CHECKING

from pyruntime.graph import Graph, Plan
from unity_bridge.structure.lazy import LazyPackage
from unity_bridge.structure.system import System
from unity_bridge.systems.graph.narration import GraphNarrator

if TYPE_CHECKING:
    from unity_bridge.systems import graph as parts
    from unity_bridge.systems.graph import (  # noqa: F401
        codegen,
        description,
        edits,
        exploring,
        facts,
        generator,
        live,
        merging,
        outline,
        playing,
        replacing,
        rules,
        targets,
    )
else:
    parts = LazyPackage(__name__)

SYSTEM: System[Graph] = System(
    "graph",
    Plan,
    describe=lambda graph: parts.description.describe(graph),
    editor=lambda model, project: parts.edits.Editor(model, parts.description.describe, project),
    load_rules=lambda: parts.rules,
    write_script=lambda model, path, lossy: parts.codegen.write(model, path, lossy),
    criteria=lambda: parts.targets.GraphCriteria,
    explorer=lambda: parts.exploring.GraphExplorer,
    merge_rules=lambda: parts.merging.GraphRules(),
    live_plan=lambda: parts.live.LiveGraph,
    generator=lambda: parts.generator.GraphGenerator,
    controls=lambda: parts.playing.GraphControls,
    narrator=GraphNarrator,
    editor_state=lambda graph, old, counterparts: parts.replacing.editor_state(graph, old, counterparts),
    outline=lambda graph: parts.outline.outline(graph),
    facts=lambda graph: parts.facts.facts(graph),
)
