"""Playing a dialog in the editor."""

from collections.abc import Iterator, Sequence
from typing import Any

from pyruntime.dialog import DialogTrace, Host, Speaker
from pyruntime.dialog.context import ContextCall
from pyruntime.running import Trace
from unity_bridge.structure.narration import override
from unity_bridge.structure.playing import Controls, WaitingError


class DialogControls(Controls, Host):
    rate = 0

    _step, _lines = -1, list[str]()

    @override
    def entries(self, inputs: dict[str, Any], count: int) -> Iterator[dict[str, Any]]:
        for number in range(count):
            yield {"play": True} | ({} if number else inputs)

    @override
    def run_options(self) -> Any:
        return {"host": self}

    @override
    def choices(self, trace: Trace[Any]) -> list[dict[str, Any]]:
        """The game picks among the eligible options."""
        turn = trace.steps[-1] if isinstance(trace, DialogTrace) and trace.steps and not self.question else None
        others = [index for index in turn.eligible if index != turn.played] if turn else []
        return [{"title": f"Play option {index} instead", "move": {"play": index}} for index in others]

    @override
    def hear(self, speaker: Speaker, call: ContextCall) -> None:
        if speaker.frame != self._step:
            self._step, self._lines = speaker.frame, []
        if call[0] == "ShowSubtitle":
            self._lines.append(call[1])

    @override
    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        self.question = {"lines": self._lines, "prompt": prompt, "choices": list(choices)}
        raise WaitingError
