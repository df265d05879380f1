"""What a conversion to or from the package's JSON would lose."""

from typing import NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml import FieldPath, path_text

_MOST_LOSSES_LISTED = 20


class Loss(NamedTuple):
    steps: FieldPath
    """The keys and indexes that lead to it in the JSON."""
    what: str

    def __str__(self) -> str:
        return f"{path_text(self.steps)}: {self.what}"


def loss_error(losses: list[Loss]) -> BridgeError:
    lines = ["the conversion would lose something; nothing was written", *map(str, losses[:_MOST_LOSSES_LISTED])]
    if len(losses) > _MOST_LOSSES_LISTED:
        lines.append(f"and {len(losses) - _MOST_LOSSES_LISTED:,} more")
    return BridgeError("\n  ".join(lines), help="to go ahead as the package does, pass --lossy (lossy=True)")
