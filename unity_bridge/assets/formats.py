"""What a JSON format consists of, and how JSON is told from Unity's own text."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from pyruntime.errors import StrPath
from unity_bridge.assets.origin import Model

if TYPE_CHECKING:
    from unity_bridge.assets.jsontext import JsonDocument

_HEAD = 2**16


class Format(NamedTuple):
    recognises: Callable[[Any], bool]
    read: "Callable[[JsonDocument], Model]"
    write: Callable[[Model, StrPath, bool, Model | None], bytes]
    """The flag allows it to leave out what the format cannot hold. Last is the model that a built one replaces."""


def looks_like_json(data: bytes) -> bool:
    """Comments may come first, so that they are refused as a fault in JSON. A `%` spares compiling the pattern."""
    return (
        not data.startswith(b"%")
        and re.match(r"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+[{\[]", json_text(data[:_HEAD])) is not None
    )


def json_text(data: bytes) -> str:
    """The text of what may be JSON, which Windows PowerShell writes in UTF-16. Bytes that do not fit are replaced."""
    import json  # A run of an asset does without it.

    return data.decode(json.detect_encoding(data), "replace")
