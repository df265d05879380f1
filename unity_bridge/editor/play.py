"""Play: the asset as it now stands, run from its start through the moves that the page has collected."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from pyruntime.errors import BridgeError
from pyruntime.running.cues import value_of
from pyruntime.schema import MissingScriptError, MissingScripts
from pyruntime.vars import ILayer, ValueType
from unity_bridge.assets.jsontext.lines import laid_out
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.editor.open_asset import OpenAsset
from unity_bridge.editor.protocol import argument
from unity_bridge.project.changes import Changes
from unity_bridge.runner import RunOptions, play
from unity_bridge.structure.playing import Controls, WaitingError
from unity_bridge.structure.wording import count, literal
from unity_bridge.systems import system_of
from unity_bridge.views.diagram import Diagram
from unity_bridge.views.replay import Replay

MAX_STEPS = 36_000
"""Ten minutes of frames. Each answer runs them all again, which is what lets an edit count from the start."""


class Play:
    """A request has the run's `length` in steps, and its `moves`: each an entry of a scenario, with its step `at`.

    A move gives a declared variable by its id, so that it outlasts a rename.
    """

    def __init__(self, asset: OpenAsset, body: Any, missing_scripts: MissingScripts, options: RunOptions) -> None:
        self._asset, self._body, self._system = asset, body, system_of(asset.model)
        self._structure = asset.editor().structure
        self._controls = (self._system.controls or (lambda: Controls))()(self._system.plan)
        self._variables = {each.label: each.source for each in self._structure.elements if each.kind == "variable"}
        self._scenario = self._read_scenario()
        options = {**options, **self._controls.run_options()}
        if options.get("seed") is None:
            options["seed"] = argument(body, "seed", int, 0)
        self._stubs = options.get("stubs")
        self._start = partial(play, asset.model, self._scenario, missing_scripts, options)

    def shown(self, located: Callable[[BridgeError], str]) -> dict[str, Any]:
        diagram = Diagram.of(self._structure)
        replay, controls = Replay(diagram), self._controls
        try:
            trace, steps = self._start()
        except MissingScriptError as error:
            ways = "--csharp or --tasks" if self._system.live_plan else "--tasks"
            return {"missing": {"message": error.message, "help": f"to run your own code, start `edit` with {ways}"}}
        stop = _finish(steps)
        narrator = self._system.narrator(self._asset.model, self._structure, trace, False)
        replay.add_runs({"": narrator}, has_ended=False)
        frames = [*trace.history, trace.unfinished] if trace.unfinished and not controls.question else trace.history
        frame = min(argument(self._body, "frame", int, MAX_STEPS), frames[-1].number if frames else -1)
        last = next((each for each in reversed(frames) if each.number == frame), None)
        return {
            "steps": [step._asdict() for step in replay.steps],
            "variables": diagram.variables,
            "notices": [*diagram.notices, *([f"The run was stopped: {located(stop)}"] if stop else [])],
            "done": len(trace.frames),
            "has_ended": bool(stop or trace.error) or len(trace.frames) >= MAX_STEPS,
            "inputs": list(self._inputs(last.values if last else {})),
            "can_name_inputs": not isinstance(self._asset.model, ILayer),
            "clock": narrator.when(last) if last and controls.rate else count(frame + 1, "step"),
            "step_title": controls.step_title,
            "rate": controls.rate,
            "calls": controls.calls(),
            "choices": controls.choices(trace),
            "question": controls.question,
            "reasons": controls.reasons(trace, frame) if last else [],
        }

    def save(self, path: Path) -> None:
        """Writes a scenario that `run` takes to the same result, with the random numbers that were drawn."""
        if path.suffix not in (".yaml", ".yml", ".json"):
            raise BridgeError("a scenario's name ends in .yaml or .json")
        trace, steps = self._start()
        if (stop := _finish(steps)) and not trace.unfinished:  # A frame that failed is saved, to fail again.
            raise stop
        if self._controls.question:
            raise BridgeError("a question is waiting", help="answer it first")
        scenario: dict[str, Any] = self._scenario | ({"draws": list(trace.draws)} if trace.draws else {})
        if self._stubs:
            scenario["stubs"] = {**self._scenario.get("stubs", {}), **self._stubs}
        as_yaml = yaml.safe_dump(scenario, default_flow_style=None, sort_keys=False, allow_unicode=True)
        changes, project = Changes(self._asset.project), self._asset.project
        if project and project.imports(path):
            changes.add_meta(path)
        text = laid_out(scenario) + "\n" if path.suffix == ".json" else as_yaml
        changes.add(path, text.replace("\n", changes.newline).encode())
        changes.write()

    def _read_scenario(self) -> dict[str, Any]:
        length, entries = argument(self._body, "length", int), dict[int, dict[str, Any]]()
        for move in argument(self._body, "moves", list):
            entry = entries.setdefault(argument(move, "at", int), {})
            if "set" in move:
                for key, value in argument(move, "set", dict).items():
                    if (name := self._name_of(key)) is not None:
                        entry.setdefault("set", {})[name] = self._typed(name, value)
            if "trigger" in move and (name := self._name_of(argument(move, "trigger", str))) is not None:
                entry.setdefault("trigger", []).append(name)
            for key in move.keys() & {"call", "choose"}:
                entry[key] = [*entry.get(key, ()), move[key]]
            entry |= {"play": move["play"]} if "play" in move else {}
        scenario = {"set": entries[0].pop("set")} if "set" in entries.get(0, ()) else {}
        scenario |= {"stubs": {"*": None}} if self._body.get("stand_in") else {}
        length = max(0, min(length, MAX_STEPS))
        starts = sorted({0, length, *(at for at in entries if 0 < at < length)})
        spans = ((entries.get(start, {}), range(start, end)) for start, end in pairwise(starts))
        return scenario | {"scenario": [entry for span in spans for entry in self._controls.entries(*span)]}

    def _name_of(self, key: str) -> str | None:
        """None for a variable that has been removed. Its moves count again after an undo."""
        if (element := self._structure.by_id.get(key)) and element.kind == "variable":
            return element.label
        return key if key in self._variables or not isinstance(self._asset.model, ILayer) else None

    def _typed(self, name: str, given: Any) -> Any:
        """Only a variable's type says whether `007` is text."""
        is_text = name in self._variables and self._variables[name].type in (ValueType.STRING, ValueType.OTHER)
        return given if is_text or not isinstance(given, str) else value_of(given)

    def _inputs(self, values: dict[str, Any]) -> Iterator[dict[str, Any]]:
        first = {name: variable.value for name, variable in self._variables.items()}
        for name, value in (first | self._scenario.get("set", {}) | values).items():
            if first.get(name, "") is not None:
                is_plain = isinstance(value, bool) or (isinstance(value, str) and name in first)
                can_trigger = isinstance(value, bool) and self._controls.has_triggers
                key = self._variables[name].element_id if name in first else name
                shown = value if is_plain else literal(value)
                yield {"key": key, "name": name, "value": shown, "can_trigger": can_trigger}


def _finish(steps: Iterator[None]) -> BridgeError | None:
    """Gives the error that stopped the run, such as an exception in a user's twin."""
    try:
        with user_errors_located(), suppress(WaitingError):
            for _ in steps:
                pass
    except BridgeError as error:
        return error
    return None
