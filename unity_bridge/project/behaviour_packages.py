"""Tells which Behaviour package holds a script, and whether a project has that package."""

from functools import cache
from importlib import import_module

from pyruntime import ASSET_SYSTEMS
from pyruntime.graph.working import WorkingTask
from pyruntime.schema.scripts import CS_FILE_ID, Script, class_of, is_built_in
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.packages import TASKS_PACKAGE, Packages

PREFIX = "com.deathbygravitystudio.behaviour."
GRAPH_PACKAGE, VARS_PACKAGE = f"{PREFIX}graph", f"{PREFIX}vars"

SAMPLE_SCRIPTS = {"27ed7f26d74254b859ddcfc754da4857": "Sample Scene"}
"""The sample that each comes with, by GUID. Unity sees it only once that sample has been imported into Assets."""

WORKING_TASKS = {task.script.guid: task.__name__ for task in WorkingTask.__subclasses__()}
"""The names of our own tasks, which `install` adds to a project, by GUID."""

_DEPENDENTS = {VARS_PACKAGE: [PREFIX + system for system in ASSET_SYSTEMS], f"{PREFIX}hfsm": [f"{PREFIX}dialog"]}


@cache
def package_of(guid: str) -> str | None:
    """The name of the Behaviour package with this script, if one has it."""
    if guid in COMPONENTS:
        return PREFIX + COMPONENTS[guid].system
    for system in ASSET_SYSTEMS:
        import_module(f"pyruntime.{system}")
        if cls := class_of(Script(guid, CS_FILE_ID)):
            return PREFIX + cls.__module__.split(".")[1] if is_built_in(cls) and guid not in WORKING_TASKS else None
    return None


def uses(packages: Packages, name: str) -> bool:
    """Whether the project has the package under this name, on disk or not, directly or through another."""
    return any(each in packages.folders or each in packages.missing for each in (name, *_DEPENDENTS.get(name, ())))


def may_have_unseen_copy(packages: Packages) -> bool:
    """Whether a package that cannot be searched might be a fork of a Behaviour package, or depend on one."""
    return any(not name.startswith((PREFIX, "com.unity.", TASKS_PACKAGE)) for name in packages.missing | packages.stale)
