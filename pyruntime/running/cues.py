"""Reads a scenario into the calls to make on an agent, step by step."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from pyruntime.errors import BridgeError, LimitError, did_you_mean
from pyruntime.randomness import DrawMismatchError
from pyruntime.running.limits import MAX_FRAMES
from pyruntime.running.scenario import Scenario, blame, check_entry, check_scenario, error_location
from pyruntime.schema.kinds import from_numpy

SET = "__setitem__"

Where = tuple[str | int, ...]
InputName = tuple[str, str]
"""Something that a scenario can name: a `variable`, a `call`, a `node` or a top-level `key`, and its name."""

_DURATION = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *(ms|s|sec|seconds?|min|minutes?|frames?|ticks?)")
_MOST_BRACKETS = 500
_SECONDS = {"ms": 0.001, "min": 60, "minute": 60, "minutes": 60}


class Command(NamedTuple):
    """A call of one of the agent's methods."""

    method: str
    arguments: tuple[Any, ...] = ()


class Cue(NamedTuple):
    """One step: the game's inputs, and then the call that makes the agent go on."""

    inputs: Sequence[Command]
    advance: Command
    agent: Hashable = 0
    """Which one, where a scenario drives several."""


class ScenarioReader(ABC):
    """A subclass says which keys and sentences its system has. `foreign` inputs are for another asset of a scene."""

    keys: ClassVar[tuple[str, ...]] = ()
    """The top-level keys beside `scenario`, `set` and `stubs`."""
    step_keys: ClassVar[tuple[str, ...]] = ("set", "run")
    verbs: ClassVar[tuple[str, ...]] = ("set", "run")

    def __init__(self, scenario: Scenario, foreign: Container[InputName] = (), results: Sequence[str] = ()) -> None:
        """`results` are the keys that a recording has beside its inputs. They are ignored."""
        self.scenario, self._foreign = scenario, foreign
        self.at, self.checked = partial(error_location, scenario), partial(check_entry, scenario)
        others = [key for key in scenario if ("key", key) in foreign] if isinstance(scenario, Mapping) else []
        check_scenario(scenario, ("scenario", "set", "stubs", *self.keys, *results, *others))
        self.notes: dict[str, None] = {}
        self.before_start = self._sets(scenario.get("set"), ("set",))
        self.entries: Sequence[Any] | None = scenario.get("scenario")
        if not isinstance(self.entries, list | tuple | None):
            with self.at("scenario"):
                raise BridgeError("`scenario` must be a list of steps")

    def dt_of(self, step: int) -> float:
        """The seconds that a step takes."""
        return 0.0

    def read_cues(self, entries: Sequence[Any]) -> list[Cue]:
        """Turns entries into steps. Inputs without a step of their own join the next one, or get a last one."""
        cues: list[Cue] = []
        waiting: list[Command] = []
        for number, given in enumerate(entries):
            where = ("scenario", number)
            with self.at(*where):
                entry = self._parse_sentence(given) if isinstance(given, str) else given
                self.checked(entry, self.step_keys, f"step {number + 1}", *where)
                waiting += self._inputs(entry, where)
                steps = [] if isinstance(given, str) and "set" in entry else self._steps(entry, where)
                if len(cues) + len(steps) > MAX_FRAMES:
                    raise _too_long()
            if steps:
                cues += [steps[0]._replace(inputs=waiting), *steps[1:]]
                waiting = []
        return [*cues, self._last_step()._replace(inputs=waiting)] if waiting else cues

    def locate(self, error: BridgeError) -> None:
        """Gives an error of the run its line in the scenario, if the mistake is there."""
        if isinstance(error, DrawMismatchError) and "draws" in self.scenario:
            blame(error, self.scenario, "draws")

    @abstractmethod
    def cues(self, agent: Any) -> Iterable[Cue]:
        """The steps to make. Where the scenario does not say, they may depend on what the agent does."""

    @abstractmethod
    def _steps(self, entry: Scenario, where: Where) -> list[Cue]:
        """The steps that an entry asks for, without their inputs."""

    def _last_step(self) -> Cue:
        return self._steps({}, ())[0]

    def _inputs(self, entry: Scenario, where: Where) -> list[Command]:
        return self._sets(entry.get("set"), (*where, "set"))

    def _sets(self, given: Any, where: Where) -> list[Command]:
        if given is None:
            return []
        if not isinstance(given, Mapping):
            with self.at(*where):
                raise BridgeError("`set` must map variable names to values", help="write `set: {speed: 1}`")
        commands = []
        for name, value in given.items():
            if ("variable", name) not in self._foreign:
                with self.at(*where, name):
                    commands.append(self._set(name, value, is_before_start=where == ("set",)))
        return commands

    def _set(self, name: str, value: Any, *, is_before_start: bool) -> Command:
        return Command(SET, (name, value))

    def _parse_sentence(self, text: str) -> dict[str, Any]:
        verb, _, rest = text.replace("\N{NO-BREAK SPACE}", " ").strip().partition(" ")
        verb, rest = verb.lower(), rest.strip()
        if verb not in self.verbs and ("call", verb) not in self._foreign:
            raise BridgeError(f"a step cannot start with {verb!r}; {did_you_mean(verb, self.verbs)}")
        if verb != "set":
            return {"run": rest.removeprefix("for ").strip()} if verb == "run" else self._parse_verb(verb, rest)
        name, to, value = map(str.strip, rest.partition(" to "))
        if not to:
            raise BridgeError(f"cannot read the step {text!r}", help="write `set NAME to VALUE`")
        return {"set": {name: self._parse_value(name, value)}}

    def _parse_verb(self, verb: str, rest: str) -> dict[str, Any]:
        """The mapping that a sentence with one of the system's own verbs stands for."""
        return {verb: rest}

    def _parse_value(self, name: str, text: str) -> Any:
        return value_of(text)


