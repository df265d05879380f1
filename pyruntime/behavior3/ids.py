"""Ids for what was made in Python without one, such that each run of a script gives the same file."""

import re
from collections import Counter
from collections.abc import Sequence
from uuid import NAMESPACE_OID, uuid5

from pyruntime.behavior3.nodes import BaseNode


def derived_id(*parts: object) -> str:
    return str(uuid5(NAMESPACE_OID, ascii(parts)))


def is_derived(given: str) -> bool:
    """Whether an id has the form that `derived_id` gives: a UUID of version 5. The editor's are of version 4."""
    return re.fullmatch(r"\w{8}-\w{4}-5\w{3}-[89ab]\w{3}-\w{12}", given) is not None


def derive_node_ids(nodes: Sequence[BaseNode], tree_id: str) -> None:
    """Gives each node that has no id of its own one from its name and its parent's id. `nodes` has parents first.

    An edit to the script thus leaves the ids of other branches alone.
    """
    unnamed = {id(node) for node in nodes if node.id_owner in ("", tree_id)}
    taken = {node.id for node in nodes if id(node) not in unnamed}
    parent_ids: dict[int, str] = {}
    siblings: Counter[tuple[str, str]] = Counter()
    for node in nodes if unnamed else ():
        place = parent_ids.get(id(node), ""), node.name
        while id(node) in unnamed:
            siblings[place] += 1
            if (new_id := derived_id(*place, siblings[place])) not in taken:
                node.id, node.id_owner = new_id, tree_id
                unnamed.remove(id(node))
        for child in node.links:
            parent_ids.setdefault(id(child), node.id)
