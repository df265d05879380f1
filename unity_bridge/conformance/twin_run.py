"""The Python side of a comparison. It runs to its end whatever goes wrong, so that the difference can be placed."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from pyruntime.errors import BridgeError, LimitError, UnknownVariableError
from pyruntime.graph import Graph
from pyruntime.randomness import Draw, DrawMismatchError, RandomSource, ReplayedDraws
from pyruntime.running import BasePlan, Thrown, Trace
from pyruntime.schema import MissingScripts
from unity_bridge.assets.externals import Externals
from unity_bridge.assets.origin import Model
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.systems import system_of

PYTHON_ERROR = "a Python error"


class RecordedOrSeededDraws(ReplayedDraws):
    """Gives the recorded draws where the run asks for those, and seeded ones elsewhere."""

    def __init__(self, draws: Sequence[Draw] | None, seed: int = 0) -> None:
        super().__init__(draws or [])
        self._others = RandomSource(seed)

    def _next(self, kind: str, low: float, high: float) -> float:
        try:
            return super()._next(kind, low, high)
        except DrawMismatchError:
            return self._others._next(kind, low, high)


def run_twins(
    model: Model,
    recorded: Mapping[str, Any],
    missing_scripts: MissingScripts,
    max_calls: int,
    *,
    may_lack_variables: bool = False,
) -> Trace[Any]:
    """Runs the model with the inputs and draws of a recording.

    If the model `may_lack_variables`, a twin that asks for one of those is not at fault, and its error is raised.
    """
    plan: BasePlan[Any, Trace[Any]] = system_of(model).plan.for_scenario(
        model, recorded, missing_scripts=missing_scripts, other_files=Externals(model.path)
    )
    trace, steps = plan.play(recorded, random=RecordedOrSeededDraws(recorded.get("draws")), max_calls=max_calls)
    phase = "start"
    try:
        with user_errors_located():
            next(steps, None)
            phase = "start" if isinstance(model, Graph) else "update"  # All that a graph does is its start.
            deque(steps, maxlen=0)
    except Exception as error:
        is_excused = isinstance(error, LimitError) or (may_lack_variables and isinstance(error, UnknownVariableError))
        if is_excused or not any(event.kind == "start" for event in trace.events):
            raise
        # A twin that fails where the C# does not is a difference like any other.
        detail = str(error) if isinstance(error, BridgeError) else f"{type(error).__name__}: {error}"
        frame = len(trace.frames) if phase == "update" else -1
        trace.error = Thrown(PYTHON_ERROR, phase, frame, detail)
    return trace
