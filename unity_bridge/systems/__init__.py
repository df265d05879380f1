"""The registry. Each system is a folder here, imported when its first file is met."""

from functools import cache
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.assets.origin import Model
from unity_bridge.structure.system import System

SYSTEMS = ("graph", "hfsm", "tree", "dialog", "behavior3")

OWN_FORMATS = {"behavior3": "behavior3", "dialog-json": "dialog"}
"""The JSON formats that belong to one system, each with that system."""


@cache
def system_named(name: str) -> System[Any] | None:
    match name:
        case "graph":
            from unity_bridge.systems import graph

            return graph.SYSTEM
        case "hfsm":
            from unity_bridge.systems import hfsm

            return hfsm.SYSTEM
        case "tree":
            from unity_bridge.systems import tree

            return tree.SYSTEM
        case "dialog":
            from unity_bridge.systems import dialog

            return dialog.SYSTEM
        case "behavior3":
            from unity_bridge.systems import behavior3

            return behavior3.SYSTEM
    return None


def system_of(model: Model) -> System[Any]:
    if system := system_named(getattr(model, "system", "")):
        return system
    raise BridgeError(
        f"expected a graph, state machine, tree or dialog, but got {type(model).__name__}",
        path=getattr(model, "path", None),
    )
