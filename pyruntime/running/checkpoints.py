"""An agent's state, frozen so that it can be compared, kept in a set and gone back to."""

from collections.abc import Hashable, Sequence
from functools import cache
from io import BytesIO
from typing import Any

from pyruntime.errors import BridgeError


class Checkpoint:
    """Two of one agent are equal if it would go on alike from both, however it got to them."""

    __slots__ = ("agent", "history", "memory", "state")

    def __init__(self, agent: object, state: tuple[Hashable, Any], memory: "Frozen | None", history: Any) -> None:
        self.agent, self.state, self.memory, self.history = agent, state, memory, history

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checkpoint) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> Hashable:
        return self.state, self.memory and (self.memory.data, *map(id, self.memory.kept))


class Frozen:
    """A copy of whatever users' code keeps. Nodes, functions, classes and the `shared` objects are not copied."""

    def __init__(self, value: object, shared: Sequence[object]) -> None:
        file, self.kept = BytesIO(), list[object]()
        saver = _pickle_classes()[0](file, -1)
        saver.kept, saver.shared = self.kept, set(map(id, shared))
        try:
            saver.dump(value)
        except (TypeError, RecursionError) as error:
            raise BridgeError(f"the agent's memory or blackboard cannot be copied: {error}") from None
        self.data = file.getvalue()

    def thaw(self) -> Any:
        loader = _pickle_classes()[1](BytesIO(self.data))
        loader.kept = self.kept
        return loader.load()


def _kept(index: int) -> None:
    """Marks the place of an object that is not copied. It is the only name in the data, and is never called."""


@cache
def _pickle_classes() -> tuple[Any, Any]:
    import pickle  # Most runs make no checkpoint.

    class Saver(pickle.Pickler):
        kept: list[object]
        shared: set[int]

        def reducer_override(self, value: object) -> Any:
            is_node = hasattr(type(value), "element_id")
            if value is _kept or not (is_node or callable(value) or id(value) in self.shared):
                return NotImplemented
            self.kept.append(value)
            return _kept, (len(self.kept) - 1,)

    class Loader(pickle.Unpickler):
        kept: list[object]

        def find_class(self, module: str, name: str) -> Any:
            return self.kept.__getitem__

    return Saver, Loader
