"""Stubs in a run of the C#. They are the stubs of a Python run, and the C# calls them through `StubCall.cs`."""

from collections.abc import Callable, Mapping
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.randomness import RandomSource
from pyruntime.running import AgentOptions, LogLine
from pyruntime.schema import Asset, Serialized, Stubs
from pyruntime.schema.snapshot import StubMaker, stub_names, stubs_in, unused_stub
from pyruntime.vars.component import Component
from pyruntime.vars.variables import SETTERS, VariableTable

AskBack = Callable[..., Any]
"""Has the C# do something for the stub that it is calling: takes the name of a call and its arguments."""


class StubKeys:
    """The stubs that a run was given. Each must match part of an asset, or a script on a GameObject."""

    def __init__(self, stubs: Stubs) -> None:
        self._stubs = stubs
        self._unused = dict.fromkeys(key for key in stubs if key != "*")
        self._names: list[str] = []

    def stubs_in(self, asset: Asset, stub_for: StubMaker) -> Mapping[int | None, Serialized]:
        """What runs in the place of the asset's objects, by fileID."""
        if not self._stubs:
            return {}
        stubs, unused = stubs_in(asset, stub_for, self._stubs)
        self._unused = {key: None for key in self._unused if key in unused}
        self._names += stub_names(asset.owned_objects())
        return {stub.file_id: stub for stub in stubs}

    def silences(self, class_name: str) -> bool:
        """Whether a script on a GameObject is to get none of Unity's messages."""
        names = class_name, class_name.rpartition(".")[2]
        keys = [key for key in self._stubs if getattr(key, "__name__", key) in names]
        self._names.append(names[1])
        for key in keys:
            if self._stubs[key] is not None:
                raise BridgeError(
                    f"the stub for {class_name} has a value, but a script on a GameObject gives no result",
                    help="leave the value out, and the script gets no Awake, Update or other message",
                )
            self._unused.pop(key, None)
        return bool(keys)

    def refuse_unused(self) -> None:
        for key in self._unused:
            raise unused_stub(key, filter(None, self._names))


class RemoteRandom(RandomSource):
    """Has the C# put each draw among its events, and say which of the run's sources it comes from."""

    def __init__(self, source_of: Callable[[int], RandomSource], ask: AskBack) -> None:
        super().__init__()
        self._source_of, self._ask = source_of, ask

    def _next(self, kind: str, low: float, high: float) -> float:
        return self._source_of(self._ask("draw"))._draw(kind, low, high)


class RemoteComponent(Component[Any]):
    """The C#'s machine or tree, as a stub's `run` sees it."""

    def __init__(self, table: VariableTable, options: AgentOptions, ask: AskBack) -> None:
        super().__init__(table, None, options)
        self._ask = ask

    def set_trigger(self, name: str) -> None:
        self._ask("set_trigger", name)

    def write_log(self, line: LogLine) -> None:
        self._ask("log", line.level, line.message)

    def _set(self, name: str, offset: int, value: Any) -> None:
        self._ask(SETTERS[offset], name, value)
