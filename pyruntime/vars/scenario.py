"""Reads the scenarios of assets whose variables have types."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import Scenario
from pyruntime.running.cues import SET, Command, Cue, InputName, ScenarioReader, Where, frame_count, listed, unquoted
from pyruntime.schema.kinds import from_numpy
from pyruntime.vars.cells import assignable
from pyruntime.vars.model import ValueType, type_of
from pyruntime.vars.variables import OFFSETS, SETTERS, type_named

DEFAULT_DT = 1 / 60

_RESULT_TYPES: dict[str, Any] = {
    **dict.fromkeys(("frames", "steps", "log", "calls", "values"), list | None),
    **dict.fromkeys(("start", "saved", "error", "recorded"), Mapping | None),
}
_SETTER_TYPES = dict(zip(SETTERS, OFFSETS, strict=False))
_YAML_BOOLS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class VariableReader(ScenarioReader):
    """Values go by the variable's type, and a wrong name or type is refused.

    The steps of a recording, which is a scenario with a result, go to the C#'s setters as they are. There such a
    mistake only leaves a line in `notes`. One that `conform` made from an ordinary scenario says `checked`.
    """

    has_setters: ClassVar[bool] = True
    numbers_by_variable: ClassVar[bool] = True
    """If not, a recorded number picks its setter by having a decimal point or not."""

    def __init__(self, scenario: Scenario, foreign: Container[InputName], types: Mapping[str, ValueType]) -> None:
        results = self._result_keys(scenario)
        self.is_recording = bool(results)
        is_checked = "recorded" in results and (scenario["recorded"] or {}).get("checked")
        self._types, self.is_unchecked = types, bool(results) and self.has_setters and not is_checked
        super().__init__(scenario, foreign, results)

    def _result_keys(self, scenario: Scenario) -> list[str]:
        """The keys that hold a recording's result. A mistaken input such as `frames: 10` is not one of them."""
        if not isinstance(scenario, Mapping) or scenario.keys().isdisjoint(("scenario", "log", "error", "recorded")):
            return []
        found = [key for key, kind in _RESULT_TYPES.items() if key in scenario and isinstance(scenario[key], kind)]
        return [*found, "requires"] if found else []

    def _set(self, name: str, value: Any, *, is_before_start: bool) -> Command:
        if self.is_unchecked and not is_before_start:
            value_type = type_of(value)
            if self.numbers_by_variable and value_type in (ValueType.INTEGER, ValueType.FLOAT):
                value_type = ValueType.INTEGER if self._types.get(name) == ValueType.INTEGER else ValueType.FLOAT
            return self._set_slot(name, value_type, value)
        value_type = type_named(name, self._types)
        if value_type == ValueType.BOOL and isinstance(value, str):
            value = _YAML_BOOLS.get(value.lower(), value)
        return Command(SET, (name, _fitted(name, value_type, value)))

    def _set_slot(self, name: str, value_type: ValueType, value: Any) -> Command:
        self._expect(name, value_type)
        return Command(SETTERS[OFFSETS[value_type]], (name, _fitted(name, value_type, value)))

    def _expect(self, name: str, value_type: ValueType) -> None:
        try:
            declared = type_named(name, self._types)
            if OFFSETS.get(declared) != OFFSETS[value_type]:
                raise BridgeError(f"{name!r} has the type {declared.label}, but is set as {value_type.label}")
        except BridgeError as error:
            if not self.is_unchecked:
                raise
            self.notes[error.message] = None

    def _parse_value(self, name: str, text: str) -> Any:
        """Only the variable's type tells a number or a Bool from text."""
        if (value_type := self._types.get(name)) == ValueType.BOOL:
            return _YAML_BOOLS.get(text.lower(), unquoted(text))
        with suppress(ValueError):
            if value_type in (ValueType.INTEGER, ValueType.FLOAT):
                return int(text) if value_type == ValueType.INTEGER else float(text)
        return unquoted(text)


