"""What the pytest plugin gives to a user's tests."""

import math
import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, get_args, overload

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, StrPath, did_you_mean
from pyruntime.running import Level, Trace
from pyruntime.running.trace import RoutineLine
from pyruntime.schema import Asset, MissingScripts
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.runner import GivenScenario, RunOptions, as_scenario, run, runnable
from unity_bridge.runner.scenes import SceneTrace
from unity_bridge.storage.io import ModelT, load
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.escaping import printable
from unity_bridge.structure.wording import literal
from unity_bridge.views.report import report

if TYPE_CHECKING:
    from unity_bridge.storage.io import AnyModel


class Unity:
    """The `unity` fixture. Paths start from the project's folder, wherever pytest was started."""

    def __init__(
        self, root: Path, missing_scripts: MissingScripts, rootdir: Path | None = None, **for_csharp: Unpack[RunOptions]
    ) -> None:
        """A path that exists from `rootdir` starts there instead.

        `for_csharp` holds the default options for runs of the C#. Its `csharp` turns those runs on.
        """
        self._rootdir = rootdir or root
        self.root, self._missing_scripts, self._for_csharp = root, missing_scripts, for_csharp

    @overload
    def load(self, path: StrPath) -> "AnyModel": ...
    @overload
    def load(self, path: StrPath, expected: type[ModelT]) -> ModelT: ...
    def load(self, path: StrPath, expected: Any = None) -> Any:
        """Loads the model at `path`. Fails the test if it cannot be read, or is not of the class `expected`."""
        __tracebackhide__ = True
        try:
            return load(self._locate(path), expected)
        except BridgeError as error:
            raise _failure(str(error)) from None

    def run(
        self,
        asset: Model | StrPath,
        scenario: GivenScenario = None,
        *,
        set: Mapping[str, Any] | None = None,
        throws: str | None = None,
        missing_scripts: MissingScripts | None = None,
        **options: Unpack[RunOptions],
    ) -> "Outcome":
        """Runs an asset, and fails the test if the run throws.

        Args:
            asset: A model, or the path of an asset, a scene or a prefab.
            scenario: The inputs: a mapping, a list of steps, or the path of a scenario file.
            set: Starting values of variables. They override the scenario's.
            throws: The name of the exception that the run must throw, such as "NullReferenceException".
            missing_scripts: "error" or "null"; by default what `--unity-missing-scripts` says.
            **options: Passed on to `ub.run`, such as `stubs`, `host` or `csharp`. Here `seed` is 0 by default.
        """
        __tracebackhide__ = True
        options.setdefault("seed", 0)
        try:
            model = runnable(self._locate(asset) if isinstance(asset, str | os.PathLike) else asset)
            inputs = as_scenario(self._locate(scenario) if isinstance(scenario, (str, os.PathLike)) else scenario)
            has_csharp = isinstance(model, Asset | LoadedScene)
            if options.get("csharp", has_csharp and self._for_csharp.get("csharp")):
                options = self._for_csharp | options | {"csharp": True}
                options["project"] = options.get("project") or self.root
                model = runnable(model, csharp=True)
            outcome = Outcome(model, run(model, inputs, missing_scripts or self._missing_scripts, set=set, **options))
        except BridgeError as error:
            raise _failure(str(error)) from None
        thrown = outcome.trace.error and outcome.trace.error.type
        if thrown != throws:
            raise _failure(f"the run threw {thrown or 'nothing'}{f', not {throws}' if throws else ''}\n\n{outcome}")
        return outcome

    def _locate(self, path: StrPath) -> Path:
        return near if files.exists(near := self._rootdir / path) else self.root / path


