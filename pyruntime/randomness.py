"""`UnityEngine.Random`, seeded or replayed. The numbers are not Unity's own sequence."""

import operator
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyruntime.dotnet import INT32_RANGE, float32, float_to_json
from pyruntime.errors import BridgeError

if TYPE_CHECKING:
    from random import Random

Draw = list[Any]
"""A call with its result last: `["value", r]`, `["range_int", min, max, r]` or `["range_float", min, max, r]`."""


class DrawMismatchError(BridgeError):
    """The run asked for another draw than the scenario has."""


class RandomSource:
    """Draws from a seed, or from the system if there is none."""

    emit: Callable[[tuple[str, Any, Any]], object] | None = None
    _generator: "Random | None" = None
    _taken = 0

    def __init__(self, seed: int | None = None, *, record: bool = False) -> None:
        self._seed = seed if seed is None else checked_seed(seed)
        self._record = record
        self.draws: list[Draw] = []

    @property
    def position(self) -> tuple[int, int]:
        """The seed, and how many numbers it has given. Assigning goes there."""
        if self._seed is None:
            self._seed = int.from_bytes(os.urandom(16))
        return self._seed, self._taken

    @position.setter
    def position(self, position: tuple[int, int]) -> None:
        if position != (self._seed, self._taken):
            (self._seed, self._taken), self._generator = position, None

    def value(self) -> float:
        """From 0 to 1."""
        return float32(self._draw("value", 0.0, 1.0))

    def range_float(self, low: float, high: float) -> float:
        """Both bounds are included."""
        return float32(self._draw("range_float", low, high))

    def range_int(self, low: int, high: int) -> int:
        """`high` is excluded, unless it equals `low`."""
        return int(self._draw("range_int", low, high))

    def _draw(self, kind: str, low: float, high: float) -> float:
        result = self._next(kind, low, high)
        if self._record:
            self.draws.append([*_call(kind, low, high), _plain(kind, result)])
            if self.emit:
                self.emit(("draw", None, self.draws[-1]))
        return result

    def _next(self, kind: str, low: float, high: float) -> float:
        if low == high:
            return low
        if self._generator is None:
            from random import Random  # This and seeding take longer than a small run, so they wait for a draw.

            self._generator = Random(self.position[0])
            self._generator.getrandbits(64 * self._taken)  # Each number takes that many bits.
        self._taken += 1
        offset = (high - low) * self._generator.random()
        return low + (int(offset) if kind == "range_int" else offset)


class ReplayedDraws(RandomSource):
    """Gives recorded results back, and checks that the run asks for the same draws."""

    def __init__(self, draws: Sequence[Draw]) -> None:
        super().__init__(record=True)
        if not isinstance(draws, (list, tuple)):
            raise BridgeError(f"`draws` must be a list, not {draws!r}")
        self._recorded = [_checked(draw) for draw in draws]

    def _next(self, kind: str, low: float, high: float) -> float:
        call, number = _call(kind, low, high), len(self.draws)
        recorded = self._recorded[number] if number < len(self._recorded) else None
        if recorded is None or recorded[:-1] != call:
            raise DrawMismatchError(
                f"random draw {number + 1} of the run is {call}, but the scenario has {recorded or 'no more'}",
                help="record the scenario again, or leave `draws` out",
            )
        self._taken += 1
        return float(recorded[-1])


def checked_seed(seed: Any) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise BridgeError(f"the seed must be a whole number, not {seed!r}") from None


def _call(kind: str, low: float, high: float) -> Draw:
    return [kind] if kind == "value" else [kind, _plain(kind, low), _plain(kind, high)]


def _plain(kind: str, number: float) -> float | str:
    return int(number) if kind == "range_int" else float_to_json(number)


def _checked(draw: Any) -> Draw:
    match draw:
        case ["range_int", int(), int(), int()] if all(number in INT32_RANGE for number in draw[1:]):
            return list(draw)
        case ["value", _] | ["range_float", _, _, _]:
            try:
                return [draw[0], *(float_to_json(float(number)) for number in draw[1:])]
            except (TypeError, ValueError, OverflowError):
                pass
    raise BridgeError(
        f"{draw!r} is not a draw", help='write ["value", r], ["range_int", min, max, r] or ["range_float", min, max, r]'
    )
