"""What one run of a dialog did."""

from typing import Any, NamedTuple

from pyruntime.dialog.context import ContextCall, External
from pyruntime.dotnet import float_to_json
from pyruntime.running import Frame, Trace
from pyruntime.vars.variables import values_to_json


class Turn(NamedTuple):
    """One turn to speak. Options are given by index."""

    eligible: list[int]
    all_played: list[int]
    calls: list[ContextCall]
    waits: int
    values: dict[str, Any]
    answers: list[str | None]
    """One for each question that was not cancelled. None is a dismissal."""
    cancelled: bool

    @property
    def played(self) -> int | None:
        return self.all_played[0] if self.all_played else None

    @property
    def subtitles(self) -> list[str]:
        return [call[1] for call in self.calls if call[0] == "ShowSubtitle"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "eligible": self.eligible,
            "played": self.played,
            "calls": [[float_to_json(item) if type(item) is float else item for item in call] for call in self.calls],
            "waits": self.waits,
            "values": values_to_json(self.values),
        }


class DialogFrame(Frame):
    __slots__ = ("turn",)

    turn: Turn


class DialogTrace(Trace[DialogFrame]):
    step_name = "step"

    saved: dict[str, Any] | None = None
    """What the package's storage would hold after a scenario that ran to its end."""
    externals: dict[str, External | None]
    """The clips and cutscenes that the run looked for, by GUID."""

    @property
    def stopped_in(self) -> Any:
        return self._last_open()

    @property
    def steps(self) -> list[Turn]:
        return [frame.turn for frame in self.frames]

    @property
    def subtitles(self) -> list[str]:
        return [text for turn in self.steps for text in turn.subtitles]

    def to_dict(self) -> dict[str, Any]:
        return {
            "steps": [turn.to_dict() for turn in self.steps],
            "saved": self.saved and values_to_json(self.saved),
            "log": [{"level": line.level, "message": line.message, "step": line.frame} for line in self.log],
            "error": self.error and {"type": self.error.type, "step": self.error.frame},
        }
