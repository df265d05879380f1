"""Decoded values are plain `str`, `list` and `dict`. This is the little that they need besides."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from pyruntime.errors import LimitError

Fields = dict[str, Any]
FieldPath = tuple[str | int, ...]

MAX_NESTING = 200


def too_deep() -> LimitError:
    return LimitError(f"values are nested deeper than the limit of {MAX_NESTING} levels")


class RepeatedKey(str):
    """A key that occurs again later in its map.

    It equals its text but hashes apart from it. A plain dict thus holds every entry in order, and indexes to the last.
    """

    position: int

    def __new__(cls, text: str, position: int = 0) -> Self:
        key = super().__new__(cls, text)
        key.position = position
        return key

    def __hash__(self) -> int:
        return hash((str(self), self.position))


def mapping_of(entries: Iterable[tuple[str, Any]]) -> Fields:
    """A dict that keeps all the entries, even those whose key repeats."""
    pairs = [(str(key), value) for key, value in entries]
    last = {key: position for position, (key, _) in enumerate(pairs)}
    return {key if last[key] == at else RepeatedKey(key, at): value for at, (key, value) in enumerate(pairs)}


def path_text(path: Iterable[str | int]) -> str:
    """`options[2].text`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def all_values(mapping: Fields, key: str) -> list[Any]:
    """The value of every entry with this key, in file order."""
    return [value for candidate, value in mapping.items() if candidate == key]


def references(value: Fields | list[Any], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Fields]]:
    """Every reference under `value` that is not null, with the keys and indexes that lead to it."""
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, dict) and isinstance(file_id := child.get("fileID"), str):
            if file_id != "0":
                yield (*path, step), child
        elif isinstance(child, (dict, list)):
            yield from references(child, (*path, step))


def with_file_ids(value: Any, replace: Callable[[str], str]) -> Any:
    """A copy in which each reference within the file has the fileID that `replace` gives for its old one."""
    if isinstance(value, list):
        return [with_file_ids(item, replace) for item in value]
    if not isinstance(value, dict):
        return value
    if "guid" not in value and isinstance(file_id := value.get("fileID"), str):
        return {**value, "fileID": replace(file_id)}
    return {key: item if isinstance(item, str) else with_file_ids(item, replace) for key, item in value.items()}


def pair_up(old: Iterable[str], new: Iterable[str]) -> list[int | None]:
    """For each new item of a list, the index of the old item that it comes from, or None. Items are given as text.

    An item that has only moved is paired with itself. The others are taken as edits of what is left, in order.
    """
    unclaimed: dict[str, deque[int]] = defaultdict(deque)
    for at, text in enumerate(old):
        unclaimed[text].append(at)
    moved = [same.popleft() if (same := unclaimed.get(text)) else None for text in new]
    left = iter(sorted(at for same in unclaimed.values() for at in same))
    return [next(left, None) if at is None else at for at in moved]
