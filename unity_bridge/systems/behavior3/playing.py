"""Playing a Behavior3 tree in the editor."""

from pyruntime.behavior3.scenario import DEFAULT_STEP_MS
from unity_bridge.structure.playing import Controls


class TickControls(Controls):
    rate = 1000 // DEFAULT_STEP_MS
