"""Behaviour Graph."""

from typing import Any

from pyruntime.errors import StrPath
from pyruntime.graph import Graph
from unity_bridge.structure.system import System


def _load_rules() -> object:
    from unity_bridge.systems.graph import rules

    return rules


def _write_script(graph: Graph, path: StrPath, lossy: bool) -> bytes:
    from unity_bridge.systems.graph.codegen.script import write

    return write(graph, path, lossy=lossy)


SYSTEM: System[Any] = System("graph", _load_rules, write_script=_write_script)
