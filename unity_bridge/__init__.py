"""Reads, runs, authors and checks Unity's Behaviour assets without Unity."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyruntime import display as _display

if TYPE_CHECKING:
    from pyruntime.blackboard import Blackboard as Blackboard
    from pyruntime.dialog import Dialog as Dialog
    from pyruntime.errors import BridgeError as BridgeError
    from pyruntime.errors import LimitError as LimitError
    from pyruntime.graph import Graph as Graph
    from pyruntime.hfsm import Layer as Layer
    from pyruntime.registry import scope as scope
    from pyruntime.schema import AssetRef as AssetRef
    from pyruntime.schema import MissingScriptError as MissingScriptError
    from pyruntime.tree import Tree as Tree
    from unity_bridge.analysis.coverage import coverage as coverage
    from unity_bridge.analysis.explore import explore as explore
    from unity_bridge.analysis.explore.behaviour import diff_behaviour as diff_behaviour
    from unity_bridge.assets.export import ProjectWarning as ProjectWarning
    from unity_bridge.assets.scenarios import load_scenario as load_scenario
    from unity_bridge.changes.diff import diff as diff
    from unity_bridge.changes.merge import merge as merge
    from unity_bridge.changes.rename import rename as rename
    from unity_bridge.conformance.conform import conform as conform
    from unity_bridge.editor import edit as edit
    from unity_bridge.project.install import install as install
    from unity_bridge.project.own_code import trust as trust
    from unity_bridge.project.project import Project as Project
    from unity_bridge.runner import run as run
    from unity_bridge.storage.io import load as load
    from unity_bridge.storage.io import save as save
    from unity_bridge.systems import apply as apply
    from unity_bridge.systems import describe as describe
    from unity_bridge.unityyaml import UnityFile as UnityFile
    from unity_bridge.unityyaml import UnityObject as UnityObject
    from unity_bridge.usage.refs import refs as refs
    from unity_bridge.validation.check import validate as validate
    from unity_bridge.views.show import show as show
    from unity_bridge.views.view import view as view

# Names are imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "AssetRef": "pyruntime.schema",
    "Blackboard": "pyruntime.blackboard",
    "BridgeError": "pyruntime.errors",
    "Dialog": "pyruntime.dialog",
    "Graph": "pyruntime.graph",
    "Layer": "pyruntime.hfsm",
    "LimitError": "pyruntime.errors",
    "MissingScriptError": "pyruntime.schema",
    "Project": "unity_bridge.project.project",
    "ProjectWarning": "unity_bridge.assets.export",
    "Tree": "pyruntime.tree",
    "UnityFile": "unity_bridge.unityyaml",
    "UnityObject": "unity_bridge.unityyaml",
    "apply": "unity_bridge.systems",
    "conform": "unity_bridge.conformance.conform",
    "coverage": "unity_bridge.analysis.coverage",
    "describe": "unity_bridge.systems",
    "diff": "unity_bridge.changes.diff",
    "diff_behaviour": "unity_bridge.analysis.explore.behaviour",
    "edit": "unity_bridge.editor",
    "explore": "unity_bridge.analysis.explore",
    "install": "unity_bridge.project.install",
    "load": "unity_bridge.storage.io",
    "load_scenario": "unity_bridge.assets.scenarios",
    "merge": "unity_bridge.changes.merge",
    "refs": "unity_bridge.usage.refs",
    "rename": "unity_bridge.changes.rename",
    "run": "unity_bridge.runner",
    "save": "unity_bridge.storage.io",
    "scope": "pyruntime.registry",
    "show": "unity_bridge.views.show",
    "trust": "unity_bridge.project.own_code",
    "validate": "unity_bridge.validation.check",
    "view": "unity_bridge.views.view",
}
__all__ = sorted(_HOMES)


def _import(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


if not TYPE_CHECKING:  # Type checkers would take any name for valid.
    __getattr__ = _import


def __dir__() -> list[str]:
    return __all__


# A model shows as its diagram in Jupyter. Showing it runs nothing.
_display.draw_svg = lambda model: _import("view")(model, run=False).svg()
