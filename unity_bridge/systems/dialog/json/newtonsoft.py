"""How Newtonsoft.Json prints and converts values, under Mono, in the invariant culture and in UTC."""

import json
import math
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context
from typing import Any

from pyruntime.dotnet import INT32_RANGE, float32, non_finite_text
from pyruntime.errors import BridgeError

_ISO_DATE = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]|24(?=:00:00(?!\.0*[1-9]))):([0-5]\d):([0-5]\d)(?:\.\d{1,7})?"
    r"(?:[Zz]|([+-])(\d\d):?(\d\d)?)?",
    re.ASCII,
)
_MICROSOFT_DATE = re.compile(r"/Date\((-?\d{1,19})(?:[+-]\d{2,4})?\)/", re.ASCII)
_INTEGER = re.compile(r"\s*[+-]?\d{1,100}\s*", re.ASCII)
_DECIMAL = re.compile(r"\s*[+-]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?\s*", re.ASCII)
_encode = json.JSONEncoder(ensure_ascii=False).encode
_ALSO_ESCAPED = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class Single(float):
    """A C# float. Any other number with a fraction is a double."""


def dumps(value: Any, margin: str = "\n") -> str:
    """`JToken.ToString(Formatting.Indented)`."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        entries = [f"{inner}{dumps(key)}: {dumps(item, inner)}" for key, item in value.items()]
        return f"{{{','.join(entries)}{margin}}}"
    if isinstance(value, list) and value:
        return f"[{','.join([inner + dumps(item, inner) for item in value])}{margin}]"
    if isinstance(value, float):
        return _round_trip(value)
    return _encode(value).translate(_ALSO_ESCAPED)


def to_text(token: Any) -> str:
    """`JToken.ToString()`."""
    if isinstance(token, str):
        return as_date(token) or token.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(token, float):
        return _digits(token, 15) if math.isfinite(token) else non_finite_text(token)
    return "" if token is None else str(token) if isinstance(token, int) else dumps(token)


def to_bool(token: Any) -> bool:
    if isinstance(token, (int, float)):
        return bool(token)
    if isinstance(token, str) and (word := token.strip().lower()) in ("true", "false"):
        return word == "true"
    raise _cannot_convert(token, "true or false")


def to_int(token: Any) -> int:
    """A fraction is rounded, and a half goes to the even number."""
    number = int(token) if isinstance(token, str) and _INTEGER.fullmatch(token) else token
    is_finite = isinstance(number, int) or (isinstance(number, float) and math.isfinite(number))
    if is_finite and round(number) in INT32_RANGE:
        return round(number)
    raise _cannot_convert(token, "a 32-bit integer")


def to_float(token: Any) -> float:
    if isinstance(token, float) or token in ("NaN", "Infinity", "-Infinity"):
        return float32(float(token))
    if isinstance(token, int) and token.bit_length() < 1024:
        return float32(token)
    if isinstance(token, str) and _DECIMAL.fullmatch(token):  # noqa: SIM102
        if math.isfinite(number := float32(float(token.replace(",", "")))):
            return number
    raise _cannot_convert(token, "a number")


def as_date(text: str) -> str | None:
    """What the parser turns text into if it looks like a date and time."""
    try:
        if match := _MICROSOFT_DATE.fullmatch(text):
            moment = datetime(1970, 1, 1) + timedelta(milliseconds=int(match[1]))
        elif match := _ISO_DATE.fullmatch(text):
            year, month, day, hours, minutes, seconds = map(int, match.groups()[:6])
            offset = timedelta(hours=int(match[8] or 0), minutes=int(match[9] or 0)) * (-1 if match[7] == "-" else 1)
            moment = datetime(year, month, day) + timedelta(hours=hours, minutes=minutes, seconds=seconds)
            moment = datetime.min + max(moment - datetime.min - offset, timedelta())
        else:
            return None
    except ValueError:
        return None
    except OverflowError:
        raise BridgeError(f"the text {text!r} is taken for a date, and is out of range") from None
    return f"{moment:%m/%d}/{moment.year:04} {moment:%H:%M:%S}"


def _round_trip(number: float) -> str:
    """The format "R" tries one short precision, then a long one. It does not look for the shortest."""
    if not math.isfinite(number):
        return f'"{non_finite_text(number)}"'
    is_single = isinstance(number, Single)
    text = _digits(number, 7 if is_single else 15)
    if (float32(float(text)) if is_single else float(text)) != number:
        text = _digits(number, 9 if is_single else 17)
    return text if "." in text or "E" in text else f"{text}.0"


def _digits(number: float, count: int) -> str:
    if not number:
        return "0"
    return f"{float(Context(count, ROUND_HALF_UP).create_decimal_from_float(number)):.{count}G}"


def _cannot_convert(token: Any, expected: str) -> BridgeError:
    return BridgeError(f"expected {expected}, but found {json.dumps(token)[:40]}")
