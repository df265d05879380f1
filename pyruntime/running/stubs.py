"""The words that a stub takes, which are the same for states, services, tree tasks and Behavior3 nodes."""

from enum import Enum
from typing import Any, Literal

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema.kinds import from_numpy

Result = Literal["running", "success", "failure", "error"]

_WORDS: dict[str, Result] = {
    "running": "running",
    "success": "success",
    "succeeded": "success",
    "finished": "success",
    "failure": "failure",
    "failed": "failure",
    "error": "error",
}


def is_result(given: object) -> bool:
    return isinstance(given, bool) or str(given).lower() in _WORDS


def result_of(given: object, source: str) -> Result:
    """Reads a word in any case, a bool, or any system's own status."""
    if isinstance(given := from_numpy(given), bool):
        return "success" if given else "failure"
    word = given.name if isinstance(given, Enum) else given
    if isinstance(word, str) and word.lower() in _WORDS:
        return _WORDS[word.lower()]
    raise BridgeError(f"{source} gave {given!r}, which is not a result; {did_you_mean(str(given), _WORDS)}")


class Responder:
    """Gives a result, each of a list in turn, success after some seconds, or what a function of the run gives.

    None keeps running.
    """

    def __init__(self, behaviour: Any, *, if_false: Result = "failure") -> None:
        self._if_false = if_false
        self.seconds = float32(behaviour) if type(behaviour) in (int, float) else None
        if self.seconds is not None and not self.seconds >= 0:
            raise BridgeError(f"a stub cannot last {behaviour} seconds")
        self._function = behaviour if callable(behaviour) else None
        results = behaviour if isinstance(behaviour, list | tuple) and behaviour else [behaviour]
        self._results = [] if self._function or self.seconds is not None else list(map(self._result, results))

    def respond(self, run: object, memory: dict[str, Any], elapsed: float | None = None) -> Result:
        """The next result. Without an `elapsed` time, as in a service, a stub of some seconds keeps running."""
        if self._function:
            return self._result(self._function(run))
        if self.seconds is not None:
            return "success" if elapsed is not None and elapsed >= self.seconds else "running"
        if len(self._results) == 1:
            return self._results[0]
        turn: int = min(memory.get("turn", -1) + 1, len(self._results) - 1)
        memory["turn"] = turn
        return self._results[turn]

    def _result(self, given: object) -> Result:
        if given is None:
            return "running"
        return self._if_false if from_numpy(given) is False else result_of(given, "a stub")
