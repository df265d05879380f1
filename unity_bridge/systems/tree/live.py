"""A tree that runs in the C#."""

from collections.abc import Sequence
from typing import Any

from pyruntime.running import Frame
from pyruntime.schema import Serialized
from pyruntime.tree import Node, Plan, State, TreeTrace
from pyruntime.tree.state import RESULTS, TaskRun
from pyruntime.tree.stubs import ServiceStub, TaskStub
from unity_bridge.live.playback import LivePlan, Playback


class _Playback(Playback[TreeTrace]):
    def new_stub_run(self, stub: Any) -> Any:
        if not isinstance(stub, TaskStub):
            return super().new_stub_run(stub)
        nodes = (entry for entry in self.model.stored if isinstance(entry, Node))
        self.remote.runs = []  # A tree's agent keeps them for checkpoints, which a run of the C# does not have.
        return TaskRun(self.remote, next(node for node in nodes if node.task and node.task.file_id == stub.file_id))

    def on_nodes(self, file_ids: list[int]) -> None:
        stored = {entry.file_id: entry for entry in self.model.stored}
        self._nodes = [stored[file_id] for file_id in file_ids]

    def on_start(self, node: int) -> None:
        self.emit("start", self._nodes[node])

    def on_end(self, node: int) -> None:
        self.emit("end", self._nodes[node])

    def on_result(self, node: int, state: int) -> None:
        self.emit("result", self._nodes[node], RESULTS.get(State(state), "error"))

    def on_frame(self, number: int, status: int | None, running: list[int]) -> None:
        self.record(Frame(), number, [self._nodes[node] for node in running], None if status is None else State(status))


class LiveTree(LivePlan, Plan):
    playback = _Playback

    def _stub_methods(self, stub: Serialized) -> Sequence[str]:
        return ("start", "update") if isinstance(stub, TaskStub) else ("tick",) if isinstance(stub, ServiceStub) else ()
