"""How much time and memory the searches of one asset may take."""

from collections.abc import Callable
from time import monotonic

from pyruntime.errors import BridgeError

SECONDS = 10.0
MAX_STATES = 50_000
"""In one search, which is what bounds the memory."""

Progress = Callable[[int, int], None]


class OutOfBudgetError(Exception):
    pass


class Budget:
    def __init__(self, seconds: float, on_check: Callable[[], None] = lambda: None) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
            raise BridgeError(f"the budget must be a number of seconds above 0, not {seconds!r}")
        self.seconds, self._on_check = seconds, on_check
        self._end = self._stop = monotonic() + seconds
        self._next_report = 0.0

    def allow(self, share: float) -> None:
        """Lets what comes next take this share of the time that is left."""
        now = monotonic()
        self._stop = now + (self._end - now) * share

    @property
    def is_spent(self) -> bool:
        return monotonic() > self._end

    def check(self) -> None:
        if (now := monotonic()) > self._stop:
            raise OutOfBudgetError(f"the search used up its share of the budget of {self.seconds:g} s")
        if now > self._next_report:
            self._next_report = now + 0.1
            self._on_check()
