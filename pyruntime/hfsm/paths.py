"""Names a node by the titles of the groups around it, and finds it by such a path."""

from collections.abc import Callable, Collection

from pyruntime.errors import BridgeError
from pyruntime.vars.builders import only_match
from pyruntime.vars.nodes import LabelledT


def find(
    path: str, nodes: Collection[LabelledT], parent_of: Callable[[LabelledT], LabelledT | None], what: str
) -> LabelledT:
    """The node whose path is, or else ends with, the given one."""
    paths = {node: path_of(node, parent_of) for node in nodes if path.endswith(node.label)}
    found = [node for node, whole in paths.items() if whole == path]
    found = found or [node for node, whole in paths.items() if whole.endswith(f"/{path}")]
    if len(found) > 1:
        listed = ", ".join(repr(paths[node]) for node in found[:5])
        raise BridgeError(f"{len(found)} nodes match {path!r}: {listed}", help="give the whole path, or rename one")
    return only_match(path, found, (node.label for node in nodes), what)


def path_of(node: LabelledT, parent_of: Callable[[LabelledT], LabelledT | None]) -> str:
    """The titles that lead to a node, such as `Combat/Aim`. The root's is left out of its descendants' paths."""
    titles = [node.label]
    while (parent := parent_of(node)) and parent_of(parent):
        titles.append(parent.label)
        node = parent
    return "/".join(reversed(titles))
