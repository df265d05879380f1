"""Systems that `run` can play with a person at the terminal. Each is a module with `play`, named after the system."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from pyruntime.running import Trace
from unity_bridge.assets.origin import Model


def player_for(model: Model) -> Callable[..., Trace] | None:
    """`play(model, scenario, verbose, **run_options)`, which prints as it goes."""
    name = f"{__name__}.{model.system}"
    return import_module(name).play if find_spec(name) else None
