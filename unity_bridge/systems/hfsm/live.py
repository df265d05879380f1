"""A state machine that runs in the C#."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.hfsm import HfsmFrame, HfsmTrace, Layer, Node, Plan
from pyruntime.hfsm.compiled import CompiledNode
from pyruntime.hfsm.frames import Check
from pyruntime.hfsm.nodes import StateRun
from pyruntime.hfsm.stubs import ServiceStub, StateStub
from pyruntime.schema import Serialized
from unity_bridge.live.documents import Document
from unity_bridge.live.playback import LivePlan, Playback
from unity_bridge.live.world import World


class _Playback(Playback[HfsmTrace]):
    routine, first_frame = re.compile("^Initializing layer: "), -1

    def new_stub_run(self, stub: Any) -> Any:
        if not isinstance(stub, StateStub):
            return super().new_stub_run(stub)
        return StateRun(self.remote, next(place for place in self.trace.places if place.state is stub))

    def run_stub(self, stub: Any, method: str, run: Any, dt: float) -> Document:
        reply = super().run_stub(stub, method, run, dt)
        return reply | {"ratio": run.ratio} if isinstance(stub, StateStub) else reply

    def on_nodes(self, nodes: list[tuple[int, int]]) -> None:
        """Pairs the C#'s nodes with ours. Each comes as its fileID and the number of its parent."""
        self._places: list[CompiledNode] = []
        self._checks: dict[tuple[CompiledNode, bool], Check] = {}
        met = Counter[int]()
        for file_id, parent in nodes:
            among = list(self._places[parent].children.values()) if parent >= 0 else self.trace.places
            if met[parent] >= len(among) or among[met[parent]].file_id != file_id:
                raise BridgeError(f"the C# built the machine otherwise than its file reads, at the node &{file_id}")
            self._places.append(among[met[parent]])
            met[parent] += 1

    def on_node(self, kind: str, node: int) -> None:
        self.emit(kind, self._places[node])

    def on_check(self, node: int, has_finished: bool, ratio: float, picked: int) -> None:
        place = self._places[node]
        edge = place.edges[picked] if picked >= 0 else None
        self._checks[place, has_finished] = Check(ratio, self.slots, edge)
        if edge:
            self.emit("fire", edge)

    def on_frame(self, number: int, chain: list[int], running: list[int], *rest: Any) -> None:
        if number >= 0 and not self.trace.history:
            raise BridgeError(f"the machine was only built in frame {number}, but a trace follows one from the start")
        frame = HfsmFrame()
        frame.paused, frame.ratio, frame.elapsed, timers, color = rest
        frame.chain, frame.checks, self._checks = tuple([self._places[node] for node in chain]), self._checks, {}
        frame.running = frame.chain if running == chain else tuple([self._places[node] for node in running])
        frame.timers, frame.color = tuple(timers), tuple(color) if color and self.trace.has_color else None
        self.record(frame, number, frame.chain[1:])


class LiveMachine(LivePlan, Plan):
    playback = _Playback

    def __init__(self, model: Layer, world: World) -> None:
        super().__init__(model, world)
        self._find_color(model)

    def _stub_methods(self, stub: Serialized) -> Sequence[str]:
        if isinstance(stub, StateStub):
            return "start", "update"
        return ("tick",) if isinstance(stub, ServiceStub) else ()

    def _compile(self, model: Layer) -> None:
        """A trace names nodes and transitions by their compiled forms. A stub makes a leaf of a group."""
        for node in (entry for entry in model.stored if isinstance(entry, Node)):
            if node.state and isinstance(stub := self._stubs.get(node.state.file_id), StateStub):
                node.state = stub
        Plan._compile(self, model)
