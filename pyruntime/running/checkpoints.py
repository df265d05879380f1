"""An agent's state, frozen so that it can be compared, kept in a set and gone back to."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import Any

from pyruntime.errors import BridgeError


class Checkpoint:
    """An agent's state between two steps. Two are equal if they hold the same state, however it was reached."""

    __slots__ = ("agent", "history", "memory", "state")

    def __init__(self, agent: object, state: tuple[Hashable, Any], memory: "Frozen | None", history: Any) -> None:
        self.agent, self.state, self.memory, self.history = agent, state, memory, history

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checkpoint) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> Hashable:
        return self.state, self.memory and self.memory.key


class Frozen:
    """A copy of whatever users' code keeps. Nodes, functions, classes and the `shared` objects are not copied."""

    def __init__(self, value: object, shared: Sequence[object]) -> None:
        self._kept: dict[int, object] = {}
        self._shared = set(map(id, shared))
        try:
            self.key = self._data = self._pickled(value)
        except (TypeError, RecursionError) as error:
            raise BridgeError(f"the agent's memory or blackboard cannot be copied: {error}") from None
        # A pickle also says which equal strings are one object. Without its memo it does not, but refuses a cycle.
        with suppress(ValueError, RecursionError):
            self.key = self._pickled(value, without_memo=True)

    def thaw(self) -> Any:
        loader = _pickle_classes()[1](BytesIO(self._data))
        loader.kept = self._kept
        return loader.load()

    def _pickled(self, value: object, *, without_memo: bool = False) -> bytes:
        saver = _pickle_classes()[0](file := BytesIO(), -1)
        saver.kept, saver.shared, saver.fast = self._kept, self._shared, without_memo
        saver.dump(value)
        return file.getvalue()


def _kept(identity: int) -> None:
    """Marks the place of an object that is not copied. It is the only name in the data, and is never called."""


@cache
def _pickle_classes() -> tuple[Any, Any]:
    import pickle  # Most runs make no checkpoint.

    class Saver(pickle.Pickler):
        kept: dict[int, object]
        shared: set[int]

        def reducer_override(self, value: object) -> Any:
            is_node = hasattr(type(value), "element_id")
            if value is _kept or not (is_node or callable(value) or id(value) in self.shared):
                return NotImplemented
            self.kept[id(value)] = value
            return _kept, (id(value),)

    class Loader(pickle.Unpickler):
        kept: dict[int, object]

        def find_class(self, module: str, name: str) -> Any:
            return self.kept.__getitem__

    return Saver, Loader
