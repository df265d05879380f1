"""A dialog that runs in the C#. The package has no runner, so our speaker says which option and action come next."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyruntime.dialog import Action, Dialog, DialogTrace, External, Plan, Speaker
from pyruntime.dialog.context import ActionRun
from pyruntime.dialog.scenario import DialogReader
from pyruntime.dialog.speaker import CompiledOption
from pyruntime.running import AgentOptions, BasePlan
from pyruntime.running.events import Subject
from pyruntime.schema import Asset
from pyruntime.vars.scenario import DEFAULT_DT
from pyruntime.vars.variables import SETTERS, VariableTable
from unity_bridge.live.documents import Document
from unity_bridge.live.errors import exception_named
from unity_bridge.live.playback import LivePlan, log_line, slots_of


class _RemoteSpeaker(Speaker):
    _clip: External | None = None
    """The voice that has just begun, whose length Talk gives to its subtitle."""

    def __init__(self, plan: "LiveDialog", trace: DialogTrace | None, options: AgentOptions) -> None:
        model = plan._model
        super().__init__(VariableTable(filter(None, model.values)), model.name, (), trace, options)
        self.model: Asset = model
        self.dt = DEFAULT_DT
        self.steps: Sequence[float] = ()
        self.inputs: Mapping[str, Any] = {}
        self._world, self._draws_told, self._is_built = plan._world, 0, False
        self._stubs: Mapping[int | None, Any] = plan._stubs

    def build(self) -> None:
        self._world.join(self)
        with self._in_csharp():
            self._world.begin()
        self._options = [self._option(number, actions) for number, actions in enumerate(self.ask("build"))]

    def ask(self, call: str, *arguments: Any) -> Any:
        with self._in_csharp():
            return self._world.talk(self.frame if self._is_built else -1, call, *arguments)

    @contextmanager
    def _in_csharp(self) -> Iterator[None]:
        """The C# tells where each of its draws comes among its events. A stub's draws are told as they are made."""
        emit, self.random.emit, self._draws_told = self.random.emit, None, len(self.random.draws)
        try:
            yield
        finally:
            self.random.emit = emit

    def hear(self, events: list[list[Any]]) -> None:
        for event in events:
            match event:
                case ["built"]:
                    self._is_built = True
                case ["variables", described]:
                    self.slots[:] = slots_of(described)
                case ["log", level, message, step]:
                    self.write_log(log_line(level, message, step))
                case ["draw"]:
                    self._tell_of("draw", None, self.random.draws[self._draws_told])
                    self._draws_told += 1
                case ["value", name, value]:
                    self._tell_of("value", name, value)
                    self.tell(("ValueChanged", name))
                case ["call", "ShowSubtitle", [text, seconds]] if math.isnan(seconds) and self._clip:
                    self.tell(("ShowSubtitle", text, ActionRun(self, Subject("", "")).length_of(self._clip)))
                case ["call", "PlayVoice" | "PlayCutscene" as method, [str(guid)]]:
                    self._clip = self.external(guid)
                    self.tell((method, guid))
                case ["call", method, arguments]:
                    self.tell((method, *arguments))
                case ["error", name, _, _, detail]:
                    raise exception_named(name, detail)

    def call_stub(self, file_id: int, instance: int, method: str, dt: float, variables: list[Any]) -> Document:
        raise AssertionError("the speaker plays a stubbed action itself, so the C# never calls one")

    def overflow(self) -> bool:
        return False

    def saved(self) -> dict[str, Any]:
        return dict(self.ask("save"))

    def _set(self, name: str, offset: int, value: Any) -> None:
        self.ask("set", SETTERS[offset], name, value)

    def _option(self, number: int, file_ids: Sequence[int]) -> CompiledOption:
        stored = {entry.file_id: entry for entry in self.model.stored}
        actions = [
            self._stubs.get(key) or _RemoteAction.of(stored[key], (number, at)) if key else None
            for at, key in enumerate(file_ids)
        ]
        label = Dialog.option_id(number)
        return CompiledOption(Subject(label, label), lambda _: self.ask("test", number), actions)


class _RemoteAction(Action, abstract=True):
    _place: tuple[int, int]
    """The index of its option, and its index within that option."""

    @classmethod
    def of(cls, original: Any, place: tuple[int, int]) -> Action:
        action = cls()
        action.file_id, action.script, action._place = original.file_id, original.script, place
        return action

    def execute(self, run: Any) -> Iterator[None]:
        waits = run.component.ask("execute", *self._place)
        while waits:
            yield
            waits = run.component.ask("resume", run.answer)

    def cancel(self, run: Any) -> None:
        run.component.ask("cancel")


class LiveDialog(LivePlan, Plan):
    _steps = BasePlan._steps

    def _options_from(self, reader: DialogReader, options: AgentOptions) -> AgentOptions:
        unread = self._world.documents.unread

        def describe(guid: str, path: Path | None) -> Document:
            """A scenario can supply a clip that the project lacks, and its length."""
            if not (found := self._find(guid, reader)):
                reader.notes[f"the asset {guid} was not found, so it played as if it were unset"] = None
                return {}
            return (unread(guid, path) if path else {"unread": True}) | {"length": found.length}

        self._world.documents.unread = describe
        return options

    def _new_agent(self, trace: DialogTrace | None, options: AgentOptions) -> Speaker:
        speaker = _RemoteSpeaker(self, trace, options)
        speaker.build()
        return speaker
