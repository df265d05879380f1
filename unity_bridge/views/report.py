"""What `run` prints."""

from typing import TYPE_CHECKING, Any

from pyruntime.running import Trace
from unity_bridge.assets.origin import Model
from unity_bridge.structure.escaping import without_ci_commands
from unity_bridge.structure.wording import paths_around
from unity_bridge.systems import system_of
from unity_bridge.views.show import component_lines

if TYPE_CHECKING:
    from unity_bridge.storage.scenes import LoadedScene


def report(model: "Model | LoadedScene", trace: Trace[Any], *, verbose: bool = False) -> str:
    """Returns what a run did, as `unity-bridge run` prints it.

    Args:
        model: The model or scene that was run.
        trace: What `run` returned for it.
        verbose: Adds the routine log lines, and each system's details such as why a transition did not fire.
    """
    if not isinstance(model, Model):
        traces, lines = getattr(trace, "components", {}), []
        for name, component in model.named_components().items():
            body = report(model.model(component), traces[name], verbose=verbose) if name in traces else ""
            lines += component_lines(model, component, body.splitlines())
        return "\n".join(lines)
    with paths_around(model.path):
        return without_ci_commands("\n".join(system_of(model).narrate(model, trace, verbose=verbose).report()))
