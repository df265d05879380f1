"""Per-agent memory in three scopes."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any


class Blackboard:
    """One agent's memory: global, per tree, and per node in a tree. A read never falls back to a wider scope."""

    def __init__(self) -> None:
        self._global: dict[str, Any] = {}
        self._trees: defaultdict[Hashable, dict[str, Any]] = defaultdict(_new_tree_memory)

    @property
    def scopes(self) -> tuple[dict[str, Any], dict[Hashable, dict[str, Any]]]:
        """All that it holds: the global scope, and that of each tree."""
        return self._global, self._trees

    @scopes.setter
    def scopes(self, scopes: tuple[dict[str, Any], dict[Hashable, dict[str, Any]]]) -> None:
        self._global, self._trees = scopes[0], defaultdict(_new_tree_memory, scopes[1])

    def get(self, key: str, tree_scope: Hashable = None, node_scope: Hashable = None, default: Any = None) -> Any:
        """Reads a value.

        Args:
            key: The name of the value.
            tree_scope: A tree's id, for that tree's scope. By default the scope is the global one.
            node_scope: With `tree_scope`, a node's id, for that node's scope.
            default: What to return if the scope has no such key.
        """
        return (self.memory(tree_scope, node_scope) if tree_scope else self._global).get(key, default)

    def set(self, key: str, value: Any, tree_scope: Hashable = None, node_scope: Hashable = None) -> None:
        """Stores `value` under `key`. `tree_scope` and `node_scope` pick the scope, as for `get`."""
        (self.memory(tree_scope, node_scope) if tree_scope else self._global)[key] = value

    def memory(self, tree_scope: Hashable = None, node_scope: Hashable = None) -> dict[str, Any]:
        """The dictionary of one scope. Without a `tree_scope` it is the global one, whatever the `node_scope`."""
        if not tree_scope:
            return self._global
        store: dict[str, Any] = self._trees[tree_scope]
        if node_scope:
            store = store["nodeMemory"][node_scope]
        return store


def _new_tree_memory() -> dict[str, Any]:
    """With the keys that behavior3js starts one with."""
    return {"nodeMemory": defaultdict(dict), "openNodes": [], "traversalDepth": 0, "traversalCycle": 0}
