"""How an element looks in a diagram."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

WireDirection = Literal["right", "down", "free"]
"""How wires run: from the right edge to the left one, from the bottom to the top, or as straight arrows."""
Shape = Literal["card", "block", "pill", "square", "diamond"]

FLOW = "flow"
"""The style of execution ports and wires. A value has its type's name as its style."""
LINK = "link"
"""The style of a transition, and of a wire from a parent to its child."""


class Port(NamedTuple):
    title: str
    style: str = FLOW


class Look(NamedTuple):
    """The box of an element. A card has a header, then `lines` of text, then ports. Other shapes centre their text."""

    title: str
    kind: str = ""
    detail: str = ""
    style: str = "plain"
    shape: Shape = "block"
    size: tuple[float, float] = (200, 50)
    symbol: str = ""
    badge: str = ""
    lines: Sequence[str] = ()
    inputs: Sequence[Port] = ()
    outputs: Sequence[Port] = ()
    fields: Sequence[tuple[str, str]] = ()
    """What the side panel lists before the element's own fields."""

    @property
    def name(self) -> str:
        return f"{self.title} [{self.detail}]" if self.detail else self.title
