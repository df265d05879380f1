"""Numbers and packed lists as Unity spells them."""

import math
import re
from collections.abc import Sequence

from pyruntime.dotnet import float32, non_finite_text, shortest
from pyruntime.errors import BridgeError

_FLOAT = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|Infinity)|NaN", re.ASCII)
_INTEGER = re.compile(r"[-+]?\d{1,20}", re.ASCII)


def spell_float(number: float) -> str:
    """The shortest text that gives back the same float32."""
    return spell_double(shortest(number))


def spell_double(number: float) -> str:
    if not math.isfinite(number):
        return non_finite_text(number)
    if not number or 1e-4 <= abs(number) < 1e9:
        return repr(number).removesuffix(".0")
    from decimal import Decimal

    digits = Decimal(repr(number).removesuffix(".0"))
    if 1e-9 <= abs(number) < 1e9:
        return f"{digits:f}"
    mantissa, _, exponent = f"{digits:e}".partition("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"


def read_double(text: str) -> float:
    if not _FLOAT.fullmatch(text):
        raise BridgeError(f"expected a number, but found {text[:40]!r}")
    return float(text)


def read_float(text: str) -> float:
    return float32(read_double(text))


def read_int(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise BridgeError(f"expected a whole number, but found {text[:40]!r}")
    return int(text)


def pack(items: Sequence[int], code: str = "i") -> str:
    """A list of integers as one run of hex digits. `code` is the element's `struct` format: `?`, `B`, `i` or `q`."""
    import struct  # Few assets have a packed list.

    try:
        return struct.pack(f"<{len(items)}{code}", *items).hex()
    except struct.error:
        raise BridgeError(f"an item does not fit in a packed list of {8 * struct.calcsize(code)}-bit values") from None


def unpack(text: str, code: str = "i") -> list[int]:
    import struct

    try:
        return [item for (item,) in struct.iter_unpack(f"<{code}", bytes.fromhex(text))]
    except (ValueError, struct.error):
        digits = 2 * struct.calcsize(code)
        raise BridgeError(f"expected a packed list, {digits} hex digits an item, but found {text[:40]!r}") from None
