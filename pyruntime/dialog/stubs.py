"""Stands in for any action in a test."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyruntime.dialog.actions import Action, Waits
from pyruntime.dialog.context import ActionRun
from pyruntime.errors import BridgeError
from pyruntime.running.stubs import result_of
from pyruntime.schema import Serialized


def stub_for(original: Serialized, behaviour: Any) -> Serialized | None:
    if not isinstance(original, Action):
        return None
    is_word = isinstance(behaviour, str | bool) and result_of(behaviour, "a stub") != "running"
    if not (behaviour is None or is_word or isinstance(behaviour, Mapping) or callable(behaviour)):
        raise BridgeError(
            f"an action cannot be stubbed with {behaviour!r}",
            help="give no value, a mapping of variables to set, or a function of the run",
        )
    return ActionStub(_behaviour=behaviour)


class ActionStub(Action, abstract=True):
    """Sets the variables of a mapping, or calls a function of the run. Given a result, it just ends."""

    _behaviour: Any

    def execute(self, run: ActionRun) -> Waits | None:
        if callable(self._behaviour):
            return waits if isinstance(waits := self._behaviour(run), Iterator) else None
        for name, value in self._behaviour.items() if isinstance(self._behaviour, Mapping) else ():
            run[name] = value
        return None