class FrameReader(VariableReader):
    """Reads the scenario of an agent that has an `update`. Each verb but `set` and `run` calls the agent."""

    keys: ClassVar[tuple[str, ...]] = ("dt", "draws")
    step_keys = ("set", "trigger", "call", "dt", "run")
    verbs: ClassVar[tuple[str, ...]] = ("set", "trigger", "run", "pause", "resume", "restart")
    default_duration: ClassVar[str] = "5 s"

    def __init__(self, scenario: Scenario, foreign: Container[InputName], types: Mapping[str, ValueType]) -> None:
        super().__init__(scenario, foreign, types)
        with self.at("dt"):
            self.dt = _checked_dt(scenario.get("dt", DEFAULT_DT))
            by_default = self._steps({"run": self.default_duration}, ()) if self.entries is None else []
        self._cues = self.read_cues(self.entries) if self.entries else by_default

    def cues(self, agent: Any) -> Iterable[Cue]:
        return self._cues

    def dt_of(self, step: int) -> float:
        return self._cues[step].advance.arguments[0] if 0 <= step < len(self._cues) else 0.0

    def _steps(self, entry: Scenario, where: Where) -> list[Cue]:
        dt = _checked_dt(entry.get("dt", self.dt))
        count = frame_count(entry["run"], dt) if "run" in entry else int("dt" in entry)
        return [Cue((), Command("update", (float32(dt),)))] * count

    def _last_step(self) -> Cue:
        return self._steps({"dt": self.dt}, ())[0]

    def _parse_verb(self, verb: str, rest: str) -> dict[str, Any]:
        return {"call": [[verb, rest] if rest else verb]}

    def _inputs(self, entry: Scenario, where: Where) -> list[Command]:
        calls = [*(["trigger", name] for name in listed(entry.get("trigger"))), *listed(entry.get("call"))]
        return [*super()._inputs(entry, where), *filter(None, map(self._call, calls))]

    def _call(self, given: Any) -> Command | None:
        """The command for one entry of `call`, or None if it is for another asset of the scene."""
        name, *arguments = listed(given) or [""]
        spelling = str(name).lower().replace("_", "").replace("settrigger", "trigger")
        methods = [*(verb for verb in self.verbs if verb not in ("set", "run")), *(SETTERS if self.has_setters else ())]
        method = next((method for method in methods if method.replace("_", "") == spelling), None)
        target = ("node", str(arguments[0]).partition("/")[0]) if method == "play" and arguments else None
        if ("call", spelling) in self._foreign or (target or ("variable", str(*arguments[:1]))) in self._foreign:
            return None
        if method is None:
            raise BridgeError(
                f"there is no call {name!r}; {did_you_mean(str(name), methods)}",
                help="a call with arguments is a list inside the list of calls: `call: [[set_int, ammo, 3]]`",
            )
        if len(arguments) != (wanted := 2 if method in SETTERS else int(method in ("trigger", "play"))):
            raise BridgeError(f"{name} takes {wanted} argument{'' if wanted == 1 else 's'}, but has {len(arguments)}")
        if arguments and not isinstance(arguments[0], str):
            raise BridgeError(f"{name} takes a name, not {arguments[0]!r}", help="put the name in quotes")
        if method in SETTERS:
            return self._set_slot(arguments[0], _SETTER_TYPES[method], arguments[1])
        if method == "trigger":
            self._expect(arguments[0], ValueType.BOOL)
        return Command("set_trigger" if method == "trigger" else method, tuple(arguments))


def _fitted(name: str, value_type: ValueType, value: Any) -> Any:
    is_whole = value_type == ValueType.INTEGER and isinstance(value, float) and value.is_integer()
    return assignable(name, value_type, int(value) if is_whole else value)


def _checked_dt(dt: Any) -> float:
    dt = from_numpy(dt)
    if isinstance(dt, bool) or not isinstance(dt, int | float) or not abs(dt) < 1e38:
        raise BridgeError(f"`dt` must be a number of seconds, not {dt!r}")
    return dt
