"""What the runners of all systems take and give: options, a scenario, and a trace."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError, LimitError, did_you_mean
from pyruntime.randomness import Draw, RandomSource, ReplayedDraws
from pyruntime.schema import IsGone, MissingScripts, Stubs

MAX_CALLS = 10_000_000
MAX_DEPTH = 10_000
SHALLOW_DEPTH = 50
"""Python's own recursion limit is enough for this many levels."""
_FRAMES_PER_LEVEL = 8
_CASE_INPUTS = ("scenario", "set", "draws", "host", "externals")  # Each system reads some. The others may be empty.

Scenario = Mapping[str, Any]
Level = Literal["log", "warning", "error"]


class RunOptions(NamedTuple):
    missing_scripts: MissingScripts = "error"
    stubs: Stubs | None = None
    seed: int | None = None
    host: Any = None
    blackboard: Blackboard | None = None
    max_calls: int = MAX_CALLS
    asset_path: Callable[[str], str | None] | None = None
    """Gives the project path of the asset with a GUID, if there is one."""
    is_gone: IsGone | None = None


class LogLine(NamedTuple):
    level: Level
    message: str
    frame: int | None = None
    """The frame or step, in systems that have them; -1 during set-up."""


class Thrown(NamedTuple):
    """The exception that ended a run."""

    type: str
    phase: str | None = None
    frame: int | None = None
    detail: str = ""
    """The cause, in our words. The C# has no such text, so it is never compared."""

    @classmethod
    def of(cls, thrown: DotNetException, phase: str | None = None, frame: int | None = None) -> "Thrown":
        return cls(type(thrown).__name__, phase, frame, str(thrown.args[0]) if thrown.args else "")


class Trace(ABC):
    """What a run did. An exception that the C# would throw is in `error`, and is not raised."""

    log: Sequence[LogLine] = ()
    error: Thrown | None = None
    draws: Sequence[Draw] = ()
    notes: Sequence[str] = ()
    """What was suspect about the asset or the scenario, or missing from them."""

    @property
    @abstractmethod
    def variables(self) -> dict[str, Any]:
        """The final value of each variable, by name."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as a recorded case holds it."""


class ScenarioFile(dict[str, Any]):
    """A scenario that knows where it was written."""

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        """Gives the error the place of the entry at `keys`."""
        return error


@contextmanager
def error_location(scenario: Scenario, *keys: str | int) -> Iterator[None]:
    """An error raised inside is about this entry of the scenario."""
    try:
        yield
    except BridgeError as error:
        raise scenario.blame(error, keys) if isinstance(scenario, ScenarioFile) else error from None


def check_scenario(scenario: Scenario, allowed: Collection[str], what: str) -> Scenario:
    """Checks the top of a scenario, which in any system may also have a version, a note and `recorded`."""
    check_entry(scenario, scenario, (*allowed, "version", "note", "recorded"), what)
    with error_location(scenario, "version"):
        if (version := scenario.get("version", 1)) != 1 or isinstance(version, bool):
            raise BridgeError(f"the scenario has version {version!r}, but only 1 can be read")
    return scenario


def check_entry(scenario: Scenario, entry: Any, allowed: Collection[str], what: str, *keys: str | int) -> Scenario:
    """`check_keys`, for the mapping at `keys` in a scenario."""
    unknown = _unknown_keys(entry, allowed) if isinstance(entry, Mapping) else []
    with error_location(scenario, *keys, *unknown[:1]):
        return check_keys(entry, allowed, what)


def check_keys(mapping: object, allowed: Collection[str], what: str) -> Mapping[str, Any]:
    """Refuses a misspelt key, which would otherwise be an input that silently did nothing."""
    if not isinstance(mapping, Mapping):
        raise BridgeError(f"{what} must be a mapping, not {type(mapping).__name__}")
    for key in _unknown_keys(mapping, allowed):
        raise BridgeError(f"{what} has the unknown key {key!r}; {did_you_mean(str(key), allowed)}")
    return mapping


def _unknown_keys(mapping: Mapping[str, Any], allowed: Collection[str]) -> list[str]:
    return [key for key in mapping if key not in allowed and (key not in _CASE_INPUTS or mapping[key])]


def instance_options(scenario: Scenario, options: RunOptions) -> dict[str, Any]:
    """What a plan's `create` takes. A scenario's recorded draws win over the seed."""
    draws = scenario.get("draws")
    random = RandomSource(options.seed, record=True) if draws is None else ReplayedDraws(draws)
    return {"random": random, "host": options.host, "blackboard": options.blackboard, "max_calls": options.max_calls}


def allow_deep_recursion() -> None:
    """Makes room for `MAX_DEPTH` levels. The limit is never lowered again, as another thread may be using it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + MAX_DEPTH * _FRAMES_PER_LEVEL))


def too_many_calls(limit: int) -> LimitError:
    return LimitError(
        f"the run needs more than the limit of {limit:,} handler calls",
        help="look for a loop that never ends or values shared many times over, or raise max_calls (--max-calls)",
    )
