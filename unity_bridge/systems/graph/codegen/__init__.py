"""From a graph to the Python that builds it."""

from unity_bridge.systems.graph.codegen.script import write as write
