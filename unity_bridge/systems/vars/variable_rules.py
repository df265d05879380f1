"""The rules for an asset's list of variables."""

from collections.abc import Iterator

from pyruntime.graph import Graph
from pyruntime.vars import ILayer
from pyruntime.vars.model import SLOTS
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.vars.checks import null_entry, null_indexes, repeats


@rule("VAR001", "null-variable", Severity.ERROR)
def null_variable(layer: ILayer) -> Iterator[Finding]:
    """The list of variables has a null entry, so set-up throws.

    `--unsafe-fixes` drops the entry.
    """
    for index in null_indexes(layer.values):
        message = f"variable {index + 1} of {len(layer.values)} is null, so set-up throws"
        yield null_entry(at(layer, "values", index), message, "restore the variable, or remove the entry")


@rule("VAR002", "duplicate-variable", Severity.WARNING)
def duplicate_variable(graph: Graph) -> Iterator[Finding]:
    """Two variables of a graph have one name, and every node uses the first.

    The editor names each new variable `value`.
    """
    for _, value, _ in repeats(graph.values, lambda value: value.name):
        if not value.external_ref:
            message = f"there is an earlier variable named {value.name!r}, so this one is never used"
            yield Finding(at(value, "name"), message, "rename it, or remove it")


@rule("VAR003", "valueless-variable", Severity.WARNING)
def valueless_variable(graph: Graph) -> Iterator[Finding]:
    """A graph's variable is an Array, a vector, a range or a Prefab. No value is saved for those, so it is empty."""
    for value in filter(None, graph.values):
        if value.type not in SLOTS:
            yield Finding(
                at(value, "type"),
                f"the variable {value.name!r} has the type {value.type.label}, so it always starts empty",
                "use a constant node, or a Bool, Integer, Float or String variable",
            )
