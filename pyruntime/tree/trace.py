"""What one run of a tree did."""

from typing import Any

from pyruntime.running import Frame, Trace
from pyruntime.tree.model import State
from pyruntime.vars.variables import values_to_json


class TreeTrace(Trace[Frame]):
    @property
    def status(self) -> State | None:
        """What the root returned in the last frame."""
        return self.frames[-1].status if self.frames else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "frames": list(map(_recorded, self.frames)),
            "log": [{"level": line.level, "message": line.message} for line in self.log],
            "error": self.error and {"type": self.error.type, "frame": self.error.frame},
        }


def _recorded(frame: Frame) -> dict[str, Any]:
    return {
        "status": None if frame.status is None else frame.status.label,
        "active": [node.file_id for node in frame.active],
        "values": values_to_json(frame.values),
        "events": [[kind, node.file_id] for kind, node in frame.subjects("start", "end")],
    }
