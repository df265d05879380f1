"""YAML that people write, read as the JSON data that it stands for. `no`, `on` and `007` are text, as are all keys."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import yaml

from pyruntime.errors import BridgeError, LimitError, StrPath
from unity_bridge.unityyaml.errors import root_cause
from unity_bridge.unityyaml.values import MAX_NESTING, too_deep

MAX_ALIASED_VALUES = 1_000_000

_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WORDS: dict[str, Any] = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS |= {".inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}


class YamlValue(NamedTuple):
    data: Any
    line: int
    """Where the value starts or, in a mapping, where its key is."""
    parts: "dict[str | int, YamlValue]"
    size: int = 1
    depth: int = 0

    def line_of(self, keys: Sequence[str | int]) -> int:
        """The line of the value that the keys lead to, or else of the last one on the way."""
        value = self
        for key in keys:
            if key not in value.parts:
                break
            value = value.parts[key]
        return value.line


def parse_yaml(source: bytes, path: StrPath | None = None) -> YamlValue:
    try:
        return _Reader(source).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        has_tab = line and b"\t" in b"".join(source.splitlines()[line - 1 : line])
        hint = "indent with spaces, not with tabs" if has_tab else None
        problem = BridgeError(f"this is not valid YAML: {error.problem}", line=line, help=hint)
    except yaml.reader.ReaderError as error:
        line = source.count(b"\n", 0, error.position) + 1
        problem = BridgeError(f"this is not UTF-8 or UTF-16 text: {error.reason}", line=line, help="save it as UTF-8")
    except BridgeError as error:
        problem = error
    raise (root_cause(source) or problem).at(path)


class _Reader:
    """Works from the parser's events, so no tag builds an object and every limit is checked on the way in."""

    def __init__(self, source: bytes) -> None:
        self._events: Iterator[Any] = yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._anchors: dict[str, YamlValue] = {}
        self._aliased = 0

    def document(self) -> YamlValue:
        starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        if (first := next(starts, None)) is None:
            raise BridgeError("the file holds nothing but comments")
        top = self._value(first, 0)
        if second := next(starts, None):
            raise BridgeError("the file holds more than one document", line=_line(second))
        return top

    def _value(self, event: Any, depth: int) -> YamlValue:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise BridgeError(f"the tag {event.tag} is not supported", line=_line(event), help="put text in quotes")
        if isinstance(event, yaml.ScalarEvent):
            value = YamlValue(event.value if event.style or event.tag else _typed(event.value), _line(event), {})
        elif depth >= MAX_NESTING:
            raise too_deep().at(None, _line(event))
        else:
            value = self._collection(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _collection(self, start: Any, depth: int) -> YamlValue:
        is_list = isinstance(start, yaml.SequenceStartEvent)
        parts: dict[str | int, YamlValue] = {}
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if is_list:
                parts[len(parts)] = self._value(event, depth)
            elif not isinstance(event, yaml.ScalarEvent):
                raise BridgeError("a key must be text", line=_line(event))
            elif event.value in parts:
                raise BridgeError(
                    f"the key {event.value!r} is repeated",
                    line=_line(event),
                    help="remove one, or start a new list entry with a dash",
                )
            else:
                parts[event.value] = self._value(next(self._events), depth)._replace(line=_line(event))
        data = {key: part.data for key, part in parts.items()}
        size = 1 + sum(part.size for part in parts.values())
        height = 1 + max((part.depth for part in parts.values()), default=0)
        return YamlValue(list(data.values()) if is_list else data, _line(start), parts, size, height)

    def _alias(self, event: Any, depth: int) -> YamlValue:
        if event.anchor not in self._anchors:
            raise BridgeError(f"*{event.anchor} refers to no anchor that ends before it", line=_line(event))
        value = self._anchors[event.anchor]
        self._aliased += value.size
        if self._aliased > MAX_ALIASED_VALUES:
            raise LimitError(f"aliases repeat more than the limit of {MAX_ALIASED_VALUES:,} values", line=_line(event))
        if depth + value.depth > MAX_NESTING:
            raise too_deep().at(None, _line(event))
        return value


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _typed(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _FLOAT.fullmatch(text) else text
