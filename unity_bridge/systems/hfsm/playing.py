"""Playing a state machine in the editor."""

from typing import Any

from pyruntime.hfsm import HfsmTrace
from pyruntime.running import Trace
from unity_bridge.structure.playing import Controls


class MachineControls(Controls):
    def reasons(self, trace: Trace[Any], frame: int) -> list[dict[str, Any]]:
        if not (isinstance(trace, HfsmTrace) and trace.last):
            return []
        return [
            {"element": each.edge.element_id, "title": str(each.edge), "text": each.outcome, "fired": each.fired}
            for each in trace.why(frame=frame)
        ]
