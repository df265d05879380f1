"""What a rule yields, and what it becomes once it has a file, a line and a code."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from pyruntime.schema import Serialized
from unity_bridge.unityyaml import FieldPath, UnityObject


class Severity(StrEnum):
    """How bad a finding is: `ERROR` throws or is broken, `WARNING` runs but not as drawn, and `NOTE` is harmless."""

    ERROR = "error"
    """The C# throws, or the file is broken."""
    WARNING = "warning"
    """It runs, but not as drawn."""
    NOTE = "note"
    """Harmless, and hidden unless asked for."""


class Place(NamedTuple):
    """Where a finding is. Make one with `at`, `at_json` or `at_line`.

    Attributes:
        owner: The object concerned, or the id of a Behavior3 node.
        steps: The fields and indexes that lead to a value. Its line is looked up only if the finding is reported.
        line: The line, for a finding that has no object and no value.
    """

    owner: Serialized | UnityObject | str | None
    steps: FieldPath = ()
    line: int = 1


def at(owner: Serialized | UnityObject, *steps: str | int) -> Place:
    """Returns the place of an object, or of a value in it, as in `at(group, "nodes", 2)`.

    Args:
        owner: An object of a model, or a `UnityObject`.
        *steps: The fields and list indexes that lead to the value. A field is given by its Python name or its key.
    """
    return Place(owner, steps)


def at_json(*steps: str | int, node: str | None = None) -> Place:
    """Returns the place of a value in a JSON file.

    Args:
        *steps: The keys and indexes that lead to the value from the top of the file.
        node: The id of the Behavior3 node concerned, so that a diagram can mark it.
    """
    return Place(node, steps)


def at_line(line: int | None = None) -> Place:
    """Returns the place of a line, for a finding about no particular object.

    Args:
        line: The line, counted from 1. By default, the first.
    """
    return Place(None, line=line or 1)


class Fix(NamedTuple):
    """A repair of a Unity file, which `validate --fix` makes.

    Attributes:
        assign: For the place of each reference or list of references, the object or objects that it should name.
        remove: The places of list entries or whole objects to delete.
        unsafe: Whether it deletes data or changes what a run does. Such a repair needs `--unsafe-fixes`.
    """

    assign: Mapping[Place, Serialized | Sequence[Serialized] | None] = {}
    remove: Sequence[Place] = ()
    unsafe: bool = False


class Finding(NamedTuple):
    """A problem that a rule has found.

    Attributes:
        at: Where it is, from `at`, `at_json` or `at_line`.
        message: What is wrong.
        help: What to do about it.
        severity: Replaces the rule's own severity, for a case that is milder or worse than usual.
        fix: The repair, if there is one.
    """

    at: Place
    message: str
    help: str
    severity: Severity | None = None
    fix: Fix | None = None


class Diagnostic(NamedTuple):
    """A finding as `validate` returns it. Diagnostics sort by file, line and column.

    Attributes:
        path: The file.
        line: The line, counted from 1.
        column: The column, counted from 1.
        code: The rule's code, such as `GRF101`.
        name: The rule's name, such as `chain-stops`.
        severity: Error, warning or note.
        message: What is wrong.
        help: What to do about it.
        object: The fileID of the object concerned, or the id of a Behavior3 node.
        label: That object's class and id, to search the file for.
        source: The text of the line.
        fix: `safe` or `unsafe`, if there is a repair.
    """

    path: str
    line: int
    column: int
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    object: int | str | None = None
    label: str = ""
    source: str = ""
    fix: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Returns the finding as JSON values. `object` is text, since JavaScript would round a fileID."""
        fields = {name: value for name, value in self._asdict().items() if name not in ("label", "source")}
        return fields | {"severity": self.severity.value, "object": None if self.object is None else str(self.object)}

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.code} {self.message}"
