"""Values as generated Python spells them."""

import math

from pyruntime.dotnet import float32, shortest


def text_literal(text: str) -> str:
    """Spells text in double quotes, unless the text has a quote of its own."""
    return repr(text) if '"' in text or "'" in text else f'"{repr(text)[1:-1]}"'


def float_literal(number: float) -> str:
    if not math.isfinite(number):
        return f'float("{number}")'
    return repr(shortest(number) if float32(number) == number else number)
