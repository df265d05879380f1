"""What the pytest plugin gives to a user's tests."""

import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self, get_args

import pytest

from pyruntime.dotnet import float32
from pyruntime.errors import BridgeError, StrPath, did_you_mean
from pyruntime.running import Level, Trace
from pyruntime.schema import MissingScripts
from unity_bridge.assets.origin import Model
from unity_bridge.conformance.conform import conform
from unity_bridge.conformance.report import result_lines
from unity_bridge.runner import GivenScenario, as_scenario, run
from unity_bridge.storage.io import load
from unity_bridge.structure.wording import literal, printable
from unity_bridge.views.reports.graph import is_end_of_chain
from unity_bridge.views.show import report


class Unity:
    """The `unity` fixture. Paths start from the project's folder, wherever pytest was started."""

    def __init__(self, root: Path, missing_scripts: MissingScripts) -> None:
        self.root, self._missing_scripts = root, missing_scripts

    def load(self, path: StrPath) -> Any:
        __tracebackhide__ = True
        try:
            return load(self.root / path)
        except BridgeError as error:
            raise _failure(str(error)) from None

    def run(
        self,
        asset: Model | StrPath,
        scenario: GivenScenario = None,
        *,
        set: Mapping[str, Any] | None = None,
        throws: str | None = None,
        **options: Any,
    ) -> "Outcome":
        """Takes the options of `ub.run`, with 0 as the seed. Fails the test unless the run throws just `throws`."""
        __tracebackhide__ = True
        model = self.load(asset) if isinstance(asset, (str, os.PathLike)) else asset
        options = {"seed": 0, "missing_scripts": self._missing_scripts, **options}
        try:
            inputs = as_scenario(self.root / scenario if isinstance(scenario, (str, os.PathLike)) else scenario)
            if set:
                inputs = {**inputs, "set": {**(inputs.get("set") or {}), **set}}
            outcome = Outcome(model, run(model, inputs, **options))
        except BridgeError as error:
            raise _failure(str(error)) from None
        thrown = outcome.trace.error and outcome.trace.error.type
        if thrown != throws:
            raise _failure(f"the run threw {thrown or 'nothing'}{f', not {throws}' if throws else ''}\n\n{outcome}")
        return outcome


class Outcome:
    """One run. A failed `assert_` method shows what the run did, and one that holds returns the outcome."""

    def __init__(self, model: Model, trace: Trace) -> None:
        self.model, self.trace, self.variables = model, trace, trace.variables

    def messages(self, level: Level | None = None) -> list[str]:
        """What was logged, without the lines that a graph logs at set-up and at the end of every chain."""
        if level not in (None, *get_args(Level)):
            raise _failure(f"there is no level {level!r}; {did_you_mean(str(level), get_args(Level))}")
        routine = {line for line in getattr(self.trace, "set_up_log", ()) if line.level == "log"}
        lines = (line for line in self.trace.log if line not in routine and not is_end_of_chain(line))
        return [line.message for line in lines if level in (None, line.level)]

    def assert_variables(self, expected: Mapping[str, Any] | None = None, /, **more: Any) -> Self:
        """A Float is compared as a 32-bit float, so that 0.1 equals the variable's 0.1."""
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
        """Each text is part of a message, in this order."""
        __tracebackhide__ = True
        remaining, after = iter(self.messages(level)), ""
        for text in texts:
            if not any(text in message for message in remaining):
                return self._unless(f"no {level or 'logged'} message{after} has {literal(text)}")
            after = f" after {literal(text)}"
        return self

    def assert_not_logged(self, text: str = "", *, level: Level | None = None) -> Self:
        __tracebackhide__ = True
        found = [message for message in self.messages(level) if text in message]
        return self._unless("\n".join(f"{literal(message)} was logged" for message in found))

    def _unless(self, problem: str) -> Self:
        __tracebackhide__ = True
        if problem:
            raise _failure(f"{problem}\n\n{self}")
        return self

    def __str__(self) -> str:
        return f"The run of {self.model.path or 'the model'}:\n{report(self.model, self.trace, verbose=False)}"

    def __repr__(self) -> str:
        return f"<Outcome {', '.join(f'{name}={literal(value)}' for name, value in self.variables.items())}>"


class RecordingFile(pytest.File):
    def __init__(self, *, missing_scripts: MissingScripts, **node: Any) -> None:
        super().__init__(**node)
        self.missing_scripts = missing_scripts

    def collect(self) -> Iterator[pytest.Item]:
        yield Replay.from_parent(self, name="replay")


class Replay(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, RecordingFile)
        (result,) = conform(self.path, recorded=True, missing_scripts=self.parent.missing_scripts).results
        text = printable("\n".join(result_lines(result)))
        if result.status == "skipped":
            pytest.skip(text)
        if result.status != "agrees":
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


def _holds(actual: Any, expected: Any) -> bool:
    if isinstance(actual, float) and type(expected) in (int, float):
        return actual == float32(expected) or (math.isnan(actual) and math.isnan(expected))
    return bool(actual == expected) and isinstance(actual, bool) == isinstance(expected, bool)


def _failure(message: str) -> AssertionError:
    return AssertionError(printable(message))
