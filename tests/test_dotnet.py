import math

import pytest

from pyruntime import dotnet
from pyruntime.errors import BridgeError
from pyruntime.randomness import RandomSource, ReplayedDraws


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.1, "0.1"),
        (-0.0, "0"),
        (1234567, "1234567"),
        (12345678, "1.234568E+07"),
        (0.0001, "0.0001"),
        (0.00001, "1E-05"),
        (1000000.5, "1000001"),  # C rounds this tie to even.
        (-math.inf, "-Infinity"),
    ],
)
def test_float_text_is_mono_s(number, text):
    assert dotnet.float_text(dotnet.float32(number)) == text


def test_arithmetic_never_raises():
    assert [dotnet.divide(1, -0.0), dotnet.power(-0.0, -1), dotnet.power(10, 400)] == [-math.inf, -math.inf, math.inf]
    assert math.isnan(dotnet.divide(0, 0))
    assert math.isnan(dotnet.power(-8, 0.5))
    assert dotnet.int32(2**31) == -(2**31)


def draw(source):
    return [source.value(), source.range_int(0, 1000), source.range_float(-1, 1)]


def test_recorded_draws_replay():
    source = RandomSource(7, record=True)
    assert draw(source) == draw(ReplayedDraws(source.draws)) == draw(RandomSource(7)) != draw(RandomSource(8))


def test_a_replay_refuses_another_call():
    with pytest.raises(BridgeError, match="random draw 1"):
        ReplayedDraws([["range_int", 0, 5, 2]]).range_int(0, 6)
