"""The controls and explanations of the editor's Play panel."""

from collections.abc import Iterator
from typing import Any

from pyruntime.running import BasePlan, Trace
from unity_bridge.structure.wording import count


class WaitingError(Exception):
    """Halts a run at a question that has no answer yet."""


class Controls:
    """The controls for one run. By default they follow from the calls that the system's scenarios allow."""

    rate = 60
    """The steps in a second. 0 if steps take no time."""
    step_title = "Step"
    question: dict[str, Any] | None = None
    """What the run is waiting at: a `prompt` and its `choices`."""

    def __init__(self, plan: type[BasePlan[Any, Any]]) -> None:
        self._verbs = plan.verbs()
        self.has_triggers = "trigger" in self._verbs

    def calls(self) -> list[str]:
        """The calls that take no argument."""
        return [verb for verb in self._verbs if verb in ("pause", "resume", "restart")]

    def entries(self, inputs: dict[str, Any], steps: range) -> Iterator[dict[str, Any]]:
        """The entries of a scenario that make these inputs and then these steps."""
        yield inputs | {"run": count(len(steps), "frame").replace(",", "")}

    def run_options(self) -> Any:
        return {}

    def choices(self, trace: Trace[Any]) -> list[dict[str, Any]]:
        """Other ways to make the last step, each with a `title` and its `move`."""
        return []

    def reasons(self, trace: Trace[Any], frame: int) -> list[dict[str, Any]]:
        """Why things did or did not happen in a frame: an `element`, its `title`, a `text` and whether it `fired`."""
        return []
