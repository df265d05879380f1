"""Compiles a dialog once, for any number of speakers."""

from collections.abc import Mapping
from typing import Any, Unpack

from pyruntime.dialog.context import External
from pyruntime.dialog.dialog import Dialog
from pyruntime.dialog.scenario import DialogReader
from pyruntime.dialog.speaker import CompiledOption, FindExternal, Speaker
from pyruntime.dialog.stubs import stub_for
from pyruntime.dialog.trace import DialogTrace
from pyruntime.running import AgentOptions
from pyruntime.running.events import Subject
from pyruntime.vars.conditions import compile_conditions
from pyruntime.vars.plan import LayerPlan
from pyruntime.vars.variables import VariableTable


class Plan(LayerPlan[Dialog, Speaker, DialogTrace]):
    _reader, _stub_for = DialogReader, staticmethod(stub_for)
    _nulls_gone_files = False  # A scenario can supply a clip that the project lacks.

    def create(
        self,
        variables: Mapping[str, Any] | None = None,
        *,
        external: FindExternal | None = None,
        **options: Unpack[AgentOptions],
    ) -> Speaker:
        """Makes a speaker.

        Args:
            variables: Starting values, by name.
            external: A function that returns the `External` for a clip's or a cutscene's GUID, or None.
            **options: As for `BasePlan.create`. A `host` that is a `Host` hears each call and gives answers.
        """
        speaker = super().create(variables, **options)
        speaker.external = external or speaker.external
        return speaker

    def _compile(self, model: Dialog) -> None:
        table = self._table = VariableTable(model.values)
        ids = map(model.option_id, range(len(model.options)))
        self._options = [
            CompiledOption(Subject(label, label), compile_conditions(option.conditions, table), option.actions)
            for label, option in zip(ids, model.options, strict=True)
        ]

    def _new_trace(self, options: AgentOptions) -> DialogTrace:
        trace = DialogTrace(self._variable_ids, self.notes)
        trace.externals = {}
        return trace

    def _new_agent(self, trace: DialogTrace | None, options: AgentOptions) -> Speaker:
        return Speaker(self._table, self._model.name, self._options, trace, options)

    def _begin(self, agent: Speaker, reader: DialogReader) -> None:
        found = agent.trace.externals
        agent.external = lambda guid: found[guid] if guid in found else found.setdefault(guid, self._find(guid, reader))
        agent.notes, agent.checks_answers = reader.notes, not reader.is_recording
        super()._begin(agent, reader)

    def _find(self, guid: str, reader: DialogReader) -> External | None:
        """Looks for a clip or cutscene in the scenario, and then in the project unless the scenario is a recording."""
        given = reader.externals
        if guid in given or ("steps" in reader.scenario and reader.is_unchecked) or not self._other_files:
            return given.get(guid)
        if path := self._other_files.path_of(guid):
            return External(guid, path, given[path].length if path in given else None)
        return None
