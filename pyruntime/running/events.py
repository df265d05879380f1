"""What happens in a run, in the same terms for every system. docs/running.md lists the kinds."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Event(NamedTuple):
    step: int
    """The number of the frame, turn or tick. Set-up and a state machine's start are -1."""
    kind: str
    element: str | None
    """The id of what it happened to, as in the asset's structure."""
    value: Any = None


Listener = Callable[[str, Any], object]
"""Takes a kind and its subject: a variable's name, or something with a `label` and an `element_id`."""

HEARD_KINDS = frozenset({"start", "end", "changed", "value"})
"""Those that a listener hears, which are the ones that the packages raise as C# events."""

Emit = Callable[[tuple[str, Any, Any]], object]
"""How a runner tells of an event: as its kind, its subject and its value."""


class Subject(NamedTuple):
    """Stands for an element that has no label of its own."""

    element_id: str
    label: str
