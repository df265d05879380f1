"""The one place that knows which systems there are, and where each keeps its parts.

A part is a module named after the system, imported on first use:

    pyruntime.SYSTEM                          the classes, and `run(model, scenario, options)`
    unity_bridge.views.outlines.SYSTEM        `outline(model)`
    unity_bridge.views.reports.SYSTEM         `report(model, trace, verbose)`
    unity_bridge.views.diagrams.SYSTEM        `diagram(model)` and `record(replay, model, scenario, options)`
    unity_bridge.views.changes.SYSTEM         `facts(model)`, and `items(model)` unless the file's objects serve
    unity_bridge.validation.rules.SYSTEM      the rules
"""

from importlib import import_module
from typing import Any, Protocol

from pyruntime.errors import BridgeError, StrPath

ASSET_SYSTEMS = ("graph", "hfsm", "tree", "dialog")
SYSTEMS = (*ASSET_SYSTEMS, "behavior3")


class Model(Protocol):
    """What `load` returns."""

    path: StrPath | None
    origin: Any

    @property
    def system(self) -> str: ...


def part(model: Model, package: str) -> Any:
    """The module of `package` that serves the model's system."""
    if getattr(model, "system", None) not in SYSTEMS:
        raise BridgeError(
            f"expected a graph, state machine, tree or dialog, but got {type(model).__name__}",
            path=getattr(model, "path", None),
        )
    return import_module(f"{package}.{model.system}")
