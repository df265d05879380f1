"""The registry. Each system is a folder here, imported when its first file is met."""

from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any

from pyruntime.errors import BridgeError
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import Project
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.system import System
from unity_bridge.structure.wording import paths_around

if TYPE_CHECKING:
    from unity_bridge.structure.edits import Edit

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
        help="read the file with unity_bridge.load first" if isinstance(model, str | PathLike) else None,
    )


def describe(model: Model) -> Structure:
    """Lists what a model is made of, in the same terms for every system. The model is not changed.

    Args:
        model: A graph, state machine, tree, dialog or Behavior3 document, loaded or built.

    Returns:
        A `Structure`, with its `elements`, `by_id` and `edges`. Edits name elements by these ids.
    """
    system = system_of(model)
    with paths_around(model.path):
        return system.structure(model)


def apply(model: Model, edit: "Edit") -> str | None:
    """Makes one edit to a model in memory, through its builder. Nothing is saved.

    Args:
        model: The model to change.
        edit: An `Add`, `Remove`, `Link`, `Unlink`, `Set`, `Move` or `Rename` from `unity_bridge.structure.edits`.

    Returns:
        The id of the element that the edit added, or None.

    Raises:
        BridgeError: The edit is refused. The model is unchanged, except that unsaved objects now have fileIDs.
    """
    return system_of(model).editor(model, Project.find(model.path)).apply(edit)
