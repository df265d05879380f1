"""What one run of a dialog did."""

from typing import Any

from pyruntime.dialog.context import External
from pyruntime.dialog.speaker import Step
from pyruntime.running import Trace
from pyruntime.vars.scenario import Call
from pyruntime.vars.variables import values_to_json


class DialogTrace(Trace):
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.inputs: list[list[Call]] = []
        """What the scenario set before each step."""
        self.saved: dict[str, Any] | None = None
        self.externals: dict[str, External | None] = {}
        self.notes: list[str] = []

    @property
    def variables(self) -> dict[str, Any]:
        return dict(self.steps[-1].values) if self.steps else {}

    @property
    def subtitles(self) -> list[str]:
        return [text for step in self.steps for text in step.subtitles]

    def to_dict(self) -> dict[str, Any]:
        return {
            "steps": [step.to_dict() for step in self.steps],
            "saved": self.saved and values_to_json(self.saved),
            "log": [{"level": line.level, "message": line.message, "step": line.frame} for line in self.log],
            "error": self.error and {"type": self.error.type, "step": self.error.frame},
        }

    def __repr__(self) -> str:
        return f"<DialogTrace {len(self.steps)} steps, {self.error or self.variables}>"