class Outcome:
    """The result of one run. An `assert_` method returns the outcome if it holds, and otherwise shows the run."""

    def __init__(self, model: Model | LoadedScene, trace: Trace[Any]) -> None:
        self.model, self.trace, self.variables = model, trace, trace.variables

    def __getitem__(self, name: str) -> "Outcome":
        """The outcome of the component on the GameObject `name`, after a run of a scene or prefab."""
        __tracebackhide__ = True
        if not isinstance(self.trace, SceneTrace):
            raise _failure("only the run of a scene or prefab has components")
        if name not in self.trace.components:
            raise _failure(f"no component {name!r} ran; {did_you_mean(name, self.trace.components)}")
        return Outcome(self.trace.scene.running_models()[name], self.trace[name])

    def said(self) -> list[str]:
        """The subtitles and the questions that a dialog showed."""
        calls = (event.value for event in self.trace.events if event.kind == "call")
        return [call[1] for call in calls if call[0] in ("ShowSubtitle", "ShowInputs")]

    def messages(self, level: Level | None = None) -> list[str]:
        """What was logged, without the lines that the C# logs on every run. `level` picks one level of them."""
        if level not in (None, *get_args(Level)):
            raise _failure(f"there is no level {level!r}; {did_you_mean(str(level), get_args(Level))}")
        lines = (line for line in self.trace.log if not isinstance(line, RoutineLine))
        return [line.message for line in lines if level in (None, line.level)]

    def assert_variables(self, expected: Mapping[str, Any] | None = None, /, **more: Any) -> Self:
        """Asserts the final values of variables, given as the mapping `expected` or as keywords in `more`.

        A Float is compared as a 32-bit float, so that 0.1 equals the variable's 0.1.
        """
        __tracebackhide__ = True
        problems = []
        for name, value in {**(expected or {}), **more}.items():
            if name not in self.variables:
                problems.append(f"there is no variable {name!r}; {did_you_mean(name, self.variables)}")
            elif not _holds(self.variables[name], value):
                shown = literal(value) if isinstance(value, (float, str, bool)) else repr(value)
                problems.append(f"{name} is {literal(self.variables[name])}, not {shown}")
        return self._unless("\n".join(problems))

    def assert_logged(self, *texts: str, level: Level | None = None) -> Self:
        """Asserts that each of `texts` is part of a message, in this order. With `level`, only its messages count."""
        __tracebackhide__ = True
        return self._unless(_first_absent(texts, self.messages(level), f"{level or 'logged'} message"))

    def assert_not_logged(self, text: str = "", *, level: Level | None = None) -> Self:
        """Asserts that no message contains `text`, or with no text that nothing was logged.

        With `level`, only its messages count. Without it, the text must not be in a line of a dialog either.
        """
        __tracebackhide__ = True
        found = [message for message in self.messages(level) if text in message]
        self._unless("\n".join(f"{literal(message)} was logged" for message in found))
        return self.assert_not_said(text) if text and not level else self

    def assert_said(self, *texts: str) -> Self:
        """Asserts that each of `texts` is part of a subtitle or a question, in this order."""
        __tracebackhide__ = True
        return self._unless(_first_absent(texts, self.said(), "line that was said"))

    def assert_not_said(self, text: str = "") -> Self:
        """Asserts that no subtitle or question contains `text`, or with no text that nothing was said."""
        __tracebackhide__ = True
        return self._unless("\n".join(f"{literal(line)} was said" for line in self.said() if text in line))

    def assert_state(self, path: str) -> Self:
        """Asserts that the state or node `path` is active at the end: `Aim`, or with its parents `Combat/Aim`."""
        __tracebackhide__ = True
        traces = self.trace.components.values() if isinstance(self.trace, SceneTrace) else [self.trace]
        actives = [trace.active for trace in traces if trace.active]
        for titles in actives:
            if any("/".join(titles[start:end]) == path for start, end in combinations(range(len(titles) + 1), 2)):
                return self
        return self._unless(f"the run ended in {' and '.join(map('/'.join, actives)) or 'no state'}, not in {path}")

    def _unless(self, problem: str) -> Self:
        __tracebackhide__ = True
        if problem:
            raise _failure(f"{problem}\n\n{self}")
        return self

    def __str__(self) -> str:
        return f"The run of {self.model.path or 'the model'}:\n{report(self.model, self.trace, verbose=False)}"

    def __repr__(self) -> str:
        return f"<Outcome {', '.join(f'{name}={literal(value)}' for name, value in self.variables.items())}>"


def _first_absent(texts: Sequence[str], lines: Sequence[str], what: str) -> str:
    """Describes the first text that is in no line after those of the texts before it. Empty if all are found."""
    remaining, after = iter(lines), ""
    for text in texts:
        if not any(text in line for line in remaining):
            return f"no {what}{after} has {literal(text)}"
        after = f" after {literal(text)}"
    return ""


def _holds(actual: Any, expected: Any) -> bool:
    if isinstance(actual, float) and type(expected) in (int, float):
        return actual == float32(expected) or (math.isnan(actual) and math.isnan(expected))
    return bool(actual == expected) and isinstance(actual, bool) == isinstance(expected, bool)


def _failure(message: str) -> AssertionError:
    return AssertionError(printable(message))
