"""Playing a dialog in the editor."""

from collections.abc import Iterator, Sequence
from typing import Any

from pyruntime.dialog import Host
from pyruntime.running import Trace
from unity_bridge.structure.playing import Controls, WaitingError


class DialogControls(Controls, Host):
    rate, step_title = 0, "Talk"

    def entries(self, inputs: dict[str, Any], steps: range) -> Iterator[dict[str, Any]]:
        for step in steps:
            yield {"play": True} | (inputs if step == steps.start else {})

    def run_options(self) -> Any:
        return {"host": self}

    def choices(self, trace: Trace[Any]) -> list[dict[str, Any]]:
        """The game picks among the eligible options."""
        step = len(trace.frames) - (0 if self.question else 1)
        events = [event for event in trace.events if event.step == step]
        played = {event.element for event in events if event.kind == "start"}
        return [
            {"title": f"Play {option} instead", "move": {"at": step, "play": int(option.removeprefix("option "))}}
            for _, kind, option, _ in events
            if kind == "eligible" and option and option not in played
        ]

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        self.question = {"prompt": prompt, "choices": list(choices)}
        raise WaitingError
