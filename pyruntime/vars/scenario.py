"""Reads a scenario into the calls to make on a component, frame by frame."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, LimitError, did_you_mean
from pyruntime.running import Scenario, check_entry, check_scenario, error_location
from pyruntime.schema.kinds import from_numpy
from pyruntime.vars.cells import assignable
from pyruntime.vars.model import ILayer, ValueType, type_of
from pyruntime.vars.variables import OFFSETS, SETTERS, type_named

MAX_FRAMES = 1_000_000
DEFAULT_DT = 1 / 60
DEFAULT_RUN = "5 s"

_RESULT_TYPES: dict[str, Any] = {
    **dict.fromkeys(("frames", "steps", "log"), list | None),
    **dict.fromkeys(("start", "saved", "error", "recorded"), Mapping | None),
}
_STEP_KEYS = ("set", "trigger", "call", "dt", "run")
_DURATION = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *(ms|s|sec|seconds?|min|minutes?|frames?)")
_SECONDS = {"ms": 0.001, "min": 60, "minute": 60, "minutes": 60}
_SETTER_TYPES = dict(zip(SETTERS, OFFSETS, strict=False))
_YAML_BOOLS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Call(NamedTuple):
    """A method of the running component, by its Python name."""

    method: str
    arguments: tuple[Any, ...] = ()


class Step(NamedTuple):
    """Make the calls, then update `frames` times."""

    calls: tuple[Call, ...]
    dt: float
    frames: int = 1


def perform(component: object, calls: Sequence[Call]) -> None:
    for method, arguments in calls:
        getattr(component, method)(*arguments)


class Inputs:
    """What the scenarios of state machines, trees and dialogs share: variables to set, and errors that name the line.

    A recording, which is a scenario with a result, goes to the C#'s setters as it is, and a wrong name or type leaves a
    line in `notes`. In any other, values go by the variable's type, and such mistakes are refused.
    """

    def __init__(
        self, layer: ILayer, scenario: Scenario, keys: Sequence[str] = (), *, numbers_by_variable: bool = True
    ) -> None:
        """Without `numbers_by_variable`, a recorded number picks its setter by having a decimal point or not."""
        self.scenario = scenario
        self.notes: dict[str, None] = {}
        self._types = {value.name: value.type for value in layer.values if value}
        self._numbers_by_variable = numbers_by_variable
        self.at, self.checked = partial(error_location, scenario), partial(check_entry, scenario)
        results = _result_keys(scenario)
        check_scenario(scenario, ("scenario", "set", *keys, *results), "the scenario")
        with self.at("scenario"):
            self.entries: Sequence[Any] | None = scenario.get("scenario")
            if not isinstance(self.entries, list | tuple | None):
                raise BridgeError("`scenario` must be a list of steps")
        self.as_recorded = False
        self.before_start = self.sets(scenario.get("set"), "set")
        self.as_recorded = bool(results)

    def sets(self, given: Any, *keys: str | int) -> list[Call]:
        """The setter calls for the `set` mapping at `keys`."""
        with self.at(*keys):
            if not isinstance(given, Mapping | None):
                raise BridgeError("`set` must map variable names to values", help="write `set: {speed: 1}`")
        calls = []
        for name, value in (given or {}).items():
            with self.at(*keys, name):
                calls.append(self._recorded_set(name, value) if self.as_recorded else self._set(name, value))
        return calls

    def _set(self, name: str, value: Any) -> Call:
        value_type = type_named(name, self._types)
        if value_type == ValueType.BOOL and isinstance(value, str):
            value = _YAML_BOOLS.get(value.lower(), value)
        return _setter(name, value_type, value)

    def _recorded_set(self, name: str, value: Any) -> Call:
        value_type = type_of(value)
        if self._numbers_by_variable and value_type in (ValueType.INTEGER, ValueType.FLOAT):
            value_type = ValueType.INTEGER if self._types.get(name) == ValueType.INTEGER else ValueType.FLOAT
        return self._slot_set(name, value_type, value)

    def _slot_set(self, name: str, value_type: ValueType, value: Any) -> Call:
        self._expect(name, value_type)
        return _setter(name, value_type, value)

    def _expect(self, name: str, value_type: ValueType) -> None:
        try:
            declared = type_named(name, self._types)
            if OFFSETS.get(declared) != OFFSETS[value_type]:
                raise BridgeError(f"{name!r} has the type {declared.label}, but is set as {value_type.label}")
        except BridgeError as error:
            if not self.as_recorded:
                raise
            self.notes[error.message] = None


class FrameInputs(Inputs):
    """A scenario for a component with an `update`. `methods` has the number of text arguments of each of its calls."""

    def __init__(
        self,
        layer: ILayer,
        scenario: Scenario,
        methods: Mapping[str, int],
        keys: Sequence[str] = (),
        *,
        numbers_by_variable: bool = True,
    ) -> None:
        super().__init__(layer, scenario, ("dt", *keys), numbers_by_variable=numbers_by_variable)
        self._methods = {**methods, "set_trigger": 1, **dict.fromkeys(SETTERS, 2)}
        self._by_spelling = {method.replace("_", ""): method for method in self._methods}
        with self.at("dt"):
            self._dt = _checked_dt(scenario.get("dt", DEFAULT_DT))
        self.steps = list(self._steps([{"run": DEFAULT_RUN}] if self.entries is None else self.entries))

    def frames(self) -> Iterator[tuple[tuple[Call, ...], float]]:
        """For each frame, the calls to make before its update, and its delta time."""
        for calls, dt, count in self.steps:
            for number in range(count):
                yield () if number else calls, dt

    def _steps(self, entries: Sequence[Any]) -> Iterator[Step]:
        """Inputs that come with no time wait for the next frame."""
        calls: list[Call] = []
        total = 0
        for number, given in enumerate(entries):
            where = ("scenario", number)
            with self.at(*where):
                entry = self._sentence(given) if isinstance(given, str) else given
                self.checked(entry, _STEP_KEYS, f"step {number + 1}", *where)
                calls += self.sets(entry.get("set"), *where, "set")
                calls += [self._call(["set_trigger", name]) for name in _listed(entry.get("trigger"))]
                calls += [self._call(call) for call in _listed(entry.get("call"))]
                dt = _checked_dt(entry.get("dt", self._dt))
                count = _frame_count(entry["run"], dt) if "run" in entry else int("dt" in entry)
                total += count
                if total > MAX_FRAMES:
                    raise _too_long()
            if count:
                yield Step(tuple(calls), float32(dt), count)
                calls = []
        if calls:
            yield Step(tuple(calls), float32(self._dt))

    def _sentence(self, text: str) -> dict[str, Any]:
        verb, _, rest = text.replace("\N{NO-BREAK SPACE}", " ").strip().partition(" ")
        rest = rest.strip()
        match verb.lower():
            case "run":
                return {"run": rest.removeprefix("for ").strip()}
            case "trigger":
                return {"trigger": rest}
            case "set" if " to " in rest:
                name, _, value = rest.partition(" to ")
                return {"set": {name.strip(): _spelt(value.strip(), self._types.get(name.strip()))}}
            case "set":
                raise BridgeError(f"cannot read the step {text!r}", help="write `set NAME to VALUE`")
            case method if method in self._methods:
                return {"call": [[method, rest] if rest else method]}
        verbs = ["set", "trigger", "run", *(method for method in self._methods if "_" not in method)]
        raise BridgeError(f"a step cannot start with {verb!r}; {did_you_mean(verb, verbs)}")

    def _call(self, given: Any) -> Call:
        name, *arguments = _listed(given) or [""]
        method = self._by_spelling.get(str(name).lower().replace("_", ""))
        if method is None:
            raise BridgeError(
                f"there is no call {name!r}; {did_you_mean(str(name), self._methods)}",
                help="a call with arguments is a list inside the list of calls: `call: [[set_int, ammo, 3]]`",
            )
        if len(arguments) != self._methods[method]:
            raise BridgeError(f"{name} takes {self._methods[method]} arguments, but has {len(arguments)}")
        if arguments and not isinstance(arguments[0], str):
            raise BridgeError(f"{name} takes a name, not {arguments[0]!r}", help="put the name in quotes")
        if method in _SETTER_TYPES:
            return self._slot_set(arguments[0], _SETTER_TYPES[method], arguments[1])
        if method == "set_trigger":
            self._expect(arguments[0], ValueType.BOOL)
        return Call(method, tuple(arguments))


def _result_keys(scenario: Scenario) -> list[str]:
    """The keys that make it a recording. `frames: 10`, or a list of `steps` and nothing else, was meant as an input."""
    if not isinstance(scenario, Mapping) or scenario.keys().isdisjoint(("scenario", "log", "error", "recorded")):
        return []
    found = [key for key, of_type in _RESULT_TYPES.items() if key in scenario and isinstance(scenario[key], of_type)]
    return [*found, "requires"] if found else []


def _setter(name: str, value_type: ValueType, value: Any) -> Call:
    is_whole = value_type == ValueType.INTEGER and isinstance(value, float) and value.is_integer()
    checked = assignable(name, value_type, int(value) if is_whole else value)
    return Call(SETTERS[OFFSETS[value_type]], (name, checked))


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else () if given is None else [given]


def _spelt(text: str, value_type: ValueType | None) -> Any:
    """A value in a sentence, which only the variable's type tells from text."""
    with suppress(ValueError):
        if value_type in (ValueType.INTEGER, ValueType.FLOAT):
            return int(text) if value_type == ValueType.INTEGER else float(text)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _checked_dt(dt: Any) -> float:
    dt = from_numpy(dt)
    if isinstance(dt, bool) or not isinstance(dt, int | float) or not abs(dt) < 1e38:
        raise BridgeError(f"`dt` must be a number of seconds, not {dt!r}")
    return dt


def _frame_count(duration: Any, dt: float) -> int:
    """A time is rounded up to whole frames."""
    duration = from_numpy(duration)
    if isinstance(duration, int | float) and not isinstance(duration, bool) and duration >= 0:
        amount, unit = min(duration, 1e300), "s"
    elif isinstance(duration, str) and (match := _DURATION.fullmatch(duration.strip())):
        amount, unit = float(match[1]), match[2]
    else:
        raise BridgeError(f"{duration!r} is not a duration", help="write `2 s`, `250 ms`, `1 min` or `3 frames`")
    if not unit.startswith("frame"):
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