def value_of(text: str) -> Any:
    """A number, a bool or JSON, if the text is one. Otherwise the text, without any quotes around it."""
    import json  # Most small runs do without it.

    # The JSON parser recurses in C, where a raised recursion limit would let it crash.
    if text.lstrip().startswith(("[", "{")) and text.count("[") + text.count("{") > _MOST_BRACKETS:
        raise LimitError(f"the value has more than {_MOST_BRACKETS} brackets", help="give it as `set:` in a scenario")
    for read in (int, float, lambda text: {"true": True, "false": False}[text.lower()], json.loads):
        try:
            return read(text)
        except (ValueError, KeyError):
            continue
    return unquoted(text)


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def listed(given: Any) -> Sequence[Any]:
    """A list as it is, None as no items, and any other value as one item."""
    return given if isinstance(given, list | tuple) else () if given is None else [given]


def frame_count(duration: Any, dt: float) -> int:
    """The number of frames of `dt` seconds in a duration such as `2 s` or `3 frames`, rounded up."""
    duration = from_numpy(duration)
    if isinstance(duration, int | float) and not isinstance(duration, bool) and duration >= 0:
        amount, unit = min(duration, 1e300), "s"
    elif isinstance(duration, str) and (match := _DURATION.fullmatch(duration.strip())):
        amount, unit = float(match[1]), match[2]
    else:
        raise BridgeError(f"{duration!r} is not a duration", help="write `2 s`, `250 ms`, `1 min` or `3 frames`")
    if not unit.startswith(("frame", "tick")):
        if dt <= 0:
            raise BridgeError(f"no time passes with a `dt` of {dt}", help="give the duration in frames")
        amount = amount * _SECONDS.get(unit, 1) / dt
    if amount > MAX_FRAMES:
        raise _too_long()
    return math.ceil(amount * (1 - 1e-7))  # A dt such as 0.016666666 must not add a frame.


def _too_long() -> LimitError:
    return LimitError(
        f"the scenario is longer than the limit of {MAX_FRAMES:,} frames",
        help="shorten it, use a larger `dt`, or step an instance from Python, which has no limit",
    )
