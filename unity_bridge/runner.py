"""`run`: one call for every system."""

import os
from typing import Any

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import MAX_CALLS, RunOptions, Scenario, Trace
from pyruntime.schema import MissingScripts, Stubs
from unity_bridge.assets.externals import Externals
from unity_bridge.assets.origin import Model
from unity_bridge.storage.io import load
from unity_bridge.systems import part

GivenScenario = Scenario | list[Any] | StrPath | None


def run(
    model: Model | StrPath,
    scenario: GivenScenario = None,
    missing_scripts: MissingScripts = "error",
    *,
    stubs: Stubs | None = None,
    seed: int | None = None,
    host: Any = None,
    blackboard: Blackboard | None = None,
    max_calls: int = MAX_CALLS,
) -> Trace:
    """Runs a model or a file as the original runtime does. What the C# would throw is in the trace, and is not raised.

    The model is compiled afresh, so edits always count.
    """
    if isinstance(model, str | os.PathLike):
        model = load(model)
    path = getattr(model, "path", None)
    options = in_project(RunOptions(missing_scripts, stubs, seed, host, blackboard, max_calls), path)
    try:
        trace: Trace = part(model, "pyruntime").run(model, as_scenario(scenario), options)
    except BridgeError as error:
        raise error.at(path) from None
    return trace


def as_scenario(given: GivenScenario) -> Scenario:
    """A path is read, and a list is the steps, as it is in a file."""
    if isinstance(given, str | os.PathLike):
        from unity_bridge.assets.scenarios import load_scenario

        return load_scenario(given)
    return {} if given is None else {"scenario": given} if isinstance(given, list) else given


def in_project(options: RunOptions, path: StrPath | None) -> RunOptions:
    """The options, with other assets looked up in the project around `path`."""
    externals = Externals(path)
    return options._replace(asset_path=externals.path_of, is_gone=externals.is_gone)
