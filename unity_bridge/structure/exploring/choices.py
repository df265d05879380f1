"""Makes ordinary code take every way that it can, by running it again for each."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

OptionT = TypeVar("OptionT")


class Choices:
    """The body of `for _ in choices` runs once for each series of picks. It must do the same given the same picks."""

    def __iter__(self) -> Iterator[None]:
        self._pending: deque[tuple[list[Any], int, tuple[Any, ...]]] = deque([([], 0, ())])
        while self._pending:
            earlier, count, last = self._pending.popleft()
            self._picks, self._made = [*earlier[:count], *last], 0
            self.branches = True
            """If not, the rest of this run takes each first option, and no run comes back for the others."""
            yield

    @property
    def is_repeating(self) -> bool:
        """Whether an earlier run has been at the next pick already."""
        return self._made < len(self._picks)

    def pick(self, options: Sequence[OptionT] | Callable[[], Sequence[OptionT]]) -> OptionT:
        """A function is called only by the first run that gets here."""
        if not self.is_repeating:
            first, *others = options() if callable(options) else options
            if self.branches:
                self._pending += [(self._picks, self._made, (other,)) for other in others]
            self._picks.append(first)
        self._made += 1
        picked: OptionT = self._picks[self._made - 1]
        return picked
