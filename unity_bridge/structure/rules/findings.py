"""What a rule yields, and what it becomes once it has a file, a line and a code."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from pyruntime.schema import Serialized
from unity_bridge.unityyaml import FieldPath, UnityObject


class Severity(StrEnum):
    ERROR = "error"
    """The C# throws, or the file is broken."""
    WARNING = "warning"
    """It runs, but not as drawn."""
    NOTE = "note"
    """Harmless, and hidden unless asked for."""


class Place(NamedTuple):
    """An object and the way to one of its values. The line is only worked out for a finding that is reported."""

    owner: Serialized | UnityObject | str | None
    steps: FieldPath = ()
    line: int = 1
    """For a finding about no object and no value."""


def at(owner: Serialized | UnityObject, *steps: str | int) -> Place:
    """An object, or a value in it: `at(group, "nodes", 2)`. A field goes by its Python name or its key in the file."""
    return Place(owner, steps)


def at_json(*steps: str | int, node: str | None = None) -> Place:
    """A value of a JSON file, by its keys and indexes from the top. `node` is the id of the node concerned."""
    return Place(node, steps)


def at_line(line: int | None = None) -> Place:
    return Place(None, line=line or 1)


class Fix(NamedTuple):
    """A repair of a Unity file. It is `unsafe` if it deletes data or changes what a run does."""

    assign: Mapping[Place, Serialized | Sequence[Serialized] | None] = {}
    """What each reference, or list of references, should name."""
    remove: Sequence[Place] = ()
    """List entries, or whole objects."""
    unsafe: bool = False


class Finding(NamedTuple):
    at: Place
    message: str
    help: str
    severity: Severity | None = None
    """For a case that is milder or worse than the rule's usual one."""
    fix: Fix | None = None


class Diagnostic(NamedTuple):
    """A finding as `validate` returns it. Plain data, which sorts by place."""

    path: str
    line: int
    column: int
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    object: int | str | None = None
    """The fileID of the object concerned, or the id of a Behavior3 node."""
    label: str = ""
    """That object's class and id, to search the file for."""
    source: str = ""
    """The text of the line."""
    fix: str | None = None
    """`safe` or `unsafe`, if there is a repair."""

    def to_dict(self) -> dict[str, Any]:
        """For JSON. The object is text, since JavaScript would round a 64-bit number."""
        fields = {name: value for name, value in self._asdict().items() if name not in ("label", "source")}
        return fields | {"severity": self.severity.value, "object": None if self.object is None else str(self.object)}

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.code} {self.message}"
