"""What a JSON format consists of, and how a file's kind is told from its bytes."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from pyruntime.errors import StrPath
from unity_bridge.assets.origin import Model
from unity_bridge.files import text_of

if TYPE_CHECKING:
    from unity_bridge.assets.jsontext import JsonDocument

_HEAD = 2**16


class Format(NamedTuple):
    recognises: Callable[[Any], bool]
    read: "Callable[[JsonDocument], Model]"
    write: Callable[[Model, StrPath, bool, Model | None], bytes]
    """Takes the model, the path, `lossy`, and the model in the file that a built one replaces."""


def has_variables(data: bytes) -> bool:
    """Whether a Unity file has the field in which every system's main object, a user's subclass too, lists them."""
    return b"\n  values:" in data


def looks_like_json(data: bytes) -> bool:
    """Whether a file starts as JSON does. Leading comments count, so that the JSON parser gets to refuse them."""
    return (
        not data.startswith(b"%")  # An asset does, and so need not compile the pattern.
        and re.match(r"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+[{\[]", text_of(data[:_HEAD])) is not None
    )
