"""Compares a run in Python with a recording. It serves every system, and needs no .NET."""

from typing import Any, cast

from pyruntime.dotnet import StackOverflowException
from pyruntime.errors import BridgeError
from pyruntime.graph import Graph, GraphTrace
from pyruntime.randomness import DrawMismatchError
from pyruntime.running import MAX_CALLS
from pyruntime.schema import Asset, MissingScripts
from unity_bridge.assets.origin import Model
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.conformance.equality import details, first_difference, same, with_mono_text
from unity_bridge.conformance.recordings import Recording
from unity_bridge.conformance.results import Divergence, Result
from unity_bridge.conformance.timeline import Timeline
from unity_bridge.conformance.twin_run import run_twins
from unity_bridge.conformance.twins_reached import twins_reached
from unity_bridge.runner import run


def replay(
    model: Model, recording: Recording, missing_scripts: MissingScripts = "error", max_calls: int = MAX_CALLS
) -> Result:
    result = Result(str(model.path), "differs", "recorded", recording=str(recording.path))
    if not recording.results:
        remedy = "record it (--record)" if isinstance(model, Asset) else "add what `run --format json` prints"
        raise BridgeError("the recording has inputs, but no result", path=recording.path, help=remedy)
    timeline = None
    try:
        with user_errors_located():
            trace = run(model, recording.data, missing_scripts, max_calls=max_calls)
        outcome, result = trace.to_dict(), result._replace(twins=twins_reached(model, recording.data, trace))
        if not (trace.error and trace.error.type == StackOverflowException.__name__):
            outcome["draws"] = list(trace.draws)
    except DrawMismatchError as mismatch:
        if not isinstance(model, Graph):
            return result._replace(parting=Divergence("the random draws", "other draws", mismatch.message))
        outcome = {}
    reference, ours = _sides(recording, outcome)
    if isinstance(model, Graph) and (recording.pulled or not same(reference, ours)):
        # A second run, which is watched, sees what each pull gives and can name the node and the port.
        timeline = Timeline(model, cast(GraphTrace, run_twins(model, recording.data, missing_scripts, max_calls)))
        reference, ours = _sides(recording, timeline.result)
    unchecked = [key for key, value in outcome.items() if value and key not in reference]
    if same(reference, ours):
        return result._replace(status="agrees", notes=[f"the recording has no `{key}`" for key in unchecked])
    parting = (timeline and timeline.divergence(reference)) or first_difference(model, reference, ours)
    notes = ["the recording has no `draws`, so the run drew other random numbers"] if "draws" in unchecked else []
    return result._replace(parting=parting, details=details(reference, ours, "recorded"), notes=notes)


def _sides(recording: Recording, outcome: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the recording holds, and the same parts of our outcome."""
    optional = {"draws": recording.data.get("draws"), "pulled": recording.pulled}
    reference = recording.results | {key: held for key, held in optional.items() if held is not None and key in outcome}
    ours = {key: outcome[key] for key in reference if key in outcome}
    return with_mono_text(reference, ours) if recording.runtime == "coreclr" else reference, ours
