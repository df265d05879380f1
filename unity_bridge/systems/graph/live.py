"""A graph that runs in the C#."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from pyruntime.graph import Call, GraphTrace, Plan, Task
from pyruntime.running import AgentOptions, Frame
from pyruntime.running.cues import Command
from pyruntime.running.events import Subject
from pyruntime.schema import AssetRef, Serialized
from unity_bridge.live.documents import Document
from unity_bridge.live.playback import LivePlan, Playback, content_of, overflowed
from unity_bridge.systems.graph.live_stubs import RemoteGraph


class _Playback(Playback[GraphTrace]):
    routine = re.compile(r":: (Task .* has func |Skipping Input named |Input named .* NULL output|There is no output)")

    def scheduled(self, commands: dict[str, list[Command]]) -> dict[str, list[Command]]:
        """The component starts its graph at once, so the first frame's inputs come before, up to any `start`."""
        first = commands.get("0", [])
        early = first.index(Command("start")) + 1 if Command("start") in first else len(first)
        return commands | {"before": commands["before"] + first[:early], "0": first[early:]}

    def overflow(self) -> bool:
        self.trace.error = overflowed("start", 0)
        return True

    def call_stub(self, file_id: int, instance: int, method: str, dt: float, variables: list[Any]) -> Document:
        self.show_stubs(variables)
        return {"result": self.remote.call(self._stubs[file_id], instance, method)}

    def show_stubs(self, variables: list[list[Any]]) -> None:
        self.remote.show(variables)

    @cached_property
    def remote(self) -> RemoteGraph:
        return RemoteGraph(self.trace, self.remote_options, self.ask_back)

    def on_log(self, level: str, message: str, frame: int | None) -> None:
        super().on_log(level, message, None)

    def on_value(self, name: str, value: Any) -> None:
        self.emit("value", name, (content_of(value) or (None, None))[1])

    def on_variables(self, described: list[list[Any]]) -> None:
        super().on_variables(described)
        self.trace.values = self.cells
        self.values = self.trace.variables

    def on_start(self, task: int) -> None:
        self._open.append(self._subject(task))
        self.emit("start", self._open[-1])

    def on_call(self, kind: Literal["sync", "pull"], task: int, method: str, caller: int, port: str) -> None:
        ports = reversed(self._tasks[caller].outputs if kind == "sync" else self._tasks[caller].inputs)
        link = next((each.element_id for each in ports if each and each.title == port), "")
        self._open.append(self._subject(task))
        self.emit("start", self._open[-1], Call(kind, task, method, caller, port, link))

    def on_end(self, depth: int, pulled: list[Any] | None) -> None:
        """Ends the call at this depth, and drops deeper ones, whose exception a task caught."""
        self.emit("end", self._open[depth], content_of(pulled))
        del self._open[depth:]

    def on_spawn(self, guid: str, file_id: int) -> None:
        self.emit("spawn", self._open[-1] if self._open else None, AssetRef(guid, file_id, 3))

    def on_frame(self, number: int) -> None:
        self.record(Frame(), number, ())

    def _subject(self, task: int) -> Subject:
        return Subject(str(task), self._tasks[task].title)

    @cached_property
    def _open(self) -> list[Subject]:
        return []

    @cached_property
    def _tasks(self) -> dict[int | None, Task]:
        return {entry.file_id: entry for entry in self.model.stored if isinstance(entry, Task)}


class LiveGraph(LivePlan, Plan):
    playback = _Playback

    def _stub_methods(self, stub: Serialized) -> Sequence[str]:
        assert isinstance(stub, Task)
        return sorted({port.title for port in (*stub.inputs, *stub.outputs) if port and port.title})

    def _new_trace(self, options: AgentOptions) -> GraphTrace:
        return GraphTrace(self._variable_ids)
