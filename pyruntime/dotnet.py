"""float32, int32, number text and exceptions, as the C# has them under Mono."""

import math
from array import array
from enum import IntEnum, nonmember
from functools import cached_property
from typing import Self

INT32_RANGE = range(-(2**31), 2**31)
INT64_RANGE = range(-(2**63), 2**63)
NON_FINITE_TEXTS = ("NaN", "Infinity", "-Infinity")

_SMALLEST_NORMAL = 2.0**-126


def float32(number: float) -> float:
    """Rounds to the nearest 32-bit float. Too large a number becomes infinite."""
    return array("f", (number,))[0]


def new_rounder() -> "memoryview[float]":
    """Storing a number at index 0 and reading it back is the fastest `float32`. Threads cannot share one."""
    return memoryview(bytearray(4)).cast("f")


def int32(number: int) -> int:
    """Wraps around, as unchecked C# arithmetic does."""
    return (number + 2**31) % 2**32 - 2**31


def divide(dividend: float, divisor: float) -> float:
    """IEEE division, which gives an infinity or NaN where Python raises."""
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def power(base: float, exponent: float) -> float:
    """C's `pow`, which gives an infinity or NaN where Python raises."""
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def shortest(number: float) -> float:
    """The number with the fewest digits that is the same float32: 0.1 for 0.10000000149011612."""
    number = float32(number)
    for digits in range(1 if abs(number) < _SMALLEST_NORMAL else 6, 10):
        candidate = float(f"{number:.{digits}g}")
        if float32(candidate) == number:
            return candidate
    return number


def non_finite_text(number: float) -> str:
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def float_to_json(number: float) -> float | str:
    """A float32 as traces hold it. JSON has no NaN or infinity, so those are text."""
    return shortest(number) if math.isfinite(number) else non_finite_text(number)


def float_text(number: float) -> str:
    """Mono's `float.ToString()`: seven digits with ties away from zero, where `%.7G` rounds them to even."""
    if not math.isfinite(number):
        return non_finite_text(number)
    if not number:
        return "0"
    return f"{math.nextafter(number, 2 * number):.7G}"  # The smallest step away from zero breaks a tie.


enums_with_unnamed_values: set[type] = set()
"""Those that have been given a number that no member has. While there is none, no model can hold such a number."""


class CSharpEnum(IntEnum):
    """An enum that, as in C#, also holds numbers that no member has."""

    is_member = nonmember(True)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        unnamed = int.__new__(cls, value)
        unnamed._name_, unnamed._value_ = str(value), value
        vars(unnamed)["is_member"] = False
        enums_with_unnamed_values.add(cls)
        return unnamed

    @cached_property
    def label(self) -> str:
        """The member as C# prints it: `IsGreater`, or the number if it has no name."""
        return self._name_.title().replace("_", "")


class DotNetException(Exception):  # noqa: N818
    """What the C# would throw. A runner catches it and puts the class's name in the trace."""


class NullReferenceException(DotNetException):
    pass


class KeyNotFoundException(DotNetException):
    pass


class ArgumentException(DotNetException):
    pass


class ArgumentOutOfRangeException(DotNetException):
    pass


class TargetParameterCountException(DotNetException):
    pass


class StackOverflowException(DotNetException):
    pass
