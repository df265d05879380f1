"""Runs ordinary code once for each path through its choices."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

OptionT = TypeVar("OptionT")


class Choices:
    """The body of `for _ in choices` runs once for each series of picks. It must be deterministic."""

    def __iter__(self) -> Iterator[None]:
        self._pending: deque[tuple[list[Any], int, tuple[Any, ...]]] = deque([([], 0, ())])
        while self._pending:
            earlier, count, last = self._pending.popleft()
            self._picks, self._made = [*earlier[:count], *last], 0
            self.branches = True
            """If false, the rest of this run takes each first option, and the others are never tried."""
            yield

    @property
    def is_repeating(self) -> bool:
        """Whether the next pick repeats one that an earlier run made."""
        return self._made < len(self._picks)

    def pick(self, options: Sequence[OptionT] | Callable[[], Sequence[OptionT]]) -> OptionT:
        """Returns this run's option. If `options` is a function, only the first run that gets here calls it."""
        if not self.is_repeating:
            first, *others = options() if callable(options) else options
            if self.branches:
                self._pending += [(self._picks, self._made, (other,)) for other in others]
            self._picks.append(first)
        self._made += 1
        picked: OptionT = self._picks[self._made - 1]
        return picked
